package panel

import (
	"testing"

	"council/internal/chamber"
)

func TestTheWorstReviewDecides(t *testing.T) {
	for _, c := range []struct {
		others []review
		want   string
	}{
		{nil, "APPROVED"},
		{[]review{{Verdict: approve, Blocker: "It leaks."}}, "APPROVED WITH CONDITIONS"},
		{[]review{{Verdict: approve, Conditions: []string{"Test it."}}}, "APPROVED WITH CONDITIONS"},
		{[]review{{Verdict: "APPROVE WITH CONDITIONS"}}, "APPROVED WITH CONDITIONS"},
		{[]review{{Verdict: couldNotRead}}, incomplete},
		{[]review{{Verdict: noAnswer}, {Verdict: block}}, "BLOCKED"},
	} {
		if got := addUp(append(c.others, review{Verdict: approve})); got != c.want {
			t.Errorf("an approval and %+v add up to %s, want %s", c.others, got, c.want)
		}
	}
}

func TestADroppedReviewersBlockIsAnotherVerdict(t *testing.T) {
	if oneVerdict([]chamber.Answer[review]{{Value: review{Verdict: approve}}, {Value: review{Verdict: block, dropped: true}}}) {
		t.Error("an approval and a block are one verdict")
	}
}
