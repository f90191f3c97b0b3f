package launch

import (
	"context"

	"council/internal/agent"
	"council/internal/chamber"
	"council/internal/config"
)

// A Recruiter is the chamber.Recruiter of a run.
type Recruiter struct {
	Launch  chamber.Launch
	InPanes bool
}

// Recruit looks a kind up in the config as it is now, so that one can be added while a run is paused.
func (r Recruiter) Recruit(ctx context.Context, given string) (agent.Spec, error) {
	o, err := configOf(r.Launch)
	if err != nil {
		return agent.Spec{}, err
	}
	spec, err := resolve(o.Kinds, given)
	if err == nil {
		err = r.Vet(ctx, &spec)
	}
	return spec, err
}

// configOf reads a run's config as it is now, and adds the kinds that the run has from elsewhere.
func configOf(l chamber.Launch) (config.Options, error) {
	o := config.Defaults()
	o.Dir = l.Cwd
	err := o.Load(l.Config)
	if err == nil {
		l.Lend(o.Kinds)
	}
	return o, err
}

// Vet is Check for one newcomer.
func (r Recruiter) Vet(ctx context.Context, spec *agent.Spec) (err error) {
	if _, err := spec.Kind.Locate(); err != nil {
		return err
	}
	spec.Servers, err = checkKind(ctx, spec.Kind, r.InPanes)
	return err
}

// fillBackup checks the backup at launch, so that it does not fail when it is needed.
func (p *Plan) fillBackup(ctx context.Context, o *config.Options) error {
	if o.Backup == "" {
		return nil
	}
	spec, err := resolve(o.Kinds, o.Backup)
	if err != nil {
		return err
	}
	p.Launch.Backup = &spec
	return Recruiter{InPanes: !o.Headless}.Vet(ctx, &spec)
}
