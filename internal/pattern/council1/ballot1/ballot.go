// Package ballot1 is the reader and the table of the protocol council/1. It is
// frozen: a stored reply has to read, and a stored round to count, as it did.
package ballot1

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"council/internal/form"
)

// A Vote is a ballot's verdict.
type Vote string

// The three votes.
const (
	Approved    Vote = "APPROVED"    // accepts as is
	Questioning Vote = "QUESTIONING" // accepts the direction, but needs something resolved
	Rejected    Vote = "REJECTED"    // needs another approach
)

// A Ballot is a vote or a debate reply, as read.
type Ballot struct {
	// Document, Run and Tag are what the voter acknowledged.
	Document string `json:"document"`
	Run      string `json:"run"`
	Tag      string `json:"tag"`

	Stated   Vote              `json:"stated"`
	Gap      string            `json:"gap,omitempty"` // what the fusion lost of the voter's plan
	Concerns []Concern         `json:"concerns,omitempty"`
	Changes  []Change          `json:"changes,omitempty"`
	Picks    []Pick            `json:"picks,omitempty"`
	Prose    map[string]string `json:"prose,omitempty"` // the debate forms' free fields, by label
}

var (
	voteLabels    = []string{"VOTE", "FINAL VOTE", "MY VOTE"}
	concernLabels = []string{"CONCERNS", "CONCERN", "BLOCKING CONCERNS", "MINOR CONCERNS", "NON-BLOCKING CONCERNS", "REMAINING CONCERNS", "BLOCKERS", "BLOCKING ISSUES"}
	changeLabels  = []string{"PROPOSED CHANGES", "PROPOSED CHANGE", "REQUIRED CHANGES"}
	pickLabels    = []string{"DIVERGENCE PICKS", "OPEN POINTS", "PICKS"}
	proseLabels   = []string{
		"CURRENT POSITION", "OPINION MAP", "WHAT CHANGED MY MIND",
		"FINAL ANSWER", "SIDE/COALITION", "WHY IT HOLDS", "WHAT I CONCEDED", "REMAINING DISAGREEMENT",
	}
	spec = form.Spec{
		Labels: slices.Concat([]string{"FIDELITY"}, voteLabels, concernLabels, changeLabels, pickLabels, proseLabels),
		Ends:   []string{"END-OF-VOTE", "END-OF-DISCUSSION"},
	}
	votes = form.Choices{
		"APPROVED": "APPROVED", "APPROVE": "APPROVED",
		"QUESTIONING": "QUESTIONING",
		"REJECTED":    "REJECTED", "REJECT": "REJECTED",
	}
)

// Labels lists every label that Parse knows.
func Labels() []string { return slices.Clone(spec.Labels) }

// Parse reads a reply in the vote, debate or closing form. An error means that
// the reply is no vote at all.
func Parse(reply string) (Ballot, error) {
	f := spec.Read(form.Respaced(reply))
	if f.End == "" {
		return Ballot{}, errors.New("the terminator is missing: the reply is cut off, or is no ballot")
	}
	ack, _, ok := f.Ack()
	if !ok {
		return Ballot{}, errors.New("the ACK line is missing or incomplete")
	}
	stated, err := f.Choice(votes, voteLabels...)
	if err != nil {
		return Ballot{}, err
	}
	b := Ballot{Document: ack.Document, Run: ack.Run, Tag: ack.Tag, Stated: Vote(stated), Gap: gap(f.Get("FIDELITY"))}
	b.Concerns, b.Changes = readConcerns(f)
	for _, s := range f.All(pickLabels...) {
		b.Picks = append(b.Picks, readPicks(s.Body)...)
	}
	for _, label := range proseLabels {
		if text := f.Get(label); text != "" {
			if b.Prose == nil {
				b.Prose = map[string]string{}
			}
			b.Prose[label] = text
		}
	}
	return b, nil
}

// Normalise returns the vote as far as it can be told without a motion, and why
// an approval does not count as one.
func (b Ballot) Normalise() (Vote, []string) {
	return b.normalise(nil)
}

func (b Ballot) normalise(refused []string) (Vote, []string) {
	if b.Stated != Approved {
		return b.Stated, nil
	}
	var reasons []string
	note := func(applies bool, reason string) {
		if applies {
			reasons = append(reasons, reason)
		}
	}
	note(slices.ContainsFunc(b.Concerns, func(c Concern) bool { return c.Blocking }), "has a blocking concern")
	note(slices.ContainsFunc(b.Changes, func(c Change) bool { return c.Required && !c.Implied }), "requires a change")
	note(b.Gap != "", "reports a fidelity gap")
	note(len(refused) > 0, "does not accept the motion's option on "+strings.Join(refused, ", "))
	if len(reasons) > 0 {
		return Questioning, reasons
	}
	return Approved, nil
}

// Position is the voter's own statement of where it stands, if the form has one.
func (b Ballot) Position() string {
	return cmp.Or(b.Prose["FINAL ANSWER"], b.Prose["CURRENT POSITION"])
}

// Circulate returns a reply as the other voters see it: without its ACK, its
// FIDELITY, its terminator and its author's pseudonym.
func Circulate(reply, pseudonym string) string {
	f := spec.Read(reply)
	text := f.Without()
	if _, line, ok := f.Ack(); ok { // without one it is no ballot, and "Fidelity" is only a word
		text = f.Without("FIDELITY")
		if _, after, found := strings.Cut(text, strings.TrimSpace(strings.TrimPrefix(line, "\ufeff"))); found {
			text = after
		}
	}
	name := regexp.MustCompile(`(?i)` + strings.ReplaceAll(regexp.QuoteMeta(pseudonym), " ", `[\s_-]*`))
	return strings.TrimSpace(name.ReplaceAllString(text, "[a researcher]"))
}
