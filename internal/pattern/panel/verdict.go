package panel

import (
	"fmt"

	"council/ballot"
	"council/internal/chamber"
	"council/internal/pattern/council1/ballot1"
	"council/internal/protocol"
	"council/internal/record"
)

// judge records the verdict that reviews add up to.
func judge(c *chamber.Chamber, reviews []chamber.Answer[ballot.Review]) string {
	var v record.Verdict
	var read []ballot.Review
	for _, r := range reviews {
		v.Reviews, read = append(v.Reviews, r.Turn), append(read, r.Value)
	}
	v.Verdict = ballot.Judge(read)
	chamber.Derived(c, record.Judged, "verdict", v)
	return v.Verdict
}

func recount(a *protocol.Audit) string {
	if a.Verdict == nil {
		return ""
	}
	var reviews []ballot.Review
	parser := record.Parser
	for _, id := range a.Verdict.Reviews {
		t, review := protocol.Reread(a, id, ballot1.ParseReview, nil)
		reviews, parser = append(reviews, review), t.Parser
	}
	if now := ballot.Judge(reviews); now != a.Verdict.Verdict {
		a.Differs(parser, "the reviews add up to %s, not %s", now, a.Verdict.Verdict)
	}
	return fmt.Sprintf("%d reviews add up to %s", len(reviews), a.Verdict.Verdict)
}
