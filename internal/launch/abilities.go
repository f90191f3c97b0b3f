package launch

import (
	"fmt"
	"slices"

	"council/internal/agent"
	"council/internal/config"
	"council/internal/hint"
	"council/internal/record"
)

// warnOfIgnoredSettings says which of the run's settings mean nothing to a seat.
func (p *Plan) warnOfIgnoredSettings(k agent.Kind, o *config.Options) {
	files := o.Context == record.Repo || o.Context == record.Live
	switch {
	case p.Start.Scripted:
	case k.Sort == agent.APIModel:
		told := k.Name + " is a model over an API: it has no files and no web, and sees only the task and its attachments."
		if files {
			told += " --context " + o.Context + " shows it nothing; attach files with --artifact or --diff."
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

// checkBuilder refuses a build that could go to a seat without files: any seat, or the backup, may be picked.
func (p *Plan) checkBuilder(o *config.Options) error {
	if o.Mode != record.Edit {
		return nil
	}
	refuse := func(s agent.Spec, flag string) error {
		const why = "this run changes files and any seat may be picked to build, but %s is a model over an API and has no files"
		return hint.With(fmt.Errorf(why, s.Kind.Name), "name an agent CLI in its place with "+flag)
	}
	// In a fix, the first that has files builds, and the others need only the diff.
	oneBuilds := p.Pattern.Linked && slices.ContainsFunc(p.Launch.Seats, func(s agent.Spec) bool { return s.Kind.Sort != agent.APIModel })
	for _, s := range p.Launch.Seats {
		if s.Kind.Sort == agent.APIModel && !oneBuilds {
			return refuse(s, "--agents")
		}
	}
	if backup := p.Launch.Backup; backup != nil && backup.Kind.Sort == agent.APIModel {
		return refuse(*backup, "--backup")
	}
	return nil
}
