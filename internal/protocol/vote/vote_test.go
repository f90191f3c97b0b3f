package vote

import (
	"testing"

	"council/ballot"
	"council/internal/chamber"
)

func TestADissentLeavesOutAnEmptyField(t *testing.T) {
	b := ballot.Form{Stage: ballot.Debate}.Read("FINAL ANSWER: Wait.\nREMAINING DISAGREEMENT: None.\nCONCERNS: none\nVOTE: QUESTIONING\nEND-OF-DISCUSSION\n")
	if got := Objection(Answer{Value: b, Seat: &chamber.Seat{}}); got != "Wait." {
		t.Errorf("the dissent is %q", got)
	}
}
