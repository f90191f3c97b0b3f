package plans

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"council/fusion"
	"council/internal/chamber"
	"council/internal/inert"
	"council/internal/protocol/reply"
	"council/internal/record"
)

// Ask has every seat write the whole answer, as if it were the only one asked. If one of them cannot
// without something that it was not given, the user chooses how to go on, and they are asked again.
func Ask(c *chamber.Chamber) []Answer {
	answers := ask(c, "plan", c.Live(), true)
	var lacking []*chamber.Seat
	var lacks []string
	for _, a := range answers {
		if what, ok := (fusion.Plan{Text: a.Text}).Needs(); ok {
			lacking, lacks = append(lacking, a.Seat), append(lacks, a.Seat.Name+" needs: "+inert.Clip(what, 600))
		}
	}
	if len(lacking) == 0 {
		return answers
	}
	if askAbout(c, lacks) == project.Name {
		c.OpenProject("needs")
		return ask(c, "plan-2", c.Live(), false)
	}
	c.Note("needs", "You chose to go on without what was asked for. "+strings.Join(lacks, " "))
	answers = slices.DeleteFunc(answers, func(a Answer) bool { return slices.Contains(lacking, a.Seat) })
	answers = append(answers, ask(c, "plan-2", lacking, false)...)
	slices.SortFunc(answers, func(a, b Answer) int { return strings.Compare(a.Seat.Name, b.Seat.Name) })
	return answers
}

var project = record.Choice{Name: record.ChoiceProject, Means: "let them read a snapshot of this project, and ask them all again"}

func askAbout(c *chamber.Chamber, lacks []string) (choice string) {
	choices := []record.Choice{{Name: "stop", Means: "pause here; a new run can attach it with --artifact or --diff, and council review reviews a change"}}
	if c.CanOpenProject("needs") {
		choices = append(choices, project)
	}
	return c.Checkpoint(record.Question{
		ID: "needs", Step: "needs", Text: "The task cannot be answered from what the researchers were given.\n" + strings.Join(lacks, "\n"),
		Choices: append(choices, record.Choice{Name: "proceed", Means: "have them answer as far as they can without it"}),
	}).Choice
}

// notesWords is what a plan may have beside its answer.
const notesWords = 300

func ask(c *chamber.Chamber, step string, seats []*chamber.Seat, mayLack bool) []Answer {
	f := reply.Checked(planForm(c), func(text string, _ []string) error {
		if _, lacks := (fusion.Plan{Text: text}).Needs(); lacks && !mayLack {
			return errors.New("the user has been asked already, so NEEDS is no answer now")
		}
		return nil
	})
	f.Words = c.Settings.Words + notesWords
	after := fusion.AfterAnswer(c.Settings.Sections)
	v := chamber.Vars{"Middle": after[1 : len(after)-2], "MayLack": mayLack, "Contract": inert.Tags(c.Load(record.ContractFile))}
	var first sync.Once
	c.Refine(step)
	return chamber.Ask(c, chamber.Round[[]string]{
		Step: step, Seats: seats, Form: f, Next: c.FirstAuthor(), Tests: true, Prompt: chamber.ToAll(prompt(c, "answer", v)),
		Arrived: func(a Answer) {
			if _, lacks := (fusion.Plan{Text: a.Text}).Needs(); !lacks {
				first.Do(func() { c.Show(chamber.Event{First: &record.Quote{By: a.Seat.Name, Turn: a.Turn, Text: Whole(c, a)}}) })
			}
		},
	})
}

// Whole is the text of a plan that its writer would give the user.
func Whole(c *chamber.Chamber, a Answer) string {
	return fusion.Plan{Text: a.Text}.Answer(c.Settings.Sections)
}
