package chamber

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"council/internal/agent"
	"council/internal/record"
)

// pastDialogs runs act, and takes each dialog that it meets to the user. An
// answer that was given but not yet acted on is picked up after a pause.
func (c *Chamber) pastDialogs(t task, act func() error) error {
	for n := 1; ; n++ {
		id := fmt.Sprintf("%s/dialog-%d", path.Dir(t.id()), n)
		asked := locked(c, func() bool { return c.log.Questions[id].ID != "" })
		screen := ""
		if !asked {
			var dialog *agent.Dialog
			if err := act(); !errors.As(err, &dialog) {
				return err
			}
			screen = dialog.Screen
		}
		answer := c.checkpoint(record.Question{
			ID: "dialog", Step: id, Text: "The pane of " + t.seat.Name + " shows a dialog that only you may answer.",
			Choices: []record.Choice{
				{Name: "drop", Means: "go on without this researcher"},
				{Name: "answered", Means: "you have dealt with it in the pane"},
				{Name: "keys", Means: "press keys in the pane", Input: `the keys, such as "down enter"`},
			},
		}, screen)
		fresh := false
		Step(c, id+actedStep, func() bool { fresh = true; return true }) // first, so that keys are never pressed twice
		switch {
		case !fresh:
		case answer.Choice == "drop":
			t.seat.agent.Retire(c.ctx, "dropped")
			return &agent.Fault{Class: agent.Stuck, Detail: "dropped at a dialog in its pane. If that asks whether to trust this folder, start the CLI here once yourself"}
		default:
			if err := t.seat.agent.Dismiss(c.ctx, strings.Fields(answer.Text)); err != nil {
				c.Announce("The keys were not pressed: " + err.Error())
			}
		}
	}
}
