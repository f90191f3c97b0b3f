package panel

import (
	"fmt"
	"slices"

	"council/internal/chamber"
	"council/internal/protocol"
	"council/internal/record"
)

const incomplete = "INCOMPLETE"

// addUp is the panel's verdict. Only a block outweighs a review without one.
func addUp(reviews []review) string {
	some := func(test func(review) bool) bool { return slices.ContainsFunc(reviews, test) }
	switch {
	case some(func(r review) bool { return r.Verdict == block }):
		return "BLOCKED"
	case some(review.undecided):
		return incomplete
	case some(func(r review) bool { return r.Verdict != approve || r.Blocker != "" || len(r.Conditions) > 0 }):
		return "APPROVED WITH CONDITIONS"
	}
	return "APPROVED"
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

// recount checks the recorded verdict against the reviews as they read now.
func recount(a *protocol.Audit) string {
	if a.Verdict == nil {
		return ""
	}
	reviews := recountDropped(a)
	for _, id := range a.Verdict.Reviews {
		_, r := protocol.Reread(a, id, reviewForm)
		reviews = append(reviews, r)
	}
	if now := addUp(reviews); now != a.Verdict.Verdict {
		a.Fail("the reviews add up to %s, not %s", now, a.Verdict.Verdict)
	}
	return fmt.Sprintf("%d reviews add up to %s", len(reviews), a.Verdict.Verdict)
}
