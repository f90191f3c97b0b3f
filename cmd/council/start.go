package main

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"council/internal/config"
	"council/internal/driver"
	"council/internal/pattern"
)

// startFlags are what run, demo and followup share.
type startFlags struct {
	*driveFlags
	options          *config.Options
	config, taskFile string
	dryRun           bool
}

func newStartFlags(cmd *cobra.Command) *startFlags {
	f := cmd.Flags()
	f.SortFlags = false
	s := &startFlags{options: config.Bind(f), driveFlags: newDriveFlags(cmd)}
	f.StringVar(&s.taskFile, "task-file", "", "read the task from this `file`")
	f.StringVar(&s.config, "config", "", "read this `file` in place of your config.toml")
	f.BoolVar(&s.dryRun, "dry-run", false, "print the seats, their commands, the first prompt and the call count; start nothing")
	f.BoolVar(&s.noPrompt, "no-prompt", false, "leave the first prompt out of a dry run")
	groupFlags(cmd)
	values := maps.Clone(config.Values)
	values["pattern"] = pattern.Names()
	for name, words := range values {
		_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)) // the flags exist
	}
	return s
}

// request joins the flags to the task. Several words are one task, and "-" is standard input.
func (s *startFlags) request(words []string) driver.Request {
	r := driver.Request{Options: *s.options, TaskFile: s.taskFile, Config: s.config, DryRun: s.dryRun}
	if text := strings.Join(words, " "); text == "-" && r.TaskFile == "" {
		r.TaskFile = text
	} else if len(words) > 0 {
		r.Task = []byte(text)
	}
	return r
}

// question is request for a verb that attaches what is piped to it.
func (s *startFlags) question(words []string) driver.Request {
	r := s.request(words)
	r.AttachPiped = true
	return r
}

func printPreview(v *driver.Preview, asJSON bool) error {
	if asJSON {
		return printJSON(v)
	}
	out := stdout()
	out.Printf("%s\n%s", v.Summary, v.Estimate)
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
	if v.FirstPrompt != "" {
		out.Printf("\nFirst prompt:\n\n%s", v.FirstPrompt)
	}
	return nil
}

func quoted(arg string) string {
	if arg == "" || strings.ContainsAny(arg, " \"'\n") {
		return strconv.Quote(arg)
	}
	return arg
}
