package launch

import (
	"errors"
	"slices"

	"council/internal/agent"
	"council/internal/config"
	"council/internal/hint"
	"council/internal/record"
)

// warnOfInabilities says which of the run's settings mean nothing to a seat.
func (p *Plan) warnOfInabilities(k agent.Kind, o *config.Options) {
	files := o.Context == record.Repo || o.Context == record.Live
	switch {
	case p.Start.Scripted:
	case k.Sort == agent.APIModel:
		told := k.Name + " is a model over an API: it has no files and no web, and sees only the task and its attachments."
		if files {
			told += " --context " + o.Context + " shows it nothing; attach files with --artifact or --diff."
		}
		if o.Mode == record.Edit {
			told += " It cannot build."
		}
		p.warn(told, "")
	case k.Custom():
		if files && o.IsSet("context") {
			p.warn(k.Name+" is a custom command: --context "+o.Context+" only starts it in the project, and it may read no file.", "")
		}
		if o.Web == "on" && o.IsSet("web") {
			p.warn(k.Name+" is a custom command: --web on gives it no web tools.", "")
		}
		if o.MaxTokens > 0 {
			p.warn(k.Name+" is a custom command: it reports no tokens, so --max-tokens does not count its turns.", "")
		}
	}
}

// checkBuilder refuses a build that no seat could make.
func (p *Plan) checkBuilder(o *config.Options) error {
	if o.Mode != record.Edit || slices.ContainsFunc(p.Launch.Seats, func(s agent.Spec) bool { return s.Kind.Sort != agent.APIModel }) {
		return nil
	}
	return hint.With(errors.New("--mode edit needs a seat that can write files, and a model over an API has none"), "add an agent CLI to --agents")
}
