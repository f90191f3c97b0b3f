package vote

import (
	"slices"
	"strings"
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

// round counts one ballot from each of ann, bob and cat, as far as there are texts.
func round(number int, texts ...string) (r Round) {
	var casts []ballot.Cast
	for i, text := range texts {
		seat, b := []string{"ann", "bob", "cat"}[i], ballot.Form{Stage: ballot.Debate}.Read(text+"\nEND-OF-DISCUSSION\n")
		r.Ballots = append(r.Ballots, Answer{Value: b, Seat: &chamber.Seat{Name: seat}})
		casts = append(casts, ballot.Cast{Seat: seat, Ballot: b})
	}
	r.Tally = ballot.Poll(number, casts, 2, nil)
	return r
}

const (
	approval  = "CONCERNS: none\nVOTE: APPROVED"
	blocked   = "CONCERNS: 1. [blocking] It leaks.\nVOTE: APPROVED"
	rejection = "CONCERNS: 1. [blocking] Too dear.\nVOTE: REJECTED"
)

func TestOnlyASeatsLastBallotIsItsDissent(t *testing.T) {
	var got []string
	for _, b := range Dissents([]Round{round(0, rejection, rejection, rejection), round(1, approval, blocked)}).Blocks {
		got = append(got, b.Quote.By)
	}
	if !slices.Equal(got, []string{"bob, QUESTIONING in round 1", "cat, REJECTED in round 0"}) {
		t.Errorf("the dissents are %s", got)
	}
}

func TestAnApprovalWithABlockingConcernObjects(t *testing.T) {
	r := round(0, approval, blocked, rejection)
	if got := r.Objections(); strings.Contains(got, "ann") || !strings.Contains(got, "bob (QUESTIONING):\nIt leaks.") {
		t.Errorf("the objections are %q", got)
	}
	for i, b := range r.Ballots {
		if got := Form(ballot.Form{Stage: ballot.Debate}).Approval.Approves(b.Value); got != (i == 0) {
			t.Errorf("%s approves: %t", b.Seat.Name, got)
		}
	}
}

func TestTheLastAuthorDoesNotDissent(t *testing.T) {
	rounds := []Round{{
		Tally:   ballot.Tally{Votes: []ballot.Counted{{Seat: "B", Vote: ballot.Rejected}}},
		Ballots: []Answer{{Seat: &chamber.Seat{Name: "B"}, Text: "Too slow."}},
	}}
	if len(Dissents(rounds).Blocks) != 1 || len(Dissents(rounds, "B").Blocks) != 0 {
		t.Error(Dissents(rounds), Dissents(rounds, "B"))
	}
}
