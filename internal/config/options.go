// Package config turns flags, the config file and defaults into a run's options.
// A key of the file is a flag's name, so each setting is defined once.
package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"council/internal/agent"
	"council/internal/record"
	"council/styles"
)

// Options are everything that a launch is told.
type Options struct {
	record.Settings
	Agents    []string
	Artifacts []string
	Diff      string
	Output    string
	RunDir    string
	Seed      uint64
	Architect string
	Lead      string
	Plan      string
	N         int
	Kinds     map[string]agent.Kind

	flags    *pflag.FlagSet
	fromFile map[string]bool
}

// DefaultAgents sit unless the user names others.
var DefaultAgents = []string{"claude", "codex", "agy"}

// Values are the words that some options take.
var Values = map[string][]string{
	"mode": {record.ReadOnly, record.Edit}, "context": {record.Neutral, record.Repo}, "web": {"on", "off"},
	"merge-style": {"caveman", "plain"}, "align": {"clerk", "lexical"}, "route": {"default", "debate", "plan", "reflect"},
}

// Bind defines the options as flags of f, with their defaults.
func Bind(f *pflag.FlagSet) *Options {
	o := &Options{flags: f, fromFile: map[string]bool{}, Agents: DefaultAgents}
	f.StringVar(&o.Pattern, "pattern", "council", "`name` of the way in which the researchers work together")
	f.Var(list{&o.Agents}, "agents", "who sits: kinds, each as kind or kind:model")
	f.StringVar(&o.Mode, "mode", record.ReadOnly, "read-only, or edit to apply the agreed answer")
	f.IntVar(&o.Rounds, "rounds", 3, "most debate rounds after the first vote")
	f.StringVar(&o.Context, "context", record.Neutral, "neutral (an empty directory) or repo (this one)")
	f.StringVar(&o.Criteria, "criteria", "", "what voters judge against, if not the task itself")
	f.StringArrayVar(&o.Artifacts, "artifact", nil, "`path` of a file or directory that every seat sees; repeatable")
	f.StringVar(&o.Diff, "diff", "", "a git `range` whose diff every seat sees")
	f.StringVar(&o.Web, "web", "on", "on, or off to remove search and fetch tools")
	f.StringVar(&o.Style, "style", string(styles.Full), "caveman:full, caveman:lite, caveman:ultra or plain")
	f.StringVar(&o.MergeStyle, "merge-style", "caveman", "framing of the fused document: caveman or plain")
	f.StringVar(&o.Output, "output", "", "also write the report to this `file`")
	f.Var(list{&o.Sections}, "sections", "a plan's middle headings, in place of DETAILS, RISKS and SOURCES")
	f.IntVar(&o.Words, "words", 1200, "word cap for a reply; going over is noted")
	f.StringVar(&o.Align, "align", "clerk", "clerk, or lexical, which costs no turn")
	f.BoolVar(&o.NoResolution, "no-resolution", false, "report the motion without writing it out as one answer")
	f.BoolVar(&o.Headless, "headless", false, "run seats as subprocesses; needs no Herdr")
	f.DurationVar(&o.Timeout, "timeout", 580*time.Second, "time allowed for each turn")
	f.IntVar(&o.MaxTokens, "max-tokens", 0, "pause before a round once this many tokens are spent")
	f.StringVar(&o.RunDir, "run-dir", "", "keep the run in this empty `directory`")
	f.Uint64Var(&o.Seed, "seed", 0, "seed for pseudonyms and orderings (random by default)")
	f.BoolVar(&o.Memory, "memory", false, "give every seat the project's memory")
	f.IntVar(&o.Budget, "memory-budget", 4000, "most tokens of memory that a seat is given")
	f.StringVar(&o.Check, "check", "", "edit mode: a shell `command` that must pass after the build")
	f.BoolVar(&o.InPlace, "in-place", false, "edit mode: write here, not in a new git worktree")
	f.StringVar(&o.Architect, "architect", "", "collaborate: the `kind` that merges the plans")
	f.IntVar(&o.N, "n", 3, "panel: number of reviewers")
	f.Var(list{&o.Personas}, "personas", "panel: reviewers in place of Purist, Pragmatist and Adversary")
	f.StringVar(&o.Lead, "lead", "", "lead: the `kind` that writes and revises the plan")
	f.StringVar(&o.Plan, "plan", "", "lead: a `file` with your own plan; the run pauses for each revision")
	f.IntVar(&o.Turns, "turns", 1, "lead: rounds of critique and revision")
	f.Var(list{&o.Tracks}, "tracks", "tracks: two to four tracks, in place of a seat's split")
	f.Var(list{&o.Roles}, "roles", "consult: up to five roles")
	f.StringVar(&o.Route, "route", "", "consult: default, debate, plan or reflect (from the goal if unset)")
	return o
}

// Given reports whether the command line or a prompt set an option.
func (o *Options) Given(name string) bool { return o.flags.Changed(name) }

// GivenFlags lists the options that are Given.
func (o *Options) GivenFlags() (names []string) {
	o.flags.Visit(func(f *pflag.Flag) { names = append(names, f.Name) })
	return names
}

// IsSet reports whether anything but its default set an option.
func (o *Options) IsSet(name string) bool { return o.Given(name) || o.fromFile[name] }

// Set sets an option as a flag would.
func (o *Options) Set(name, value string) error { return o.flags.Set(name, value) }

// Default sets an option that the user left alone.
func Default[T any](o *Options, name string, option *T, value T) {
	if !o.IsSet(name) {
		*option = value
	}
}

// Inherit takes, where the command line is silent, the settings and seats of an earlier run.
func (o *Options) Inherit(s record.Settings, agents []string, seats int) {
	earlier := Bind(pflag.NewFlagSet("", pflag.ContinueOnError))
	earlier.Settings, earlier.Agents, earlier.N = s, agents, seats
	for _, name := range append([]string{"check", "in-place"}, Keys...) {
		flag, value := o.flags.Lookup(name), earlier.flags.Lookup(name).Value
		if flag.Changed || name == "n" && (s.Personas == nil || o.Given("personas")) {
			continue
		}
		if l, ok := flag.Value.(list); ok {
			*l.items = *value.(list).items
		} else {
			_ = flag.Value.Set(value.String()) // it came from a flag of the same type
		}
		o.fromFile[name] = true
	}
}

// Validate tidies the options, and fails on one that is out of range.
func (o *Options) Validate() error {
	for _, name := range slices.Sorted(maps.Keys(Values)) {
		flag := o.flags.Lookup(name)
		value := strings.ToLower(strings.TrimSpace(flag.Value.String()))
		if !slices.Contains(Values[name], value) && value != flag.DefValue {
			return fmt.Errorf("%s is %q, not one of %s", name, value, strings.Join(Values[name], ", "))
		}
		_ = flag.Value.Set(value) // any string will do
	}
	for _, c := range []struct {
		name            string
		value, from, to int
	}{
		{"rounds", o.Rounds, 0, record.MaxRounds}, {"turns", o.Turns, 1, record.MaxRounds}, {"n", o.N, 1, 8},
		{"words", o.Words, 1, 20000}, {"max-tokens", o.MaxTokens, 0, 1 << 40}, {"memory-budget", o.Budget, 1, 100000},
	} {
		if c.value < c.from || c.value > c.to {
			return fmt.Errorf("%s is %d, not %d to %d", c.name, c.value, c.from, c.to)
		}
	}
	if o.Timeout <= 0 {
		return fmt.Errorf("timeout is %s, not a time such as 10m", o.Timeout)
	}
	style, err := styles.Parse(strings.ToLower(strings.TrimSpace(o.Style)))
	o.Style = string(style)
	return err
}

// Split cuts a list as people type it: at semicolons or line breaks if it has any, else at commas.
func Split(text string) []string {
	separators := ",，、"
	if strings.ContainsAny(strings.TrimSpace(text), ";；\n") {
		separators = ";；\n"
	}
	var items []string
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

type list struct{ items *[]string }

func (l list) Type() string   { return "list" }
func (l list) String() string { return strings.Join(*l.items, ",") }

func (l list) Set(text string) error {
	*l.items = Split(text)
	return nil
}
