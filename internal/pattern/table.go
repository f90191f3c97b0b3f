package pattern

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"council/internal/config"
	"council/internal/pattern/collaborate"
	"council/internal/pattern/consult"
	"council/internal/pattern/council"
	"council/internal/pattern/debate"
	"council/internal/pattern/explain"
	"council/internal/pattern/fix"
	"council/internal/pattern/lead"
	"council/internal/pattern/opinion"
	"council/internal/pattern/panel"
	"council/internal/pattern/review"
	"council/internal/pattern/tracks"
	"council/internal/record"
	"council/styles"
)

var councilPattern = Pattern{
	Name:  "council",
	When:  "one agreed answer, with every dissent",
	Flags: []string{"rounds", "mode", "sections", "align", "merge-style", "author", "experiments", "check", "in-place"},
	Arrange: func(o *config.Options, _ string) (Seating, error) {
		if o.Mode != record.Edit && o.Given("in-place") {
			return Seating{}, errors.New("--in-place needs --mode edit")
		}
		return asGiven(o)
	},
	Protocol: council.Protocol,
}

var reviewPattern = Pattern{
	Name:    "review",
	When:    "a change's defects, each checked",
	Flags:   []string{"fail-on", "quick", "align", "experiments"},
	Reviews: true,
	Arrange: func(o *config.Options, _ string) (Seating, error) {
		if o.Given("context") && o.Context != record.Repo {
			return Seating{}, errors.New("reviewers always read a snapshot of the reviewed tree, so leave --context out")
		}
		o.Context = record.Repo
		return asGiven(o)
	},
	Protocol: review.Protocol,
}

var fixPattern = Pattern{
	Name: "fix", Linked: true, Writes: true, Protocol: fix.Protocol,
	Flags: []string{"rounds", "fail-on", "experiments", "check", "in-place"},
	Arrange: func(o *config.Options, _ string) (Seating, error) {
		o.Context = record.Neutral // every session is in the worktree
		return asGiven(o)
	},
}

var explainPattern = Pattern{
	Name: "explain", Linked: true, Protocol: explain.Protocol,
	Arrange: func(o *config.Options, _ string) (Seating, error) { return inTurn(o.Agents, 1) },
}

var opinionPattern = Pattern{
	Name:     "opinion",
	When:     "independent answers side by side, with no vote",
	Flags:    []string{"sections", "align", "merge-style", "experiments"},
	Protocol: opinion.Protocol,
	Arrange: func(o *config.Options, _ string) (Seating, error) {
		config.Default(o, "style", &o.Style, string(styles.Plain)) // the user reads the plans
		return asGiven(o)
	},
}

var debatePattern = Pattern{
	Name:     "debate",
	When:     "the cases for and against a claim; nobody judges",
	Flags:    []string{"rounds"},
	Protocol: debate.Protocol,
}

var collaboratePattern = Pattern{
	Name:   "collaborate",
	When:   "build a change: plan, agree, then edit files",
	Flags:  []string{"rounds", "mode", "sections", "architect", "check", "in-place"},
	Writes: true,
	Arrange: func(o *config.Options, _ string) (Seating, error) {
		if o.Architect != "" {
			o.Agents = Leading(o.Agents, o.Architect)
		}
		return asGiven(o)
	},
	Protocol: collaborate.Protocol,
}

// Leading puts agent first, in the place of its kind if that is among agents.
func Leading(agents []string, agent string) []string {
	rest := slices.Clone(agents)
	if i := slices.IndexFunc(rest, func(a string) bool {
		return a == agent || strings.HasPrefix(a, agent+":") || strings.HasPrefix(agent, a+":")
	}); i >= 0 {
		if strings.Contains(rest[i], ":") {
			agent = rest[i]
		}
		rest = slices.Delete(rest, i, i+1)
	}
	return append([]string{agent}, rest...)
}

var panelPattern = Pattern{
	Name:  "panel",
	When:  "an adversarial review; one block blocks",
	Flags: []string{"n", "personas"},
	Arrange: func(o *config.Options, _ string) (Seating, error) {
		if len(o.Personas) == 0 {
			o.Personas = config.DefaultPersonas
		}
		config.Default(o, "n", &o.N, len(o.Personas))
		if o.N > 8 || o.N < len(o.Personas) && o.IsSet("personas") {
			return Seating{}, fmt.Errorf("%d personas do not fit a panel of %d; the most is 8", len(o.Personas), min(o.N, 8))
		}
		seating, err := inTurn(o.Agents, o.N)
		if o.N < len(o.Personas) {
			seating.Notices = []string{"This panel has no seat for the " + strings.Join(o.Personas[o.N:], " or the ") + "."}
		}
		return seating, err
	},
	Protocol: panel.Protocol,
}

var leadPattern = Pattern{
	Name:     "lead",
	When:     "one author's plan, critiqued and revised",
	Flags:    []string{"lead", "plan", "turns"},
	Everyone: true,
	Arrange: func(o *config.Options, _ string) (Seating, error) {
		config.Default(o, "context", &o.Context, record.Repo)
		config.Default(o, "timeout", &o.Timeout, 300*time.Second)
		switch {
		case o.Plan != "" && o.Given("lead"):
			return Seating{}, errors.New("--plan makes you the lead, so it does not go with --lead")
		case o.Plan == "" && o.Lead != "" && o.IsSet("agents"):
			o.Agents = append([]string{o.Lead}, o.Agents...)
		case o.Plan == "" && o.Lead != "":
			o.Agents = Leading(o.Agents, o.Lead)
		case o.Plan == "" && len(o.Agents) == 0:
			return Seating{}, errors.New("there is no lead: name one with --lead, or give your own --plan")
		}
		var notices []string
		if o.Plan == "" {
			o.Agents, notices = otherKinds(o.Agents)
		}
		if len(o.Agents) > 8 {
			return Seating{}, fmt.Errorf("the lead pattern seats at most eight, not %d", len(o.Agents))
		}
		return Seating{Agents: o.Agents, Notices: notices}, nil
	},
	Protocol: lead.Protocol,
}

// otherKinds leaves out the members of the lead's own kind, unless there are no others. The lead is the first of agents.
func otherKinds(agents []string) (seated, notices []string) {
	kind, _, _ := strings.Cut(agents[0], ":")
	others := slices.DeleteFunc(slices.Clone(agents), func(a string) bool { return strings.HasPrefix(a+":", kind+":") })
	if len(others) == 0 || len(others) == len(agents)-1 {
		return agents, nil
	}
	return append(agents[:1:1], others...), []string{"The lead's own kind is not asked to critique its plan, since another kind can."}
}

var tracksPattern = Pattern{
	Name:   "tracks",
	When:   "a broad topic, in parts that pairs debate",
	Flags:  []string{"tracks", "rounds"},
	Rounds: []int{5, 3, 2},
	Arrange: func(o *config.Options, _ string) (Seating, error) {
		if o.Given("rounds") && (o.Rounds < 2 || o.Rounds > 5) {
			return Seating{}, fmt.Errorf("a track has two to five rounds, not %d", o.Rounds)
		}
		o.Rounds = min(max(o.Rounds, 2), 5)
		if n := len(o.Tracks); n == 1 || n > tracks.Most {
			return Seating{}, fmt.Errorf("--tracks takes two to four tracks, not %d", n)
		}
		// Neighbours share a track, so give each kind's first agent a turn before its second.
		var firsts []string
		for _, a := range o.Agents {
			kind, _, _ := strings.Cut(a, ":")
			if !slices.ContainsFunc(firsts, func(f string) bool { return strings.HasPrefix(f+":", kind+":") }) {
				firsts = append(firsts, a)
			}
		}
		if len(firsts) < 2 {
			firsts = o.Agents
		}
		return inTurn(firsts, 2*cmp.Or(len(o.Tracks), tracks.Most))
	},
	Protocol: tracks.Protocol,
}

var consultPattern = Pattern{
	Name:     "consult",
	When:     "advice from roles that recall past decisions",
	Flags:    []string{"roles", "route"},
	Arrange:  arrangeConsult,
	Protocol: consult.Protocol,
}
