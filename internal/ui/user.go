package ui

import (
	"context"

	"council/internal/chamber"
	"council/internal/record"
)

// A User answers a run's checkpoints: by flag if one says how, else in person if there is one.
type User struct {
	*Board
	Yes     bool
	Present bool
	Preset  map[string]record.Answer // by the checkpoint's id
	Calling func(record.Question)    // before a person is asked
}

// Ask implements chamber.User.
func (u User) Ask(ctx context.Context, q record.Question) (a record.Answer, err error) {
	a, preset := u.Preset[q.ID]
	switch {
	case preset:
	case u.Yes && !q.NeedsUser:
		a = record.Answer{Choice: q.Choices[0].Name, By: "--yes"}
	case u.Yes || !u.Present:
		return a, chamber.ErrNobody
	default:
		u.Calling(q)
		u.Aside(func() { a, err = u.Checkpoint(ctx, q) })
		return a, err
	}
	u.Show(chamber.Event{Notice: "Checkpoint " + q.ID + ": " + a.Choice + ", by " + a.By + "."})
	return a, nil
}

// Checkpoint asks a person.
func (t *Terminal) Checkpoint(ctx context.Context, q record.Question) (record.Answer, error) {
	t.typedAhead() // keys pressed while the run worked are no answer
	t.write("\n")
	t.Say(q.Text)
	var options [][]string
	for _, c := range q.Choices {
		options = append(options, []string{c.Name, c.Means})
	}
	options[0][0] += recommended
	i, err := t.choose(ctx, "Checkpoint: "+q.ID, "", options)
	a := record.Answer{Choice: q.Choices[i].Name, By: "user"}
	if input := q.Choices[i].Input; input != "" && err == nil {
		check := func(text string) error { return chamber.Check(q, record.Answer{Choice: a.Choice, Text: text}) }
		a.Text, err = t.Text(ctx, "Give "+input, check)
	}
	if err != nil {
		return record.Answer{}, err
	}
	t.answered(q.ID, a.Choice+" "+a.Text)
	return a, nil
}
