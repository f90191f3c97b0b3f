package chamber

import (
	"fmt"
	"strings"

	"council/internal/agent"
	"council/internal/journal"
	"council/internal/record"
)

// restartOrDrop asks what to do about a seat whose turn t failed, and reports whether it was restarted or replaced.
func (c *Chamber) restartOrDrop(t *record.Turn, s *Seat, asked []*Seat) bool {
	goOn := record.Choice{Name: "continue", Means: "go on without it; the outcome will say so"}
	restart := record.Choice{Name: "restart", Means: "start it afresh, catch it up and ask again"}
	stop := record.Choice{Name: "stop", Means: "pause here"}
	enough := len(c.Live()) > 2 && len(Live(asked)) > 1
	var choices []record.Choice
	switch {
	case enough && s.restarted:
		choices = []record.Choice{goOn, stop}
	case enough:
		choices = []record.Choice{goOn, restart, stop}
	case s.restarted:
		choices = []record.Choice{stop, restart} // never recommended again, but a stop has to stay resumable
	default:
		choices = []record.Choice{restart, stop}
	}
	if enough && t.Fault == agent.Stuck { // at a dialog, the user has already chosen to drop it
		c.Drop(t.ID, s, t.Fault)
		return false
	}
	failed := "failed twice"
	if t.Lasting {
		failed = "failed"
	}
	q := record.Question{
		ID: "dropped", Step: t.ID + "/dropped", Choices: append(choices, Replace),
		Text: strings.TrimSuffix(fmt.Sprintf("%s %s in %s (%s). %s", s.Name, failed, roundOf(t.ID), t.Fault, t.Problem), " "),
	}
	c.callBackup(q, s)
	for ; ; q.Step += "-again" {
		switch c.checkpoint(q, c.Load(t.Detail)).Choice {
		case restart.Name:
			s.restarted = true
			c.retire(t.ID+"/restart", s, "replaced")
			return true
		case Replace.Name:
			if c.replace(q.Step, t, s) {
				return true
			}
		default:
			c.Drop(t.ID, s, t.Fault)
			return false
		}
	}
}

// Drop takes a seat out of the run.
func (c *Chamber) Drop(id string, s *Seat, fault string) {
	Record(c, record.Dropped, id+"/drop", func(files journal.Files) record.Drop {
		s.agent.Retire(c.ctx, "dropped")
		s.keep(files)
		return record.Drop{Seat: s.Name, Fault: fault}
	})
	s.dropped = true
	c.showSeat(s, Dropped, "dropped ("+fault+")")
}

// Restart gives a seat a fresh session.
func (c *Chamber) Restart(id string, s *Seat) { c.retire(id+"/restart/"+s.spec.Key, s, "replaced") }
