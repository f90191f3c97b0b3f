package ballot1

import (
	"errors"

	"council/internal/form"
)

// A Review is a panel member's reply. Its VOTE is a recommendation in free
// text, and is never counted.
type Review struct {
	Verdict        string   `json:"verdict"` // APPROVE, APPROVE WITH CONDITIONS or BLOCK
	Blocker        string   `json:"blocker,omitempty"`
	Conditions     []string `json:"conditions,omitempty"`
	Observations   string   `json:"observations,omitempty"`
	Recommendation string   `json:"recommendation,omitempty"`
}

var (
	reviewSpec = form.Spec{
		Labels: []string{"VERDICT", "BLOCKER", "BLOCKERS", "CONDITIONS", "OBSERVATIONS", "VOTE"},
		Ends:   []string{"END-OF-VERDICT"},
	}
	verdicts = form.Choices{
		"APPROVE": "APPROVE", "APPROVED": "APPROVE", "BLOCK": "BLOCK", "BLOCKED": "BLOCK",
		"APPROVE WITH CONDITION": "APPROVE WITH CONDITIONS", "APPROVE WITH CONDITIONS": "APPROVE WITH CONDITIONS",
		"APPROVED WITH CONDITIONS": "APPROVE WITH CONDITIONS",
	}
)

// ParseReview reads a reply in the panel's form.
func ParseReview(reply string) (Review, error) {
	f := reviewSpec.Read(form.Respaced(reply))
	if f.End == "" {
		return Review{}, errors.New("END-OF-VERDICT is missing")
	}
	verdict, err := f.Choice(verdicts, "VERDICT")
	r := Review{
		Verdict: verdict, Blocker: f.Get("BLOCKER") + f.Get("BLOCKERS"), Conditions: form.List(f.Get("CONDITIONS")),
		Observations: f.Get("OBSERVATIONS"), Recommendation: f.Get("VOTE"),
	}
	if form.None(r.Blocker) {
		r.Blocker = ""
	}
	return r, err
}

// Judge gives a panel's verdict: BLOCKED if one review blocks, else APPROVED
// WITH CONDITIONS if one names any condition or blocker, else APPROVED.
func Judge(reviews []Review) string {
	verdict := "APPROVED"
	for _, r := range reviews {
		switch {
		case r.Verdict == "BLOCK":
			return "BLOCKED"
		case r.Verdict != "APPROVE", r.Blocker != "", len(r.Conditions) > 0:
			verdict = "APPROVED WITH CONDITIONS"
		}
	}
	return verdict
}
