package tracks

import (
	"cmp"
	"fmt"
	"slices"

	"council/internal/chamber"
	"council/internal/doubt"
	"council/internal/form"
	"council/internal/protocol"
	"council/internal/record"
)

// V2 is the protocol tracks/2. A pair converges only on its own plain word, and is asked for it before its track is left open.
var V2 = protocol.Protocol{
	Name: "tracks", Version: 2, Run: tracksWithStanding,
	Turns: func(s record.Settings, n int) int { return V1.Turns(s, n) + n },
}

const (
	standingEnd = "END-OF-STANDING"
	disputed    = "DISPUTED"
	// clarification is the key under which a doubtful reply's reading has what its writer meant.
	clarification = "MEANT"
	settledWord   = "SETTLED"
)

var (
	standingLabels = []string{disputed, "AGREED"}
	standingForm   = believed(protocol.Labelled(standingEnd, standingLabels...), standingLabels, disputed)
	strictRules    = rules{believed(trackForm, trackLabels, "CHALLENGES"), func(a protocol.Statement) bool { return settled(a, "CHALLENGES") }}
)

func tracksWithStanding(c *chamber.Chamber) record.Outcome {
	return hold(c, func(t *track, n int, clarified string) {
		if t.debate(c, strictRules, n, clarified); n > 0 && t.status == "open" {
			t.askStanding(c, clarified)
		}
	})
}

// askStanding shows the pair its last round. The two turns were written at the
// same time, so each may challenge what the other had just given up.
func (t *track) askStanding(c *chamber.Chamber, clarified string) {
	shown := protocol.Circulate(c, len(t.rounds), "turn", trackForm.End, t.last())
	t.standing = chamber.Ask(c, chamber.Round[protocol.Fields]{
		Step: fmt.Sprintf("%s/standing-%d", t.step(), len(t.rounds)), Seats: t.seats, Form: standingForm, Optional: true,
		Prompt: func(s *chamber.Seat) chamber.Prompt {
			return prompt(c, "standing", protocol.Vars{"Topic": t.topic, "Clarified": clarified, "Turns": shown(s)})
		},
	})
	if len(t.standing) == 2 && settled(t.standing[0], disputed) && settled(t.standing[1], disputed) {
		t.status = "converged"
	}
}

// settled reports whether a statement has nothing left in its list of disputes.
func settled(a protocol.Statement, list string) bool {
	if meant, asked := a.Value[clarification]; asked {
		return meant == settledWord
	}
	return doubt.IsNone(a.Value[list])
}

// believed puts a form under the doubt rule: its list of disputes has entries, or is none with nothing left over, or its writer is asked.
func believed(f chamber.Form[protocol.Fields], labels []string, list string) chamber.Form[protocol.Fields] {
	strict := doubt.Form{End: f.End, Fields: []doubt.Field{{Label: list, Holds: doubt.Nothing}}}
	for _, label := range labels {
		if label != list {
			strict.Fields = append(strict.Fields, doubt.Field{Label: label})
		}
	}
	f.Approval = &chamber.Approval[protocol.Fields]{
		Approving: []string{settledWord}, Objecting: []string{disputed},
		Meaning:  settledWord + " means that no disagreement of substance is left between you and the other researcher, and " + disputed + " that one is.",
		Approves: func(read protocol.Fields) bool { return doubt.IsNone(read[list]) },
		Doubts: func(reply string) []doubt.Doubt {
			if slices.ContainsFunc(form.Items(strict.Read(reply).Get(list)), func(it form.Item) bool { return it.Listed && !doubt.IsNone(it.Text) }) {
				return nil
			}
			return strict.Doubts(reply)
		},
		Settle: func(reply string, _ []doubt.Doubt, meant string) (protocol.Fields, error) {
			read, err := f.Read(nil, reply, func(string) {})
			if err == nil {
				read[clarification] = cmp.Or(meant, "no answer")
			}
			return read, err
		},
	}
	return f
}
