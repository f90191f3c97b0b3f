package config

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"council/fusion"
	"council/internal/record"
	"council/styles"
)

// DefaultAgents sit unless the user names others.
var DefaultAgents = []string{"claude", "codex", "agy"}

// DefaultPersonas make up a panel unless the user names others.
var DefaultPersonas = []string{"Purist", "Pragmatist", "Adversary"}

// Defaults are the options that nothing has set. A pattern may have its own: see Default.
func Defaults() Options {
	return Options{
		Settings: record.Settings{
			Pattern: "council", Mode: record.ReadOnly, Rounds: 3, Context: record.Neutral, Web: "on", Experiments: "on",
			Style: string(styles.Full), MergeStyle: "caveman", Words: 1200, Align: "clerk",
			Timeout: 580 * time.Second, Wait: record.DefaultWait, Budget: 4000, FailOn: "high", Turns: 1,
		},
		Agents: slices.Clone(DefaultAgents), N: len(DefaultPersonas),
	}
}

// Values are the words that some options take.
var Values = map[string][]string{
	"mode": {record.ReadOnly, record.Edit}, "context": {record.Neutral, record.Repo, record.Live}, "web": {"on", "off"},
	"merge-style": {"caveman", "plain"}, "align": {"clerk", "lexical"}, "route": {"default", "debate", "plan", "reflect"},
	"fail-on": record.Severities, "experiments": {"on", "off"},
}

// An option is one row of the table.
type option struct {
	name  string
	field any // a pointer into one Options
	usage string
}

// A repeated option gains an item each time that it is set. Any other list is replaced.
type repeated []string

// table lists the options in the order of the help.
func (o *Options) table() []option {
	return []option{
		{"pattern", &o.Pattern, "`name` of the way in which the researchers work together"},
		{"agents", &o.Agents, "who sits: kinds, each as kind or kind:model"},
		{"author", &o.Author, "the `kind` that writes the answer, if not the first of --agents"},
		{"backup", &o.Backup, "the `kind` that replaces a seat that fails, without asking"},
		{"mode", &o.Mode, "read-only, or edit to apply the agreed answer"},
		{"rounds", &o.Rounds, "most debate rounds after the first vote"},
		{"context", &o.Context, "neutral (an empty directory), repo (a snapshot of this project) or live (this directory itself)"},
		{"criteria", &o.Criteria, "what voters judge against, if not the task itself"},
		{"artifact", (*repeated)(&o.Artifacts), "`path` of a file, image or directory that every seat sees; repeatable"},
		{"diff", &o.Diff, "a git `range` whose diff every seat sees; HEAD is uncommitted work, new files included"},
		{"staged", &o.Staged, "every seat sees the diff of what is staged"},
		{"pr", &o.PR, "every seat sees this pull request, by `number` or address; needs gh, and checks nothing out"},
		{"path", (*repeated)(&o.Paths), "keep the diff to this `path` or git pathspec; repeatable"},
		{"web", &o.Web, "on, or off to remove search and fetch tools; off for a review or a pull request"},
		{"experiments", &o.Experiments, "on, or off to run none of the researchers' scripts in the sandbox; off for a pull request"},
		{"style", &o.Style, "of what only researchers read: caveman:full, caveman:lite, caveman:ultra or plain"},
		{"merge-style", &o.MergeStyle, "framing of the fused document: caveman or plain"},
		{"output", &o.Output, "also write the report to this `file`"},
		{"sections", &o.Sections, "headings that every plan has beside its answer; for collaborate, in place of " + DefaultSections()},
		{"words", &o.Words, "word cap for a reply; going over is noted"},
		{"align", &o.Align, "clerk, or lexical, which costs no turn"},
		{"headless", &o.Headless, "run seats as subprocesses; needs no Herdr"},
		{"timeout", &o.Timeout, "time allowed for each turn"},
		{"wait", &o.Wait, "longest that a turn waits for rate limits to pass"},
		{"max-tokens", &o.MaxTokens, "pause before a round once this many tokens are spent"},
		{"run-dir", &o.RunDir, "keep the run in this empty `directory`"},
		{"topic", &o.Topic, "a `word` that names the run and themes its pseudonyms (from the task if unset)"},
		{"seed", &o.Seed, "seed for pseudonyms and orderings (random by default)"},
		{"memory", &o.Memory, "give every seat the project's memory"},
		{"memory-budget", &o.Budget, "most tokens of memory that a seat is given"},
		{"check", &o.Check, "a shell `command`: a question gets its output, and a build must make it pass"},
		{"in-place", &o.InPlace, "edit mode: write here, not in a new git worktree"},
		{"fail-on", &o.FailOn, "review: the least `severity` that fails it: critical, high, medium or low"},
		{"quick", &o.Quick, "review: one look, and a check only of what would fail the change"},
		{"architect", &o.Architect, "collaborate: the `kind` that merges the plans"},
		{"n", &o.N, "panel: number of reviewers"},
		{"personas", &o.Personas, "panel: reviewers in place of " + inWords(DefaultPersonas)},
		{"lead", &o.Lead, "lead: the `kind` that writes and revises the plan"},
		{"plan", &o.Plan, "lead: a `file` with your own plan; the run pauses for each revision"},
		{"turns", &o.Turns, "lead: rounds of critique and revision"},
		{"tracks", &o.Tracks, "tracks: two to four tracks, in place of a seat's split"},
		{"roles", &o.Roles, "consult: up to five roles"},
		{"route", &o.Route, "consult: default, debate, plan or reflect (from the goal if unset)"},
	}
}

// DefaultSections names a plan's usual middle headings, for a help text.
func DefaultSections() string {
	all := fusion.Headings(nil)
	return inWords(all[2 : len(all)-2]) // every plan has the first two and the last two
}

func inWords(items []string) string {
	last := len(items) - 1
	return strings.Join(items[:last], ", ") + " and " + items[last]
}

// option finds a row by name. Its field is nil if there is none.
func (o *Options) option(name string) option {
	for _, row := range o.table() {
		if row.name == name {
			return row
		}
	}
	return option{name: name}
}

// parse sets the field from text as it is typed after the flag, and leaves it alone on an error.
func (row option) parse(text string) error {
	switch field := row.field.(type) {
	case *string:
		*field = text
	case *[]string:
		*field = Split(text)
	case *repeated:
		*field = append(slices.Clip(*field), text)
	case *bool:
		return assign(field, text, strconv.ParseBool)
	case *time.Duration:
		return assign(field, text, time.ParseDuration)
	case *uint64:
		return assign(field, text, func(s string) (uint64, error) { return strconv.ParseUint(s, 0, 64) })
	case *int:
		return assign(field, text, func(s string) (int, error) {
			n, err := strconv.ParseInt(s, 0, 0)
			return int(n), err
		})
	default:
		return fmt.Errorf("unknown option %q", row.name)
	}
	return nil
}

func assign[T any](field *T, text string, parse func(string) (T, error)) error {
	value, err := parse(text)
	if err == nil {
		*field = value
	}
	return err
}

// String writes the field as it would be typed.
func (row option) String() string {
	switch field := row.field.(type) {
	case *[]string:
		return strings.Join(*field, ",")
	case *repeated:
		return strings.Join(*field, ",")
	}
	return fmt.Sprint(row.value())
}

func (row option) value() reflect.Value { return reflect.ValueOf(row.field).Elem() }

// Type names the kind of value, in the words that the help and shell completion know.
func (row option) Type() string {
	switch row.field.(type) {
	case *[]string:
		return "list"
	case *repeated:
		return "stringArray"
	}
	return strings.ToLower(row.value().Type().Name())
}
