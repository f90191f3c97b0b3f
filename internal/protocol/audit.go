package protocol

import (
	"encoding/json"
	"fmt"
	"slices"

	"council/ballot"
	"council/internal/chamber"
	"council/internal/form"
	"council/internal/prose"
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
		return &record.Turn{ID: id, Result: &record.Result{}}, ""
	}
	return t, a.Content[t.Reply]
}

// Reread reads a reply again as its form does. It returns the recorded reading if the two differ, so that one fault is named once.
func Reread[T any](a *Audit, id string, f chamber.Form[T]) (*record.Turn, T) {
	t, text := a.Reply(id)
	now, err := f.Read(&chamber.Seat{Name: t.Seat}, text, func(string) {})
	if approval := f.Approval; approval != nil {
		doubts := approval.Doubts(text)
		if len(doubts) == 0 && slices.Equal(t.Doubts, []form.Doubt{chamber.Abnormal}) {
			doubts = t.Doubts
		}
		meant := ""
		if asked := a.Turns[chamber.Clarified(id)]; asked.Usable() {
			meant, _ = form.Meant(a.Content[asked.Reply], approval.Approving, approval.Objecting) // no answer then differs from the record
		}
		if len(doubts) > 0 {
			now, err = approval.Settle(text, doubts, meant)
		}
	}
	var recorded T
	if json.Unmarshal(a.Reading(t), &recorded) != nil || err != nil || !record.Same(now, recorded) || !form.Ended(text, f.End) {
		a.Fail("%s does not read as it was recorded", t.Reply)
	}
	return t, recorded
}

// Reading is how a turn was read: as it stands, or as its writer then said that it was meant.
func (a *Audit) Reading(t *record.Turn) json.RawMessage {
	if asked := a.Turns[chamber.Clarified(t.ID)]; asked.Usable() {
		return asked.Reading
	}
	return t.Reading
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

// OnOneDraft fails unless the ballots of a count all acknowledge the same draft or task list.
func (a *Audit) OnOneDraft(c record.Count) {
	for _, id := range c.Ballots {
		t, _ := a.Reply(id)
		first, _ := a.Reply(c.Ballots[0])
		if kind := a.Documents[t.Acks].Kind; t.Acks != first.Acks || kind != "DRAFT" && kind != "TASKS" {
			a.Fail("the ballots of round %d are not all on one draft", c.Round)
			return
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
	return fmt.Sprintf("%s in %s recounted from the raw replies", prose.Plural(ballots, "ballot"), prose.Plural(len(a.Counts), "round"))
}

// CheckConsensus fails unless the outcome claims a consensus exactly if the last ballots give one.
func CheckConsensus(a *Audit) string {
	status := a.Outcome.Status
	if (status == record.Consensus) != a.LastCount().Consensus {
		a.Fail("the outcome is %s, which the last ballots do not bear out", status)
	}
	if a.Outcome.Review != nil {
		return string(status) + ", with the verdict " + a.Outcome.Review.Verdict
	}
	if len(a.Counts) == 0 {
		return string(status) + ", and no vote was held"
	}
	return string(status) + ", as the last ballots say"
}
