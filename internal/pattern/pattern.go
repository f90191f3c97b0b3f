// Package pattern is the table of the ways in which researchers can work together:
// for each, its options, its seating and its protocol.
package pattern

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"council/internal/config"
	"council/internal/hint"
	"council/internal/protocol"
	"council/internal/record"
)

// A Pattern is one entry of the table that feeds the flags, prompts, dry run and demo.
type Pattern struct {
	Name string
	When string // to use it
	// Flags are the options that only some patterns take.
	Flags []string
	// Everyone means that, unless the user names agents, every installed CLI sits.
	Everyone bool
	// Writes means that it is always in edit mode.
	Writes bool
	// Reviews means that it is always about a change, and so needs neither a task nor Herdr.
	Reviews bool
	// Linked means that it goes on from another run, and has a command of its own.
	Linked bool
	// Rounds are the values of --rounds to offer, its default first, if not the usual ones.
	Rounds []int
	// Arrange, if set, fills in the pattern's defaults and returns the seats,
	// the leading one first. Otherwise o.Agents sit, two to five of them.
	Arrange  func(o *config.Options, task string) (Seating, error)
	Protocol protocol.Protocol
}

// Seating is who sits, each as kind or kind:model.
type Seating struct {
	Agents  []string
	Notices []string
}

// Main is how many of All a newcomer needs: to ask, to review and to build.
const Main = 3

// All lists the patterns, the main ones first.
func All() []Pattern {
	return []Pattern{councilPattern, reviewPattern, collaboratePattern, opinionPattern, debatePattern, panelPattern, leadPattern, tracksPattern, consultPattern}
}

// Names lists the patterns' names.
func Names() (names []string) {
	for _, p := range All() {
		names = append(names, p.Name)
	}
	return names
}

// Find returns the pattern with a name.
func Find(name string) (Pattern, error) {
	all := append(All(), fixPattern, explainPattern)
	i := slices.IndexFunc(all, func(p Pattern) bool { return p.Name == strings.ToLower(strings.TrimSpace(name)) })
	if i < 0 {
		return Pattern{}, hint.With(fmt.Errorf("unknown pattern %q", name), "use one of "+strings.Join(Names(), ", "))
	}
	return all[i], nil
}

// ProtocolOf returns the protocol that a run was started under, if that is still today's.
func ProtocolOf(run record.Start) (_ protocol.Protocol, current bool) {
	p, err := Find(run.Settings.Pattern)
	return p.Protocol, err == nil && p.Protocol.ID == run.Protocol
}

// IsNewer reports whether a run was started by a later council, with a pattern or a protocol that this one does not know of.
func IsNewer(run record.Start) bool {
	number := func(id string) int {
		n, _ := strconv.Atoi(path.Base(id)) // every id ends in one
		return n
	}
	p, err := Find(run.Settings.Pattern)
	return err != nil || number(run.Protocol) > number(p.Protocol.ID)
}

// IsEarlier reports whether a run names a protocol that its pattern had before today's.
func IsEarlier(run record.Start) bool {
	_, current := ProtocolOf(run)
	name, number, _ := strings.Cut(run.Protocol, "/")
	_, err := strconv.Atoi(number)
	return !current && !IsNewer(run) && err == nil && (name == run.Settings.Pattern || run.Protocol == "rows/2")
}

// Takes reports whether an option means something to the pattern.
func (p Pattern) Takes(flag string) bool {
	return slices.Contains(p.Flags, flag) || !slices.ContainsFunc(All(), func(q Pattern) bool { return slices.Contains(q.Flags, flag) })
}

// Misfit returns a flag that the user gave and the pattern does not take, or "".
func (p Pattern) Misfit(o *config.Options) string {
	for _, flag := range o.GivenFlags() {
		if flag == "check" && !p.Reviews && o.Mode != record.Edit { // any question can be about a command's output
			continue
		}
		if !p.Takes(flag) && (flag != "mode" || o.Mode == record.Edit) {
			return flag
		}
	}
	return ""
}

// Seat checks the options against the pattern and returns its seats.
func (p Pattern) Seat(o *config.Options, task string) (Seating, error) {
	if flag := p.Misfit(o); flag != "" {
		other := All()[slices.IndexFunc(All(), func(q Pattern) bool { return q.Takes(flag) })]
		return Seating{}, hint.With(fmt.Errorf("--%s does not apply to the %s pattern", flag, p.Name), "leave it out, or use --pattern "+other.Name)
	}
	overruled := p.Writes && o.Given("mode") && o.Mode != record.Edit
	if o.Pattern = p.Name; p.Writes {
		o.Mode = record.Edit
	} else if !p.Takes("mode") {
		o.Mode = record.ReadOnly
	}
	if o.Mode == record.Edit {
		config.Default(o, "context", &o.Context, record.Repo)
	}
	if p.Rounds != nil {
		config.Default(o, "rounds", &o.Rounds, p.Rounds[0])
	}
	if p.Arrange == nil {
		return asGiven(o)
	}
	seating, err := p.Arrange(o, task)
	if overruled {
		seating.Notices = append(seating.Notices, "The "+p.Name+" pattern always changes files, so --mode read-only does not hold. It asks before it writes.")
	}
	return seating, err
}

func asGiven(o *config.Options) (Seating, error) {
	if n := len(o.Agents); n < 2 || n > 5 {
		return Seating{}, hint.With(fmt.Errorf("the %s pattern seats two to five researchers, not %d", o.Pattern, n), "name them as in --agents claude,codex; a kind may sit twice")
	}
	return Seating{Agents: o.Agents}, nil
}

// inTurn fills n seats from agents, going round as often as needed.
func inTurn(agents []string, n int) (Seating, error) {
	if len(agents) == 0 {
		return Seating{}, fmt.Errorf("--agents names nobody for the %d seats", n)
	}
	return Seating{Agents: slices.Repeat(agents, n)[:n]}, nil
}
