// Package protocol says what a protocol is: the steps of one pattern, and the recount that checks them.
// The steps that several protocols share are in the packages below it.
package protocol

import (
	"council/internal/chamber"
	"council/internal/record"
)

// A Protocol is how one pattern runs today.
type Protocol struct {
	// ID is recorded with each run, such as "council/2". It changes whenever a step's id or result does,
	// or the way that a reply is read. A stored run with another ID is only read, and never replayed.
	ID string
	// Authors says that it seats the launch's authors beside the researchers.
	Authors bool
	// Run is straight-line code that branches on nothing but the settings and the results of its steps.
	Run func(*chamber.Chamber) record.Outcome
	// Turns is the most turns that it takes with n seats, retries aside.
	Turns func(s record.Settings, n int) int
	// Tallies recounts from the raw replies, and Outcome checks a finished run's
	// outcome against that. Each returns what it has shown. Without votes, both are nil.
	Tallies, Outcome func(*Audit) string
}
