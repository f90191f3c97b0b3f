package ui

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"council/internal/config"
	"council/internal/launch"
)

// Task asks for the task.
func (t *Terminal) Task(ctx context.Context) (string, error) {
	task, err := t.Text(ctx, "What should the council work on?", notEmpty)
	if err == nil {
		t.answered("Task", task)
	}
	return task, err
}

// Configure offers the recommended run. If the user would rather choose, it asks for the options that nothing has set.
func (t *Terminal) Configure(ctx context.Context, o *config.Options, task string, installed []string) error {
	open := launch.Questions(o, task, installed)
	if len(open) == 0 {
		return nil
	}
	offer, err := launch.Recommend(*o, task, installed)
	if err != nil {
		return err
	}
	var flags []string
	for _, q := range open {
		flags = append(flags, q.Flag)
	}
	reason := offer.Reason
	if offer.Alike != "" {
		reason += ". " + strings.TrimSuffix(offer.Alike, ".")
	}
	i, err := t.choose(ctx, offer.Line, reason, [][]string{{"start" + recommended, "run this"}, {"choose", strings.Join(flags, ", ")}})
	switch {
	case err != nil:
		return err
	case i == 0:
		*o = offer.Options
		return nil
	}
	return t.askOptions(ctx, o, task, installed, open[0].Batch == launch.Detail)
}

// askOptions asks one question at a time, since each answer may change those that are left.
// offered means that the user has already turned down the details' defaults.
func (t *Terminal) askOptions(ctx context.Context, o *config.Options, task string, installed []string, offered bool) error {
	for {
		left := launch.Questions(o, task, installed)
		if len(left) == 0 {
			return nil
		}
		if left[0].Batch == launch.Detail && !offered {
			offered = true
			if taken, err := t.offerDefaults(ctx, o, left); taken || err != nil {
				return err
			}
		}
		if err := t.askOption(ctx, o, left[0]); err != nil {
			return err
		}
	}
}

// pick shows four options at most; the last then leads to the rest.
func (t *Terminal) pick(ctx context.Context, q launch.Question) (launch.Option, error) {
	left, reason := slices.Concat(q.Options, q.Others), q.Reason
	for page := 0; ; page++ {
		var rows [][]string
		var rest []string
		for i, option := range left {
			if i < 3 || len(left) <= 4 {
				rows = append(rows, []string{option.Label, option.TradeOff})
			} else {
				rest = append(rest, option.Label)
			}
		}
		if rest != nil {
			rows = append(rows, []string{"another", strings.Join(rest, ", ")})
		}
		if page == 0 {
			rows[0][0] += recommended
		}
		i, err := t.choose(ctx, q.Title, reason, rows)
		if err != nil || i < 3 || rest == nil {
			return left[i], err
		}
		left, reason = left[3:], ""
	}
}

func (t *Terminal) askOption(ctx context.Context, o *config.Options, q launch.Question) error {
	chosen, err := t.pick(ctx, q)
	if err != nil {
		return err
	}
	if chosen.Own {
		check := notEmpty
		if q.Flag == "agents" {
			check = func(text string) error { return cmp.Or(notEmpty(text), launch.Resolves(o.Kinds, config.Split(text))) }
		}
		if chosen.Value, err = t.Text(ctx, q.Title+": "+chosen.TradeOff, check); err != nil {
			return err
		}
		chosen.Label = chosen.Value
	}
	t.answered(q.Title, chosen.Label)
	return o.Set(q.Flag, chosen.Value)
}

func (t *Terminal) offerDefaults(ctx context.Context, o *config.Options, details []launch.Question) (taken bool, err error) {
	var values, names []string
	for _, q := range details {
		names = append(names, q.Flag)
		if value := q.Options[0].Value; value != "" {
			values = append(values, q.Flag+" "+value)
		}
	}
	if len(values) == 0 {
		values = slices.Clone(names)
	}
	options := [][]string{{"defaults" + recommended, strings.Join(values, ", ")}, {"choose", strings.Join(names, ", ")}}
	i, err := t.choose(ctx, "Details", details[0].Reason, options)
	if err != nil || i > 0 {
		return false, err
	}
	t.answered("Details", strings.Join(values, ", "))
	for _, q := range details {
		if err := o.Set(q.Flag, q.Options[0].Value); err != nil {
			return false, err
		}
	}
	return true, nil
}
