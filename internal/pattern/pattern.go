// Package pattern holds the ways in which researchers can work together. Each is
// one file of straight-line code on a chamber, with its prompts in a template
// file of the same name.
package pattern

import (
	"embed"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"text/template"

	"council/internal/chamber"
	"council/internal/config"
	"council/internal/hint"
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
	// Rounds are the values of --rounds to offer, its default first, if not the usual ones.
	Rounds []int
	// Arrange, if set, fills in the pattern's defaults and returns the seats,
	// the leading one first. Otherwise o.Agents sit, two to five of them.
	Arrange func(o *config.Options, task string) (Seating, error)
	// Turns is the most turns that it takes with n seats, retries aside.
	Turns func(s record.Settings, n int) int
	Run   func(*chamber.Chamber) record.Outcome
}

// Seating is who sits, each as kind or kind:model.
type Seating struct {
	Agents  []string
	Notices []string
}

// All lists the patterns.
func All() []Pattern {
	return []Pattern{councilPattern, opinionPattern, debatePattern, collaboratePattern, panelPattern, leadPattern, tracksPattern, consultPattern}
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
	i := slices.Index(Names(), strings.ToLower(strings.TrimSpace(name)))
	if i < 0 {
		return Pattern{}, hint.With(fmt.Errorf("unknown pattern %q", name), "use one of "+strings.Join(Names(), ", "))
	}
	return All()[i], nil
}

// Takes reports whether an option means something to the pattern.
func (p Pattern) Takes(flag string) bool {
	return slices.Contains(p.Flags, flag) || !slices.ContainsFunc(All(), func(q Pattern) bool { return slices.Contains(q.Flags, flag) })
}

// Misfit returns a flag that the user gave and the pattern does not take, or "".
func (p Pattern) Misfit(o *config.Options) string {
	for _, flag := range o.GivenFlags() {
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
	if p.Arrange != nil {
		return p.Arrange(o, task)
	}
	return asGiven(o)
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

//go:embed *.tmpl
var templateFiles embed.FS

var templates = sync.OnceValue(func() *template.Template {
	funcs := template.FuncMap{"material": chamber.Material, "join": strings.Join}
	return template.Must(template.New("").Option("missingkey=error").Funcs(funcs).ParseFS(templateFiles, "*.tmpl"))
})

type vars map[string]any

// prompt fills a template. Text from researchers or the user goes in through material.
func prompt(c *chamber.Chamber, name string, v vars, known ...chamber.Block) chamber.Prompt {
	var text strings.Builder
	all := vars{"Words": c.Settings.Words}
	maps.Copy(all, v)
	c.Must(templates().ExecuteTemplate(&text, name, all))
	return chamber.Prompt{Text: text.String(), Known: known}
}

// toAll gives every seat the same prompt.
func toAll(p chamber.Prompt) func(*chamber.Seat) chamber.Prompt {
	return func(*chamber.Seat) chamber.Prompt { return p }
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
