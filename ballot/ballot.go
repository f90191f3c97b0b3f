// Package ballot reads a researcher's ballot, and counts a round of them. Its one reader is strict:
// it knows the form's own labels and keywords, and whatever else an approval says is a doubt.
package ballot

import (
	"slices"
	"strings"

	"council/internal/lazy"
)

// A Vote is a ballot's verdict.
type Vote string

// The three votes.
const (
	Approved    Vote = "APPROVED"    // accepts the text as it is
	Questioning Vote = "QUESTIONING" // accepts the direction, but needs something resolved
	Rejected    Vote = "REJECTED"    // needs another approach
)

// A Ballot is a vote or a debate reply, as read.
type Ballot struct {
	// Document, Run and Tag are what the voter acknowledged, and Doubts what a run would ask about. Only Parse sets them.
	Document string   `json:"document,omitempty"`
	Run      string   `json:"run,omitempty"`
	Tag      string   `json:"tag,omitempty"`
	Doubts   []string `json:"-"`

	Stated   Vote              `json:"stated"`
	Gap      string            `json:"gap,omitempty"` // how the fusion misstates the voter's plan
	Concerns []Concern         `json:"concerns,omitempty"`
	Picks    []Pick            `json:"picks,omitempty"`
	Prose    map[string]string `json:"prose,omitempty"` // a debate reply's free fields, by label
}

// A Concern is one entry under CONCERNS. One that is not marked as minor is blocking.
type Concern struct {
	Text     string `json:"text"`
	Blocking bool   `json:"blocking"`
}

// A Pick is a voter's line on one row where the plans differ.
type Pick struct {
	Row    string `json:"row"`
	Option string `json:"option,omitempty"` // a letter, if the line opens with one
	Words  string `json:"words"`            // the line as written
}

// Reason is the pick's words after its letter.
func (p Pick) Reason() string {
	return afterLetter().ReplaceAllString(strings.TrimPrefix(p.Words, "(")[len(p.Option):], "")
}

var afterLetter = lazy.Regexp(`^\)?\s*(?:[.:,]?\s*[-–—]+(?:\s+|$)|[.:,](?:\s+|$)|[–—，]+)?`)

// Blocks reports whether the ballot has a blocking concern.
func (b Ballot) Blocks() bool {
	return slices.ContainsFunc(b.Concerns, func(c Concern) bool { return c.Blocking })
}

// Normalise returns the vote that counts, and the reasons if an approval does not count as one.
func (b Ballot) Normalise() (vote Vote, reasons []string) {
	if b.Stated != Approved {
		return b.Stated, nil
	}
	if b.Blocks() {
		reasons = append(reasons, "has a blocking concern")
	}
	if b.Gap != "" {
		reasons = append(reasons, "reports a fidelity gap")
	}
	if len(b.Doubts) > 0 {
		reasons = append(reasons, "does not keep to the form, so a run would ask what it meant")
	}
	if len(reasons) > 0 {
		return Questioning, reasons
	}
	return Approved, nil
}
