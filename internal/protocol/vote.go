package protocol

import (
	"cmp"
	"slices"

	"council/ballot"
	"council/internal/chamber"
	"council/internal/doubt"
	"council/internal/form"
)

// Fields that every form with a vote has.
var (
	VoteField = doubt.Field{
		Label: "VOTE", Holds: doubt.Verdict,
		Approving: []string{string(ballot.Approved)}, Objecting: []string{string(ballot.Questioning), string(ballot.Rejected)},
	}
	FidelityField = doubt.Field{Label: "FIDELITY", Holds: doubt.Verdict, Approving: []string{"OK"}, Objecting: []string{"GAP"}}
	ConcernsField = doubt.Field{Label: "CONCERNS", Holds: doubt.Concerns}
)

// ProseFields are the free fields of a debate reply, in whichever of the two forms it is written.
func ProseFields(reply string) (fields []doubt.Field) {
	labels := []string{"FINAL ANSWER", "SIDE/COALITION", "WHY IT HOLDS", "WHAT I CONCEDED", "REMAINING DISAGREEMENT"}
	if len((&form.Spec{Labels: labels[:1]}).Read(form.Respaced(reply)).All(labels[0])) == 0 {
		labels = []string{"CURRENT POSITION", "OPINION MAP", "WHAT CHANGED MY MIND"}
	}
	for _, label := range labels {
		fields = append(fields, doubt.Field{Label: label})
	}
	return fields
}

// VoteApproval puts a ballot under the doubt rule. lenient reads a reply whatever its vote.
func VoteApproval(doubts func(string) []doubt.Doubt, lenient func(string) (ballot.Ballot, error)) *chamber.Approval[ballot.Ballot] {
	return &chamber.Approval[ballot.Ballot]{
		Doubts: doubts, Approving: VoteField.Approving, Objecting: VoteField.Objecting,
		Meaning:  "APPROVED accepts it as it stands, with no condition. QUESTIONING needs something resolved first. REJECTED needs another approach.",
		Approves: func(b ballot.Ballot) bool { vote, _ := b.Normalise(); return vote == ballot.Approved },
		Settle: func(reply string, doubts []doubt.Doubt, meant string) (ballot.Ballot, error) {
			b, err := lenient(reply)
			return settled(b, doubts, ballot.Vote(cmp.Or(meant, string(ballot.Questioning)))), err
		},
	}
}

// settled gives a ballot the vote that was meant. Its leftover words become concerns, so that they reach the author and the report.
func settled(b ballot.Ballot, doubts []doubt.Doubt, meant ballot.Vote) ballot.Ballot {
	b.Stated = meant
	for _, d := range doubts {
		kept := d.Field == ConcernsField.Label && len(b.Concerns) > 0
		if d.Words != "" && !kept {
			b.Concerns = append(b.Concerns, ballot.Concern{Text: d.String(), Blocking: true})
		}
	}
	if meant != ballot.Approved {
		return b
	}
	b.Gap, b.Changes = "", slices.DeleteFunc(b.Changes, func(c ballot.Change) bool { return c.Implied })
	for i := range b.Concerns {
		b.Concerns[i].Blocking = false
	}
	for i := range b.Changes {
		b.Changes[i].Required = false
	}
	return b
}
