// Package ballot reads researchers' ballots, normalises and counts them, and
// keeps the table of open points from which each motion is assembled.
package ballot

import (
	"council/fusion"
	"council/internal/form"
	"council/internal/pattern/council1/ballot1"
)

// A Vote is a ballot's verdict.
type Vote = ballot1.Vote

// The three votes.
const (
	Approved    = ballot1.Approved    // accepts as is
	Questioning = ballot1.Questioning // accepts the direction, but needs something resolved
	Rejected    = ballot1.Rejected    // needs another approach
)

type (
	// A Ballot is a vote or a debate reply, as read.
	Ballot = ballot1.Ballot
	// A Concern is one entry under CONCERNS.
	Concern = ballot1.Concern
	// A Change is one entry under PROPOSED CHANGES.
	Change = ballot1.Change
	// A Pick is a voter's line on one row.
	Pick = ballot1.Pick
	// A Review is a panel member's reply.
	Review = ballot1.Review

	// A Cast is a live seat's ballot.
	Cast = ballot1.Cast
	// A Tally is the result of one round. Round 0 is the first vote.
	Tally = ballot1.Tally
	// Counted is one seat's part in a tally.
	Counted = ballot1.Counted

	// A Table holds every point of a row-by-row vote, and what each seat accepts.
	Table = ballot1.Table
	// A Motion is one option for every row.
	Motion = ballot1.Motion
	// A Clause is a row's option in a motion.
	Clause = ballot1.Clause
)

// Parse reads a reply in the vote, debate or closing form, less the model's thinking.
// An error means that the reply is no vote at all.
func Parse(reply string) (Ballot, error) { return ballot1.Parse(form.Spoken(reply)) }

// ParseReview reads a reply in the panel's form, less the model's thinking.
func ParseReview(reply string) (Review, error) { return ballot1.ParseReview(form.Spoken(reply)) }

// Circulate returns a reply as the other voters see it: without its ACK, its
// FIDELITY, its terminator and its author's pseudonym.
func Circulate(reply, pseudonym string) string { return ballot1.Circulate(reply, pseudonym) }

// NewTable starts a table from a fusion's rows. tag breaks ties.
func NewTable(tag string, agreed, diverged []fusion.Row) *Table {
	return ballot1.NewTable(tag, agreed, diverged)
}

// Poll counts ballots on a document that has no rows to pick from.
func Poll(round int, casts []Cast) Tally { return ballot1.Poll(round, casts) }

// Judge gives a panel's verdict: BLOCKED if one review blocks, else APPROVED
// WITH CONDITIONS if one names any condition or blocker, else APPROVED.
func Judge(reviews []Review) string { return ballot1.Judge(reviews) }
