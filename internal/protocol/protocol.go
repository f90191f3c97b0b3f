// Package protocol says what a protocol is, and holds the steps and forms that
// protocols share. Stored runs are replayed through these too, so a change here
// may alter a prompt's words, and never a step's id or result.
package protocol

import (
	"fmt"

	"council/internal/chamber"
	"council/internal/record"
)

// A Protocol is one version of a pattern: its steps, with their prompts and
// forms, and the recount that checks them. A run names its protocol, and is
// resumed and verified by that one.
type Protocol struct {
	Name    string
	Version int
	// Serves, if set, says which new runs it is for.
	Serves func(record.Settings) bool
	// Authors says that it seats the launch's authors beside the researchers.
	Authors bool
	// Run is straight-line code that branches on nothing but the settings and the results of its steps.
	Run func(*chamber.Chamber) record.Outcome
	// Turns is the most turns that it takes with n seats, retries aside.
	Turns func(s record.Settings, n int) int
	// Tallies recounts from the raw replies, and Outcome holds a finished run's
	// outcome to that. Each returns what it has shown. Without votes, both are nil.
	Tallies, Outcome func(*Audit) string
}

// ID is the name under which a run records the protocol, such as "council/1".
func (p Protocol) ID() string { return fmt.Sprint(p.Name, "/", p.Version) }
