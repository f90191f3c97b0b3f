package lead

import (
	"cmp"
	"errors"
	"strings"

	"council/internal/chamber"
	"council/internal/form"
)

// A critique's reading is its verdict.
type critique = chamber.Answer[string]

const (
	endOfCritique = "END-OF-CRITIQUE"

	shipIt, withChanges, rethink = "SHIP IT", "SHIP WITH CHANGES", "RETHINK"
	noVerdict                    = "no verdict"
)

var (
	verdicts = form.Field{Label: "VERDICT", Holds: form.Verdict, Approving: []string{shipIt}, Objecting: []string{withChanges, rethink}}
	strict   = form.Strict{End: endOfCritique, Fields: []form.Field{
		verdicts, {Label: "STRONGEST OBJECTION", Optional: true}, {Label: "PROBLEMS", Optional: true}, {Label: "ALTERNATIVE", Optional: true},
	}}
	critiqueForm = chamber.Form[string]{End: endOfCritique, Words: 500, Read: readCritique, Approval: &chamber.Approval[string]{
		Doubts: doubts, Approving: verdicts.Approving, Objecting: verdicts.Objecting,
		Meaning: shipIt + " accepts the plan as it stands, with no condition. " + withChanges + " needs something changed first. " +
			rethink + " needs another approach.",
		Approves: func(verdict string) bool { return verdict == shipIt },
		Settle:   func(_ string, _ []form.Doubt, meant string) (string, error) { return cmp.Or(meant, noVerdict), nil },
	}}
)

// readCritique takes a member's words with or without a verdict, since it is asked only once.
func readCritique(_ *chamber.Seat, reply string, note func(string)) (string, error) {
	if strict.Read(reply).Without() == "" {
		return "", errors.New("there is nothing before " + endOfCritique)
	}
	found, _ := verdict(reply)
	if found == noVerdict {
		note("the critique has no verdict")
	}
	return found, nil
}

// verdict returns the first that stands under VERDICT or outside the fields, and its line.
func verdict(reply string) (keyword, line string) {
	f, choices := strict.Read(reply), form.Choices{shipIt: shipIt, withChanges: withChanges, rethink: rethink}
	for line := range strings.Lines(f.Get(verdicts.Label) + "\n" + f.Without("VERDICT", "STRONGEST OBJECTION", "PROBLEMS", "ALTERNATIVE")) {
		if keyword, err := choices.Read(line); err == nil {
			return keyword, strings.TrimSpace(line)
		}
	}
	return noVerdict, ""
}

// doubts returns what is left over beside a SHIP IT, which needs no label.
func doubts(reply string) []form.Doubt {
	keyword, line := verdict(reply)
	if keyword != shipIt {
		return nil
	}
	if len(strict.Read(reply).All(verdicts.Label)) == 0 {
		reply = strings.Replace(reply, line, verdicts.Label+": "+line, 1)
	}
	return strict.Doubts(reply)
}
