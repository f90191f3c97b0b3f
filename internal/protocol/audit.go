package protocol

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"council/ballot"
	"council/internal/chamber"
	"council/internal/doubt"
	"council/internal/form"
	"council/internal/record"
)

// An Audit is a stored run as a protocol's recount sees it. It needs nothing under private/.
type Audit struct {
	*record.Run
	Content map[string]string // of the recorded files, as they are now
	// Fail reports damage, and Note something that is none.
	Fail, Note func(format string, args ...any)
}

// Reply returns a turn that counted, and its reply as it is now.
func (a *Audit) Reply(id string) (*record.Turn, string) {
	t := a.Turns[id]
	if !t.Usable() {
		a.Fail("the turn %s was counted, but gave no usable reply", id)
		return &record.Turn{ID: id, Result: &record.Result{Parser: record.Parser}}, ""
	}
	return t, a.Content[t.Reply]
}

// Differs reports a result that cannot be reproduced. Under a parser that this program does not have, that is no damage.
func (a *Audit) Differs(parser int, format string, args ...any) {
	if parser >= 1 && parser <= record.Parser {
		a.Fail(format, args...)
	} else {
		a.Note("%s; the run used parser %d, and this is parser %d", fmt.Sprintf(format, args...), parser, record.Parser)
	}
}

// Reread reads a reply again, under the doubt rule if it was read so. It returns
// the recorded reading if the two differ, so that one fault is named once.
func Reread[T any](a *Audit, id string, parse func(string) (T, error), approval *chamber.Approval[T]) (*record.Turn, T) {
	t, text := a.Reply(id)
	reading := t.Reading
	now, err := parse(text)
	if approval != nil && t.Parser > 1 {
		doubts := approval.Doubts(text)
		if len(doubts) == 0 && slices.Equal(t.Doubts, []doubt.Doubt{chamber.Abnormal}) {
			doubts = t.Doubts
		}
		meant := ""
		if asked := a.Turns[chamber.Clarified(id)]; asked.Usable() {
			meant, _ = doubt.Meant(a.Content[asked.Reply], approval.Approving, approval.Objecting) // no answer then differs from the record
			reading = asked.Reading
		}
		if len(doubts) > 0 {
			now, err = approval.Settle(text, doubts, meant)
		}
	}
	var recorded T
	if json.Unmarshal(reading, &recorded) != nil || err != nil || !record.Same(now, recorded) || !form.Ended(text, terminator(a.Content[t.Prompt])) {
		a.Differs(t.Parser, "%s does not read as it was recorded", t.Reply)
	}
	return t, recorded
}

func terminator(prompt string) string {
	word, _, _ := strings.Cut(prompt[max(strings.LastIndex(prompt, "END-OF-"), 0):], "\n")
	return word
}

// Recounted checks one round against its recount.
func (a *Audit) Recounted(c record.Count, now ballot.Tally) {
	if !record.Same(now, c.Tally) {
		a.Differs(c.Parser, "round %d does not recount as it was recorded", c.Round)
	}
}

// Attended fails if a seat that wrote a plan has left a count without being dropped.
func (a *Audit) Attended(c record.Count) {
	for seat := range a.Fusion.Index {
		voted := slices.ContainsFunc(c.Votes, func(v ballot.Counted) bool { return v.Seat == seat })
		if !voted && !slices.ContainsFunc(a.Drops, func(d record.Drop) bool { return d.Seat == seat }) {
			a.Fail("round %d has no ballot from %s, who was never dropped", c.Round, seat)
		}
	}
}

// Acknowledged fails unless every one of turns acknowledged a document that is text.
func (a *Audit) Acknowledged(what, text string, turns []string) {
	for _, id := range turns {
		if t, _ := a.Reply(id); a.Content[t.Acks] != text {
			a.Fail("%s is not %s, which %s acknowledges", what, t.Acks, t.Reply)
			return
		}
	}
}

// BallotsRecounted is the line of a recount that passed, or "" if there was nothing to count.
func (a *Audit) BallotsRecounted() string {
	ballots := 0
	for _, c := range a.Counts {
		ballots += len(c.Ballots)
	}
	if ballots == 0 {
		return ""
	}
	return fmt.Sprintf("%d ballots in %d rounds recounted from the raw replies", ballots, len(a.Counts))
}

// CheckConsensus fails unless the outcome claims a consensus exactly if the last ballots give one.
func CheckConsensus(a *Audit) string {
	status := a.Outcome.Status
	if (status == record.Consensus) != a.LastCount().Consensus {
		a.Fail("the outcome is %s, which the last ballots do not bear out", status)
	}
	if len(a.Counts) == 0 {
		return string(status) + ", and it claims no consensus"
	}
	return string(status) + ", as the last ballots say"
}
