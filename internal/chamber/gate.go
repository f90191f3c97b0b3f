package chamber

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"council/internal/agent"
	"council/internal/record"
)

// gate does what comes before a round that still has turns to take: the
// checkpoints on budget and size, and the opening of panes.
func (c *Chamber) gate(round string, tasks []task, next []*Seat) {
	if c.mode == rehearsal {
		return // the round's recorded turns have yet to be reached
	}
	if c.cutOff[round] {
		c.Show(Event{Phase: phaseOf(round)})
	}
	begun := false
	tasks = slices.DeleteFunc(tasks, func(t task) bool {
		asked := c.recorded(t.id()) != nil
		begun = begun || asked
		return asked
	})
	if len(tasks) == 0 {
		return
	}
	c.proceed()
	if c.mode == preview {
		text, _, _ := c.compose(tasks[0], "<nonce>")
		c.log.Lock()
		c.firstPrompt = cmp.Or(c.firstPrompt, text)
		c.log.Unlock()
		c.stop(&halt{})
	}
	if !begun {
		c.checkBudget(round, tasks)
	}
	phase := phaseOf(round)
	c.Show(Event{Phase: phase})
	var seats []agent.Seat
	for _, t := range tasks {
		c.furnish(t.seat)
		seats = append(seats, t.seat.agent)
	}
	c.Must(c.setup.Workspace.Assemble(c.ctx, seats))
	for _, s := range Live(next) { // each in a tab of its own, which leaves the round its room
		c.furnish(s)
		c.Must(c.setup.Workspace.OpenAhead(c.ctx, s.agent))
	}
	if c.setup.Seated != nil {
		c.setup.Seated(phase)
	}
}

func (c *Chamber) checkBudget(round string, tasks []task) {
	stop := record.Choice{Name: "stop", Means: "pause here"}
	used := locked(c, func() int { u := c.log.Usage(""); return u.Input + u.Output })
	if limit := c.Settings.MaxTokens; limit > 0 && used >= limit {
		c.checkpoint(record.Question{
			ID: "budget", Step: "budget", Text: fmt.Sprintf("%d tokens are spent, and --max-tokens is %d. Next is: %s.", used, limit, round),
			Choices: []record.Choice{stop, {Name: "proceed", Means: "finish the run without a budget"}},
		}, "")
	}
	var over []string
	for _, t := range tasks {
		text, _, _ := c.compose(t, record.Token())
		if err := t.seat.spec.Fits(text); err != nil {
			over = append(over, t.seat.Name+": "+err.Error())
		}
	}
	if len(over) == 0 {
		return
	}
	q := record.Question{ID: "budget", Step: round + "/limit", Text: "The next prompt would not arrive whole, and a part is never sent.", Choices: []record.Choice{stop}}
	if len(tasks)-len(over) >= 2 || len(tasks) < len(c.seats) {
		q.Choices = append(q.Choices, record.Choice{Name: "proceed", Means: "go on without those who cannot take it"})
	} else {
		q.Text += " Too few can take it, so start a new run with less material or other researchers; council export has the replies so far."
	}
	c.checkpoint(q, strings.Join(over, "\n"))
}

// heedChanges stops at a checkpoint if files changed during the turns whose ids start with prefix.
func (c *Chamber) heedChanges(id, prefix string) {
	var hidden []string
	paths := locked(c, func() (paths []string) {
		for _, t := range c.log.Turns {
			if strings.HasPrefix(t.ID, prefix) && t.Result != nil {
				paths, hidden = append(paths, t.Changed...), append(hidden, t.Masked...)
			}
		}
		return paths
	})
	for i, file := range hidden {
		hidden[i] = "That is: " + c.Load(file)
	}
	if slices.Sort(paths); len(paths) > 0 {
		c.checkpoint(record.Question{
			ID: "files-changed", Step: id + "/files-changed",
			Text:    "Files changed during a read-only turn:\n  " + strings.Join(slices.Compact(paths), "\n  "),
			Choices: []record.Choice{{Name: "stop", Means: "pause, and look at them"}, {Name: "proceed", Means: "go on; the report lists them"}},
		}, strings.Join(hidden, "\n"))
	}
}
