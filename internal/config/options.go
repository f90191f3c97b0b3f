// Package config turns flags, the config file and defaults into a run's options.
// A key of the file is a flag's name, so each setting is defined once.
package config

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"council/internal/agent"
	"council/internal/record"
	"council/internal/textfile"
	"council/styles"
)

// Options are everything that a launch is told. Start from Defaults, and Set what the user gives.
type Options struct {
	record.Settings
	Agents    []string
	Artifacts []string
	Diff      string
	Staged    bool
	PR        string
	Paths     []string
	Output    string
	RunDir    string
	Topic     string
	Seed      uint64
	Author    string
	Backup    string
	Architect string
	Lead      string
	Plan      string
	N         int
	Kinds     map[string]agent.Kind

	// File is the config that Load was told to read, if not the usual one. It is absolute.
	File string
	// Branch labels a Diff that is given by commit ids. No flag sets it.
	Branch string
	// Dir is the directory that the run is about, where relative paths start. It is absolute.
	Dir string
	// Stdin is what the path "-" reads, if anything.
	Stdin io.Reader

	// Both are appended to only when clipped, so that a copy of Options is independent.
	given, fromFile []string
}

// Files is where the paths among the options lead.
func (o *Options) Files() textfile.Source { return textfile.Source{Dir: o.Dir, Stdin: o.Stdin} }

// Given reports whether an option was Set: on the command line, at a prompt or by a caller.
func (o *Options) Given(name string) bool { return slices.Contains(o.given, name) }

// GivenFlags lists the options that are Given, in the order in which they were.
func (o *Options) GivenFlags() []string { return slices.Clone(o.given) }

// IsSet reports whether anything but its default set an option.
func (o *Options) IsSet(name string) bool { return o.Given(name) || slices.Contains(o.fromFile, name) }

// Set gives an option a value, written as after its flag. The config file and a pattern's defaults then leave it alone.
func (o *Options) Set(name, value string) error {
	if err := o.give(o.option(name), value); err != nil {
		return fmt.Errorf("cannot set %s to %q: %w", name, value, err)
	}
	return nil
}

func (o *Options) give(row option, text string) error {
	err := row.parse(text)
	if err == nil && !o.Given(row.name) {
		o.given = append(slices.Clip(o.given), row.name)
	}
	return err
}

// Default sets an option that the user left alone.
func Default[T any](o *Options, name string, option *T, value T) {
	if !o.IsSet(name) {
		*option = value
	}
}

// Inherit takes, where nothing was Given, the settings and seats of an earlier run.
func (o *Options) Inherit(s record.Settings, agents []string, seats int) {
	earlier := Defaults()
	s.FailOn = cmp.Or(s.FailOn, earlier.FailOn) // a run in format 1 has none
	// The config's off holds, whatever the earlier run had.
	if s.Experiments == "" || o.Experiments == "off" {
		s.Experiments = o.Experiments
	}
	earlier.Settings, earlier.Agents, earlier.N = s, agents, seats
	for _, name := range append([]string{"check", "in-place"}, Keys...) {
		if o.Given(name) || name == "backup" || name == "n" && (s.Personas == nil || o.Given("personas")) {
			continue
		}
		o.option(name).value().Set(earlier.option(name).value())
		o.fromFile = append(slices.Clip(o.fromFile), name)
	}
}

// Validate tidies the options, and fails on one that is out of range.
func (o *Options) Validate() error {
	defaults := Defaults()
	for _, name := range slices.Sorted(maps.Keys(Values)) {
		row := o.option(name)
		value := strings.ToLower(strings.TrimSpace(row.String()))
		if !slices.Contains(Values[name], value) && value != defaults.option(name).String() {
			return fmt.Errorf("%s is %q, not one of %s", name, value, strings.Join(Values[name], ", "))
		}
		_ = row.parse(value) // any string will do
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
	if o.Wait < 0 {
		return fmt.Errorf("wait is %s, not 0 or a time such as 10m", o.Wait)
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
