package tracks

import (
	"cmp"
	"fmt"
	"slices"

	"council/internal/chamber"
	"council/internal/form"
	"council/internal/protocol/relay"
	"council/internal/protocol/reply"
)

const (
	standingEnd = "END-OF-STANDING"
	disputed    = "DISPUTED"
	// clarification is the key under which a doubtful reply's reading has what its writer meant.
	clarification = "MEANT"
	settledWord   = "SETTLED"
)

var (
	standingLabels = []string{disputed, "AGREED"}
	standingForm   = underDoubtRule(reply.Labelled(standingEnd, standingLabels...), standingLabels, disputed)
	laterRoundForm = underDoubtRule(trackForm, trackLabels, "CHALLENGES")
)

// askStanding shows the pair its last round. The two turns were written at the
// same time, so each may challenge what the other had just given up.
func (t *track) askStanding(c *chamber.Chamber, clarified string) {
	shown := relay.Circulate(c, len(t.rounds), "turn", trackForm.End, t.last())
	t.standing = chamber.Ask(c, chamber.Round[reply.Fields]{
		Step: fmt.Sprintf("%s/standing-%d", t.step(), len(t.rounds)), Seats: t.seats, Form: standingForm, Optional: true,
		Prompt: func(s *chamber.Seat) chamber.Prompt {
			return prompt(c, "standing", chamber.Vars{"Topic": t.topic, "Clarified": clarified, "Turns": shown(s)})
		},
	})
	if len(t.standing) == 2 && settled(t.standing[0], disputed) && settled(t.standing[1], disputed) {
		t.status = "converged"
	}
}

// settled reports whether a statement has nothing left in its list of disputes.
func settled(a reply.Statement, list string) bool {
	if meant, asked := a.Value[clarification]; asked {
		return meant == settledWord
	}
	return form.IsNone(a.Value[list])
}

// underDoubtRule puts a form under the doubt rule: its list of disputes has entries, or is none with nothing left over, or its writer is asked.
func underDoubtRule(f chamber.Form[reply.Fields], labels []string, list string) chamber.Form[reply.Fields] {
	strict := form.Strict{End: f.End, Fields: []form.Field{{Label: list, Holds: form.Nothing}}}
	for _, label := range labels {
		if label != list {
			strict.Fields = append(strict.Fields, form.Field{Label: label})
		}
	}
	f.Approval = &chamber.Approval[reply.Fields]{
		Approving: []string{settledWord}, Objecting: []string{disputed},
		Meaning:  settledWord + " means that no disagreement of substance is left between you and the other researcher, and " + disputed + " that one is.",
		Approves: func(read reply.Fields) bool { return form.IsNone(read[list]) },
		Doubts: func(reply string) []form.Doubt {
			if slices.ContainsFunc(form.Items(strict.Read(reply).Get(list)), func(it form.Item) bool { return it.Listed && !form.IsNone(it.Text) }) {
				return nil
			}
			return strict.Doubts(reply)
		},
		Settle: func(reply string, _ []form.Doubt, meant string) (reply.Fields, error) {
			read, err := f.Read(nil, reply, func(string) {})
			if err == nil {
				read[clarification] = cmp.Or(meant, "no answer")
			}
			return read, err
		},
	}
	return f
}
