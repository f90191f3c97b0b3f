package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"council/internal/agent"
	"council/internal/chamber"
	"council/internal/config"
	"council/internal/hint"
	"council/internal/pattern"
	"council/internal/record"
)

// Installed lists the kinds on PATH whose replies can be read without a screen:
// the default ones first, then the other CLIs, then the user's own commands and models.
func Installed(kinds map[string]agent.Kind) (names []string) {
	var clis, commands []string
	for _, name := range slices.Sorted(maps.Keys(kinds)) {
		if kinds[name].Custom() || kinds[name].Model != "" {
			commands = append(commands, name)
		} else if kinds[name].Sort == agent.AgentCLI {
			clis = append(clis, name)
		}
	}
	for _, name := range slices.Concat(config.DefaultAgents, clis, commands) {
		if _, err := kinds[name].Locate(); err == nil && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// workingCLIs lists the installed CLIs that answer --version.
func (p *Plan) workingCLIs(ctx context.Context, kinds map[string]agent.Kind) (names []string) {
	clis := slices.DeleteFunc(Installed(kinds), func(name string) bool { return kinds[name].Sort != agent.AgentCLI })
	errs := make([]error, len(clis))
	var wg sync.WaitGroup
	for i, name := range clis {
		wg.Go(func() { _, errs[i] = kinds[name].Version(ctx) })
	}
	wg.Wait()
	for i, name := range clis {
		if errs[i] != nil {
			p.warn(fmt.Sprintf("%v, so it is left out.", errs[i]), "An installed CLI did not answer, and was left out.")
		} else {
			names = append(names, name)
		}
	}
	return names
}

// reviewSeats is one seat for each angle of a review. It also takes two others to refute a finding.
const reviewSeats = 3

func (p *Plan) defaultAgents(ctx context.Context, o *config.Options) (names []string, err error) {
	installed := Installed(o.Kinds)
	for _, name := range config.DefaultAgents {
		if slices.Contains(installed, name) {
			names = append(names, name)
		} else {
			p.warn(name+" is not installed, so it is left out.", "")
		}
	}
	if names, err = p.startable(ctx, o, p.leaveOutWeb(o, names)); len(names) == 0 && err != nil {
		return nil, hint.With(fmt.Errorf("none of the default researchers can start: %w", err),
			"mend one, or name others with --agents; council doctor lists what you have")
	}
	switch n := len(names); {
	case n == 0:
		try := "install one, or " + agent.APIHint + ", or see a council without any: council demo"
		if len(installed) > 0 {
			try = "name those you have: --agents " + strings.Join(slices.Repeat(installed, 2)[:max(2, min(len(installed), 3))], ",")
		}
		err := fmt.Errorf("none of the default researchers is installed (%s)", strings.Join(config.DefaultAgents, ", "))
		if slices.ContainsFunc(config.DefaultAgents, func(name string) bool { return slices.Contains(installed, name) }) {
			err = errors.New("no default researcher that is installed can have its web tools switched off")
		}
		return nil, hint.With(err, try)
	case p.Pattern.Reviews && n < reviewSeats:
		p.warn(fmt.Sprintf("A review takes three seats, so %s sits %s.", names[0], map[int]string{1: "three times", 2: "twice"}[n]), "")
		return slices.Repeat(names, reviewSeats)[:reviewSeats], nil
	case n == 1:
		p.warn(names[0]+" is the only default left, so it sits twice.", "")
		return slices.Repeat(names, 2), nil
	}
	return names, nil
}

func (p *Plan) fillSeats(ctx context.Context, o *config.Options, task string) (err error) {
	var unable error
	switch {
	case o.IsSet("agents"):
	case p.Pattern.Everyone:
		o.Agents, unable = p.startable(ctx, o, p.leaveOutWeb(o, p.workingCLIs(ctx, o.Kinds)))
	default:
		if o.Agents, err = p.defaultAgents(ctx, o); err != nil {
			return err
		}
	}
	seating, err := p.Pattern.Seat(o, task)
	if err != nil && len(o.Agents) == 0 && unable != nil {
		return fmt.Errorf("%w; no installed CLI can start: %w", err, unable)
	}
	if err != nil {
		return err
	}
	for _, notice := range seating.Notices {
		p.warn(notice, notice)
	}
	p.Launch.Agents, p.Launch.Author, p.Launch.Config = o.Agents, o.Author, o.File
	var specs []agent.Spec
	names := chamber.Pseudonyms(p.Start.Topic, task, p.Launch.Seed)
	for i, given := range slices.Concat(seating.Agents, p.authors(o)) {
		spec, err := resolve(o.Kinds, given)
		if err != nil {
			return err
		}
		spec.Name = names[i]
		specs = append(specs, spec)
	}
	p.Launch.Seats, p.Launch.Authors = specs[:len(seating.Agents)], specs[len(seating.Agents):]
	if err := p.fillBackup(ctx, o); err != nil {
		return err
	}
	p.warnOfOneMaker(o.Kinds)
	if err := p.checkBuilder(o); err != nil {
		return err
	}
	p.warnOfLimits(o)
	return Check(ctx, p.Launch, !o.Headless)
}

// authors lists who may write the answer, in the order to try them: --author, then each of --agents once.
func (p *Plan) authors(o *config.Options) (authors []string) {
	if !p.Protocol.Authors {
		return nil
	}
	for _, given := range pattern.Leading(o.Agents, cmp.Or(o.Author, o.Agents[0])) {
		if !slices.Contains(authors, given) {
			authors = append(authors, given)
		}
	}
	return authors
}

// Resolves fails on the first of agents that is unknown or not installed.
func Resolves(kinds map[string]agent.Kind, agents []string) error {
	for _, given := range agents {
		if _, err := resolve(kinds, given); err != nil {
			return err
		}
	}
	return nil
}

func resolve(kinds map[string]agent.Kind, given string) (spec agent.Spec, err error) {
	name, model, _ := strings.Cut(given, ":")
	name, spec.Model = strings.TrimSpace(name), strings.TrimSpace(model)
	kind, ok := kinds[name]
	if !ok {
		kind, ok = kinds[strings.ToLower(name)]
	}
	spec.Model = cmp.Or(spec.Model, kind.Model)
	switch {
	case !ok:
		return spec, hint.With(fmt.Errorf("unknown kind %q", name),
			"use one of "+strings.Join(slices.Sorted(maps.Keys(kinds)), ", ")+", or add it to "+config.Path())
	case strings.HasPrefix(spec.Model, "-"):
		return spec, fmt.Errorf("%q is a flag, not a model", spec.Model)
	case spec.Model == "" && kind.Sort == agent.APIModel:
		return spec, hint.With(fmt.Errorf("the kind %s needs a model", name), "name one, as in "+name+":MODEL, or set model in the config")
	case spec.Model != "" && !kind.TakesModel():
		return spec, hint.With(fmt.Errorf("the kind %s cannot be given a model", name), "a custom command takes one where it has {model}")
	}
	spec.Kind, err = kind.Locate()
	return spec, hint.With(err, "install it, or choose others with --agents; council doctor lists what you have")
}

func (p *Plan) enforcement(k agent.Kind, s record.Settings) (level, why string) {
	if s.Context != record.Live {
		return k.Enforcement(k.Transport(!s.Headless), "")
	}
	return k.Enforcement(k.Transport(!s.Headless), p.Launch.Cwd)
}

func (p *Plan) warnOfLimits(o *config.Options) {
	seen := map[string]bool{}
	for _, s := range p.Launch.Everyone() {
		k := s.Kind
		if seen[k.Name] {
			continue
		}
		seen[k.Name] = true
		p.warnOfIgnoredSettings(k, o)
		if level, why := p.enforcement(k, o.Settings); level == agent.Partial {
			p.warn(fmt.Sprintf("%s is only partly held read-only (%s); its directory is watched.", k.Name,
				cmp.Or(why, "it has no full sandbox")),
				"A researcher was only partly held read-only; its directory was watched.")
		}
		s.Transport, s.Web = k.Transport(!o.Headless), o.Web != "off"
		if !s.Web && s.Can().SearchWeb {
			p.warn(k.Name+" has no switch for its web tools; it is only told not to use them.",
				"A researcher's web tools could not be removed.")
		}
	}
}
