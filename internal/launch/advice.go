package launch

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"council/internal/config"
	"council/internal/inert"
	"council/internal/lazy"
	"council/internal/pattern"
	"council/internal/record"
	"council/internal/snapshot"
)

// A Question is about one option. The first of its two to four options is the recommended one.
type Question struct {
	Flag    string   `json:"flag"`
	Title   string   `json:"title"`
	Batch   string   `json:"batch"` // Core or Detail
	Reason  string   `json:"reason"`
	Options []Option `json:"options"`
	Others  []Option `json:"others,omitempty"` // less likely values, past the four
}

// The batches.
const (
	Core   = "core"
	Detail = "detail"
)

// An Option is one value for a flag.
type Option struct {
	Label    string `json:"label"`
	Value    string `json:"value"`
	TradeOff string `json:"trade_off"`
	Own      bool   `json:"own,omitempty"` // the user writes the value
}

func option(value, tradeOff string) Option {
	return Option{Label: value, Value: value, TradeOff: tradeOff}
}

// recommend moves the option with a value to the front.
func (q Question) recommend(value, reason string) Question {
	i := slices.IndexFunc(q.Options, func(o Option) bool { return o.Value == value })
	q.Options = slices.Concat(q.Options[i:i+1], q.Options[:i], q.Options[i+1:])
	shown := min(len(q.Options), 4)
	q.Options, q.Others, q.Reason = q.Options[:shown], q.Options[shown:], reason
	return q
}

var (
	yesNo    = lazy.Regexp(`(?i)^\W*(is|are|should|does|do|can|will|would|was|has|true or false|claim)\b`)
	openWord = lazy.Regexp(`(?i)\b(which|what|how|why|or)\b|^\W*(can|will|would) you\b`)
	verdict  = lazy.Regexp(`(?i)^[^?\n]*\b(is|are) (\w+ )?(better|worse|faster|slower|safer|cheaper|overrated|harmful|obsolete|` +
		`a mistake)\b[^?\n]*$`)
	asksEdit = lazy.Regexp(`(?i)^\W*((please|(can|could|will|would) you) )*(add|fix|implement|refactor|rename|rewrite|remove|` +
		`delete|change|update|upgrade|port|edit|convert)\b`)
	asksReview = lazy.Regexp(`(?i)^\W*(please )?(review|audit|critique)\b`)
	codebase   = lazy.Regexp(`(?i)\b(this|our|my|the) (code ?base|repo|repository)\b`)
	someCode   = lazy.Regexp(`(?i)\b(this|our|my) (project|code|module|package|branch)\b`)
)

var defaults = config.Defaults()

type adviser struct {
	*config.Options
	task      string
	installed []string // those of different makers first
	unasked   bool     // the advice is taken without being shown to the user
	brought   bool     // it is unasked, and the task comes with material that its words may be about
}

// Questions lists, in the order to ask them, the options that nothing has set and
// that apply to the pattern; while that is unset, to the recommended one.
func Questions(o *config.Options, task string, installed []string) []Question {
	a := adviser{Options: o, task: opening(task), installed: byMaker(o.Kinds, installed)}
	first := a.pattern()
	name := first.Options[0].Value
	if o.IsSet("pattern") {
		name = o.Pattern
	}
	p, _ := pattern.Find(name) // launch reports one that is unknown
	if webFor(o, p.Reviews) == "off" {
		a.installed = slices.DeleteFunc(slices.Clone(installed), func(name string) bool { return keepsWeb(o, name) })
		a.installed = byMaker(o.Kinds, a.installed)
	}
	questions := []Question{}
	all := []Question{first, a.agents(p), a.architect(), a.mode(p), a.rounds(p), a.context(p), style, a.web(p), criteria}
	if p.Reviews { // it has its own context and style, and nothing is voted on
		all = []Question{first, a.agents(p), a.web(p)}
	}
	for _, q := range all {
		if len(q.Options) > 1 && !o.IsSet(q.Flag) && p.Takes(q.Flag) {
			questions = append(questions, q)
		}
	}
	return questions
}

// takeContext sets the context to the recommended one, unless it is set. Of the questions' recommendations only this one
// differs from the default without changing what sort of run it is, or what the run may do.
func takeContext(o *config.Options, task string, piped bool) {
	p, err := pattern.Find(o.Pattern)
	if err != nil || p.Reviews || !p.Takes("context") || o.IsSet("context") {
		return
	}
	words, hasCode := ownWords(task)
	a := adviser{Options: o, task: opening(words), unasked: true, brought: hasCode || piped || len(o.Artifacts) > 0}
	config.Default(o, "context", &o.Context, a.context(p).Options[0].Value)
}

func (a adviser) pattern() Question {
	q := Question{Flag: "pattern", Title: "Pattern", Batch: Core}
	for _, p := range pattern.All() {
		if p.Misfit(a.Options) == "" {
			q.Options = append(q.Options, option(p.Name, p.When))
		}
	}
	if len(q.Options) == 0 { // launch says which flags clash
		return Question{Options: []Option{{Value: a.Pattern}}}
	}
	claim := (yesNo().MatchString(a.task) || verdict().MatchString(a.task)) && !openWord().MatchString(a.task)
	for _, guess := range []struct {
		holds        bool
		name, reason string
	}{
		{fitsReview(a.Options, a.task), "review", "you ask for a review of a change"},
		{asksReview().MatchString(a.task), "panel", "you ask for a review"},
		{claim, "debate", "the task is a claim that is true or false"},
		{true, defaults.Pattern, "the task calls for one answer"},
	} {
		if guess.holds && slices.ContainsFunc(q.Options, func(o Option) bool { return o.Value == guess.name }) {
			return q.recommend(guess.name, guess.reason)
		}
	}
	return q.recommend(q.Options[0].Value, "it fits the flags that you gave")
}

func (a adviser) agents(p pattern.Pattern) Question {
	q := Question{Flag: "agents", Title: "Researchers", Batch: Core, Reason: "models from different makers make different mistakes"}
	add := func(kinds []string, tradeOff string) {
		o := option(strings.Join(kinds, ","), tradeOff)
		if !slices.ContainsFunc(q.Options, func(had Option) bool { return had.Value == o.Value }) {
			q.Options = append(q.Options, o)
		}
	}
	ofTwo := "a tie needs a debate"
	if p.Reviews {
		ofTwo = "too few to refute a finding"
	}
	switch n := len(a.installed); {
	case n == 0 || p.Everyone:
		return q
	case n == 1:
		q.Reason = "it is the only one installed that suits this run"
		add(slices.Repeat(a.installed, 2), "two sessions; they tend to agree")
		add(slices.Repeat(a.installed, 3), "a third session, at half as much again")
	case n == 2:
		add(a.installed, "all you have; "+ofTwo)
		add(append(slices.Clone(a.installed), a.installed[0]), "survives a failure; leans one way")
	default:
		add(a.installed[:3], "a majority; survives one failure")
		add(a.installed[:2], "cheapest; "+ofTwo)
		add(a.installed[:min(n, 5)], "widest view; highest cost")
	}
	if p.Reviews && len(a.installed) < reviewSeats {
		q = q.recommend(q.Options[1].Value, "a review takes three seats")
	} else if same, _ := alike(a.Kinds, config.Split(q.Options[0].Value)); same != "" && len(a.installed) > 1 {
		q.Reason = "nothing from another maker is installed"
	}
	q.Options = append(q.Options, Option{Label: "choose my own", TradeOff: "as kind or kind:model, with commas", Own: true})
	return q
}

func (a adviser) architect() Question {
	q := Question{Flag: "architect", Title: "Architect: which is your strongest?", Batch: Core}
	q.Reason = "it is the first of your researchers"
	agents := a.installed
	if a.IsSet("agents") {
		agents = a.Agents
	}
	for i, agent := range agents {
		if slices.Index(agents, agent) == i && len(q.Options) < 4 {
			q.Options = append(q.Options, option(agent, "merges the plans into the task list"))
		}
	}
	return q
}

func (a adviser) asksForChange() bool {
	return asksEdit().MatchString(a.task) || a.InPlace
}

func (a adviser) mode(p pattern.Pattern) Question {
	if p.Writes {
		return Question{}
	}
	q := Question{Flag: "mode", Title: "Permissions", Batch: Core, Options: []Option{
		option(record.ReadOnly, "an answer; no file is touched"),
		option(record.Edit, "one writer applies the answer, once you consent"),
	}}
	if a.asksForChange() {
		return q.recommend(record.Edit, "the task asks to change files")
	}
	return q.recommend(record.ReadOnly, "the task asks for no change to files")
}

func (a adviser) rounds(p pattern.Pattern) Question {
	q := Question{Flag: "rounds", Title: "Most debate rounds", Batch: Core, Reason: "it leaves room to move, and is this pattern's default"}
	counts := append([]int{defaults.Rounds}, slices.DeleteFunc([]int{1, 0, 5}, func(n int) bool { return n == defaults.Rounds })...)
	if p.Rounds != nil {
		counts = p.Rounds
	}
	for _, n := range counts {
		tradeOff := fmt.Sprintf("up to %d more calls for each researcher", n)
		switch n {
		case 0:
			tradeOff = "cheapest; nobody answers anybody"
		case 1:
			tradeOff = "one exchange; may end without agreement"
		}
		q.Options = append(q.Options, option(strconv.Itoa(n), tradeOff))
	}
	return q
}

func (a adviser) context(p pattern.Pattern) Question {
	q := Question{Flag: "context", Title: "Context", Batch: Detail, Options: []Option{
		option(record.Neutral, "none of your files or instructions"),
		option(record.Repo, "they read a snapshot of this project"),
		option(record.Live, "this directory itself, ignored files too"),
	}}
	switch {
	case a.Mode == record.Edit || p.Writes || p.Everyone:
		return q.recommend(record.Repo, "the researchers need to see the project")
	case !snapshot.IsProject(a.Dir):
		return q.recommend(record.Neutral, "this directory is no project")
	case a.InPlace || a.asksForChange() && !a.unasked: // a verb alone does not show that the task is about the project
		return q.recommend(record.Repo, "the task asks to change files")
	case codebase().MatchString(a.task), someCode().MatchString(a.task) && !a.brought:
		return q.recommend(record.Repo, "the task mentions this codebase")
	}
	if name := namedInProject(a.Options, a.task, a.brought); name != "" {
		return q.recommend(record.Repo, "the task names "+inert.Clip(name, 60)+", which this project has")
	}
	return q.recommend(record.Neutral, "the task does not mention this codebase")
}

func (a adviser) web(p pattern.Pattern) Question {
	q := Question{Flag: "web", Title: "Web", Batch: Detail, Options: []Option{
		option("on", "they search and fetch; slower"), option("off", "no search or fetch tools"),
	}}
	if webFor(a.Options, p.Reviews) == "off" {
		return q.recommend("off", "they read private code, and perhaps a stranger's text")
	}
	return q.recommend("on", "they can check current facts")
}

var (
	style = Question{Flag: "style", Title: "Style", Batch: Detail, Options: []Option{
		option("caveman:full", "terse fragments, every fact kept"), option("caveman:lite", "whole sentences, no filler"),
		option("caveman:ultra", "fewest tokens; hardest to read"), option("plain", "easiest to read; voices show"),
	}}.recommend(defaults.Style, "it saves tokens and blurs each model's voice")
	criteria = Question{Flag: "criteria", Title: "Criteria", Batch: Detail, Options: []Option{
		{Label: "the task itself", TradeOff: "voters judge by what you asked"},
		{Label: "simplest", Value: "Prefer the simplest option that meets the need.", TradeOff: "less to run; may cap growth"},
		{Label: "safest", Value: "Prefer the option with the least risk and the easiest rollback.",
			TradeOff: "easy to undo; may be slower"},
		{Label: "write my own", TradeOff: "passed on word for word", Own: true},
	}}.recommend("", "it adds nothing that you did not ask for")
)
