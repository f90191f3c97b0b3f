package council1

import (
	"cmp"
	"slices"

	"council/internal/chamber"
	"council/internal/doubt"
	"council/internal/form"
	"council/internal/pattern/council1/ballot1"
	"council/internal/protocol"
)

// The doubt rule acts inside a turn, before its reading is recorded, so the steps and the counting stay as they were.

var changesField = doubt.Field{Label: "PROPOSED CHANGES", Holds: doubt.Entries}

// formOf is the form that a ballot answers, by what it acknowledges.
func formOf(reply string) doubt.Form {
	f := doubt.Form{End: "END-OF-VOTE", Fields: []doubt.Field{protocol.VoteField, protocol.ConcernsField, changesField}}
	switch ack, _, _ := (&form.Spec{Ends: []string{"END-OF-VOTE", "END-OF-DISCUSSION"}}).Read(form.Respaced(reply)).Ack(); ack.Document {
	case "TASKS":
	case "MOTION":
		f.End, f.Fields = "END-OF-DISCUSSION", slices.Concat(f.Fields, protocol.ProseFields(reply), []doubt.Field{{Label: "OPEN POINTS", Holds: doubt.Picks}})
	default:
		f.Fields = append(f.Fields, protocol.FidelityField, doubt.Field{Label: "DIVERGENCE PICKS", Holds: doubt.Picks})
	}
	return f
}

// Doubts returns what is left over in a ballot on a fusion, a motion or a task list.
func Doubts(reply string) []doubt.Doubt {
	f := formOf(reply)
	doubts := f.Doubts(reply)
	if len(doubts) > 0 || f.Objects(reply) {
		return doubts
	}
	// It keeps to the form, so whatever the reader holds against it is a guess: a change without a concern, say.
	b, _ := ballot1.Parse(reply)
	if vote, _ := b.Normalise(); vote == ballot1.Questioning {
		for _, c := range b.Changes {
			if c.Required {
				doubts = append(doubts, doubt.Doubt{Field: changesField.Label, Words: c.Text})
			}
		}
	}
	return doubts
}

// whateverItsVote parses a ballot with a readable vote in the place of its own.
func whateverItsVote(reply string) (ballot1.Ballot, error) {
	f := (&form.Spec{Labels: ballot1.Labels(), Ends: []string{"END-OF-VOTE", "END-OF-DISCUSSION"}}).Read(form.Respaced(reply))
	return ballot1.Parse(f.Without("VOTE", "FINAL VOTE", "MY VOTE") + "\nVOTE: QUESTIONING\n" + f.End)
}

var approval = protocol.VoteApproval(Doubts, whateverItsVote)

var ratifying = doubt.Form{End: "END-OF-RATIFICATION", Fields: []doubt.Field{
	{Label: "FAITHFUL", Holds: doubt.Verdict, Approving: []string{"YES"}, Objecting: []string{"NO"}},
	{Label: "CONSISTENT", Holds: doubt.Verdict, Approving: []string{"YES"}, Objecting: []string{"NO"}},
}}

var ratificationApproval = &chamber.Approval[ratified]{
	Doubts: ratifying.Doubts, Approving: []string{"YES"}, Objecting: []string{"NO"},
	Meaning:  "YES ratifies the text as it stands, as faithful and consistent. NO does not.",
	Approves: func(r ratified) bool { return r.Faithful && r.Consistent },
	Settle: func(reply string, doubts []doubt.Doubt, meant string) (ratified, error) {
		return ratified{Faithful: meant == "YES", Consistent: true, Reasons: cmp.Or(doubt.Words(doubts), protocol.Body(reply, ratifying.End))}, nil
	},
}
