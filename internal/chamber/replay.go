package chamber

import (
	"fmt"
	"strings"

	"council/internal/journal"
	"council/internal/record"
)

// The chamber's own steps, which a replay need not reach.
const (
	lateStep    = "late/"
	waitStep    = "wait/"
	outcomeStep = "outcome-"
	actedStep   = "/acted"
)

// rehearse replays the whole record before anything new is done, and stops the
// run if that goes another way than the record did. Nothing is paid for on a wrong path.
func (c *Chamber) rehearse(steps Steps) {
	if len(c.log.Path) == 0 {
		return
	}
	r := newChamber(c.ctx, c.setup, rehearsal)
	if catch(func() { r.convene(); steps(r) }) {
		c.Must(r.halted.err)
	}
	for _, id := range c.log.Path {
		own := strings.HasPrefix(id, lateStep) || strings.HasPrefix(id, waitStep) || strings.HasPrefix(id, outcomeStep) || strings.HasSuffix(id, actedStep)
		if !r.reached[id] && !own {
			c.Must(c.diverged("the recorded step " + id + " is never reached"))
		}
	}
	// A branch that comes to new work early has to know what the others took from the inbox.
	c.refinements = r.refinements
}

func (c *Chamber) diverged(how string) error {
	return fmt.Errorf("the run does not replay under %s: %s; go on with the council that started it", c.log.Protocol, how)
}

// Derived records a result that follows from earlier ones alone. On a replay it has to come out as it was recorded.
func Derived[T any](c *Chamber, kind, id string, result T) {
	if recorded := Record(c, kind, id, func(journal.Files) T { return result }); !record.Same(recorded, result) {
		c.Must(c.diverged("the step " + id + " comes out differently from its record"))
	}
}
