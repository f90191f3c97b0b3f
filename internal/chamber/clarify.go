package chamber

import (
	"errors"
	"path"
	"slices"
	"strings"

	"council/internal/form"
	"council/internal/record"
)

// An Approval puts a form under the doubt rule: a reply that may approve, and has
// anything left over, counts only as what its writer says when asked.
type Approval[T any] struct {
	Doubts func(reply string) []form.Doubt
	// Approving and Objecting are the keywords that the writer may answer with, and Meaning says what they stand for.
	Approving, Objecting []string
	Meaning              string
	// Settle reads a doubtful reply as meant. If meant is empty there was no answer, which is no approval.
	Settle func(reply string, doubts []form.Doubt, meant string) (T, error)
	// Approves reports whether a reading is an approval.
	Approves func(T) bool
}

// Abnormal is the doubt about an approval from a program that went on to fail.
var Abnormal = form.Doubt{Field: "a clean exit"}

// Clarified is the id of the turn that asks what the writer of a turn meant.
func Clarified(turn string) string { return turn + "-clarified" }

// read is Read under the doubt rule.
func (f Form[T]) read(s *Seat, reply string, abnormal bool, res *record.Result) (T, error) {
	note := func(text string) { res.Notes = append(res.Notes, text) }
	if f.Approval == nil {
		return f.Read(s, reply, note)
	}
	res.Doubts = f.Approval.Doubts(reply)
	if len(res.Doubts) == 0 {
		reading, err := f.Read(s, reply, note)
		if err != nil || !abnormal || !f.Approval.Approves(reading) {
			return reading, err
		}
		res.Doubts = []form.Doubt{Abnormal}
	}
	return f.Approval.Settle(reply, res.Doubts, "")
}

// clarify asks once what a doubtful reply meant. It returns that reply's turn with the reading that counts.
func clarify[T any](c *Chamber, r Round[T], s *Seat, doubtful *record.Turn) *record.Turn {
	a, own := r.Form.Approval, answer[T](c, s, doubtful)
	var left []string
	for _, d := range doubtful.Doubts {
		left = append(left, d.String())
	}
	asked := c.turn(task{
		round: r.Step, attempt: Clarified(path.Base(doubtful.ID)), seat: s, end: form.EndOfClarification, bare: true,
		prompt: func(*Seat) Prompt {
			return Prompt{Known: []Block{own.Own("your last reply")}, Text: Material("what is left over", strings.Join(left, "\n")) +
				"\n\nYour last reply is counted by code, which does not interpret words, and the form does not account for the above. Say what you meant. " +
				a.Meaning + "\nReply with these two lines and nothing else, keeping one keyword:\n\nMEANT: " +
				strings.Join(slices.Concat(a.Approving, a.Objecting), "|") + "\n" + form.EndOfClarification}
		},
		read: func(reply string, abnormal bool, res *record.Result) (any, error) {
			meant, err := form.Meant(reply, a.Approving, a.Objecting)
			if err != nil {
				return nil, err
			}
			if abnormal && slices.Contains(a.Approving, meant) {
				return nil, errors.New("its program failed after approving")
			}
			res.Notes = append(res.Notes, "its reply was doubtful; asked what it meant, it said "+meant)
			return a.Settle(own.Text, doubtful.Doubts, meant)
		},
	})
	if !asked.Usable() {
		return doubtful
	}
	settled, result := *doubtful, *doubtful.Result
	settled.Result, result.Reading = &result, asked.Reading
	return &settled
}
