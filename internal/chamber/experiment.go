package chamber

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"council/internal/form"
	"council/internal/inert"
	"council/internal/record"
	"council/internal/sandbox"
)

// MostExperiments is how many scripts a seat may have run before it answers.
const MostExperiments = 3

// ExperimentStep is the step in which the script of a turn is run.
func ExperimentStep(turn string) string { return turn + "/run" }

// A trial is a seat's experiments on the way to one answer.
type trial struct {
	left     int
	tried    []Block
	replayed bool // its last turn had ended before this driver came to it
}

// take takes a turn. For as long as the seat replies with a script, it runs that, and asks again with the result.
func (x *trial) take(c *Chamber, t task) *record.Turn {
	for first := t.attempt; ; {
		state := c.recorded(t.id()).State()
		x.replayed = state != record.Unsent && state != record.InFlight
		t.trial = *x
		turn := c.turn(t)
		if turn.State() != record.Experimented {
			return turn
		}
		var written form.Experiment
		c.Must(json.Unmarshal(turn.Reading, &written))
		e := record.Experiment{By: t.seat.Name, Turn: turn.ID, Purpose: written.Purpose, Script: written.Script}
		if locked(c, func() bool { return c.log.Steps[ExperimentStep(turn.ID)] == nil }) {
			c.showSeat(t.seat, Working, "testing: "+inert.Clip(e.Purpose, 120))
		}
		e = c.RunScript(ExperimentStep(turn.ID), e, c.Settings.Pattern == "review")
		n := len(x.tried)/2 + 1
		x.left, x.tried = x.left-1, append(x.tried,
			Block{turn.ID, Material(fmt.Sprint("your experiment ", n), c.Load(turn.Reply))},
			Block{ExperimentStep(turn.ID), Material(fmt.Sprint("the result of your experiment ", n), Results(e.Before, e.After))})
		t.attempt, t.reshow, t.fault = fmt.Sprint(first, "-x", n), false, ""
	}
}

// Results is how a script ended, as a seat is told.
func Results(before *record.ScriptRun, after record.ScriptRun) string {
	if before == nil {
		return after.Ending() + "\n" + after.Output
	}
	return fmt.Sprintf("Before the change: %s\n%s\nAfter the change: %s\n%s", before.Ending(), before.Output, after.Ending(), after.Output)
}

// readExperiment takes a reply that is a script, or sets out to be one, and reports whether it was.
func (t task) readExperiment(reply string, res *record.Result) bool {
	e, is, err := form.ReadExperiment(reply, t.end)
	if is && t.trial.left == 0 {
		err = errors.New("no experiment can be run now")
	}
	if is && err == nil {
		res.Reading, err = json.Marshal(e)
	}
	if res.Script = is && err == nil; is && err != nil {
		res.Fault, res.Problem = unreadable, err.Error()
	}
	return is
}

// offer tells a seat how many scripts it can still have run.
func (x trial) offer() string {
	switch {
	case x.left == 0 && x.tried == nil:
		return ""
	case x.left == 0:
		return "You have no experiment left, so answer now."
	}
	return fmt.Sprintf("Before you answer, you can have a script run (%d left), by replying with an EXPERIMENT in place of the form below.", x.left)
}

// howToExperiment is what a session is told once.
func (c *Chamber) howToExperiment(x trial) Block {
	if x.left == 0 {
		return Block{}
	}
	where := "in a throwaway copy of the project, from its top, with the installed dependencies"
	switch {
	case c.Settings.Context == record.Neutral:
		where = "in an empty directory"
	case c.Settings.Context == record.Live:
		where = "in a throwaway copy of the user's directory, without ignored files but with the installed dependencies"
	case c.Settings.Pattern == "review":
		where += ", once before the change and once after it"
	}
	return Block{"experiments", fmt.Sprintf(`Where a message allows it, you can have a script run before you answer. Do so where running settles what reading cannot, above all for commands
and code that the user will rely on; one script may test several things. To ask, reply with this alone in place of the form:

EXPERIMENT: what it tests, in a line
%[1]ssh
the script
%[1]s
%s

It runs under bash %s. It has no network, %s, and the system's programs (%s). Nothing is kept
between scripts. You get its exit code and the last %d KB of its output, and are then asked again.`,
		"```", form.EndOfExperiment, where, fmt.Sprint(sandbox.DefaultLimits.Time.Seconds(), " seconds"),
		strings.Join(sandbox.Tools(), ", ")+" among them", sandbox.KeptOutput>>10)}
}

// Tried is what code has run for the seats so far, for one that has not seen it.
func (c *Chamber) Tried() Block {
	var text strings.Builder
	c.log.Lock()
	defer c.log.Unlock()
	for _, step := range c.log.Path {
		if e, ran := c.log.Scripts[step]; ran {
			fmt.Fprintf(&text, "%s\n%s\n\n", e.Purpose, Results(nil, e.After.Briefly()))
		}
	}
	if text.Len() == 0 {
		return Block{}
	}
	return Block{fmt.Sprint("tried/", text.Len()), Material("what the researchers' scripts tested, and how they ended", text.String())}
}
