package panel

import (
	"fmt"
	"slices"

	"council/ballot"
	"council/internal/chamber"
	"council/internal/pattern/council1/ballot1"
	"council/internal/protocol"
	"council/internal/record"
)

const incomplete = "INCOMPLETE"

// addUp is the panel's verdict. Only a block outweighs a review without one.
func addUp(reviews []review) string {
	var read []ballot.Review
	for _, r := range reviews {
		read = append(read, r.Review)
	}
	verdict := ballot.Judge(read)
	if verdict != "BLOCKED" && slices.ContainsFunc(reviews, review.undecided) {
		return incomplete
	}
	return verdict
}

// judge records the verdict that reviews add up to, with the objections of those who dropped out.
func judge(c *chamber.Chamber, reviews, parting []chamber.Answer[review]) string {
	var v record.Verdict
	var read []review
	for _, r := range reviews {
		v.Reviews, read = append(v.Reviews, r.Turn), append(read, r.Value)
	}
	for _, r := range parting {
		read = append(read, r.Value)
	}
	v.Verdict = addUp(read)
	chamber.Derived(c, record.Judged, "verdict", v)
	return v.Verdict
}

func recount(a *protocol.Audit) string {
	return recountWith(a, nil, func(id string) (*record.Turn, review) {
		t, r := protocol.Reread(a, id, ballot1.ParseReview, form1.Approval)
		return t, review{Review: r}
	})
}

// recountWith holds the recorded verdict to the reviews as they read now, and to those of parting.
func recountWith(a *protocol.Audit, parting []review, reread func(id string) (*record.Turn, review)) string {
	if a.Verdict == nil {
		return ""
	}
	reviews, parser := parting, record.Parser
	for _, id := range a.Verdict.Reviews {
		t, r := reread(id)
		reviews, parser = append(reviews, r), t.Parser
	}
	if now := addUp(reviews); now != a.Verdict.Verdict {
		a.Differs(parser, "the reviews add up to %s, not %s", now, a.Verdict.Verdict)
	}
	return fmt.Sprintf("%d reviews add up to %s", len(reviews), a.Verdict.Verdict)
}
