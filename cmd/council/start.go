package main

import (
	"context"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"council/internal/advice"
	"council/internal/config"
	"council/internal/launch"
	"council/internal/pattern"
	"council/internal/report"
)

// A starter is what run, demo and followup share: the options of a new run, and its launch.
type starter struct {
	*driver
	options          *config.Options
	config, taskFile string
	dryRun           bool
}

func newStarter(cmd *cobra.Command) *starter {
	f := cmd.Flags()
	f.SortFlags = false
	s := &starter{options: config.Bind(f), driver: newDriver(f)}
	s.options.Stdin = os.Stdin
	f.StringVar(&s.taskFile, "task-file", "", "read the task from this `file`")
	f.StringVar(&s.config, "config", "", "read this `file` in place of your config.toml")
	f.BoolVar(&s.dryRun, "dry-run", false, "print the seats, their commands, the first prompt and the call count; start nothing")
	values := maps.Clone(config.Values)
	values["pattern"] = pattern.Names()
	for name, words := range values {
		_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)) // the flags exist
	}
	return s
}

func (s *starter) load() error {
	if err := s.options.Load(s.config); err != nil {
		return err
	}
	if _, err := pattern.Find(s.options.Pattern); err != nil {
		return err
	}
	return s.options.Validate()
}

// findHerdr connects, unless the run needs no Herdr.
func (s *starter) findHerdr(ctx context.Context) error {
	if s.options.Headless || s.dryRun {
		return nil
	}
	return s.connect(ctx)
}

func (s *starter) start(ctx context.Context, r launch.Request) error {
	r.Options = s.options
	s.options.Dir, _ = os.Getwd() // launch refuses none
	var questions []advice.Question
	if s.dryRun { // first, since preparing fills in defaults
		questions = advice.Questions(s.options, string(r.Task), launch.Installed(s.options.Kinds))
	}
	plan, err := launch.Prepare(ctx, r)
	if err != nil {
		return err
	}
	if s.dryRun {
		return s.preview(ctx, plan, questions)
	}
	out := stderr()
	if r.Scripted {
		out.Warn(report.Scripted)
	}
	for _, warning := range plan.Warnings {
		out.Warn(warning)
	}
	out.Say(plan.Summary())
	run, err := plan.Create()
	if err != nil {
		return err
	}
	return s.drive(ctx, run)
}

func (s *starter) preview(ctx context.Context, plan *launch.Plan, questions []advice.Question) error {
	v, err := plan.Preview(ctx)
	if err != nil {
		return failed(err)
	}
	if !s.options.Headless && s.connect(ctx) != nil {
		v.Notices = append(v.Notices, "This is not inside Herdr, so the run itself needs --headless.")
	}
	if s.json {
		return printJSON(struct {
			launch.Preview
			Questions []advice.Question `json:"questions"`
		}{v, questions})
	}
	out := stdout()
	out.Printf("%s", v.Summary)
	for _, notice := range v.Notices {
		out.Warn(notice)
	}
	for i, seat := range v.Seats {
		var words []string
		for _, name := range slices.Sorted(maps.Keys(seat.Env)) {
			words = append(words, name+"="+quoted(seat.Env[name]))
		}
		for _, arg := range seat.Command {
			words = append(words, quoted(arg))
		}
		out.Printf("\nSeat %d: %s (read-only: %s)\n  %s", i+1, seat.Kind, seat.ReadOnly, strings.Join(words, " "))
	}
	out.Printf("\nFirst prompt:\n\n%s", v.FirstPrompt)
	return nil
}

func quoted(arg string) string {
	if arg == "" || strings.ContainsAny(arg, " \"'\n") {
		return strconv.Quote(arg)
	}
	return arg
}
