package launch

import (
	"context"

	"golang.org/x/sync/errgroup"

	"council/internal/runs"
	"council/internal/sandbox"
)

// settleExperiments leaves them on only where the sandbox passes its test. A pull request is perhaps a stranger's code,
// so it has them only if the user asks, here or in the review that this one follows up.
// The test runs beside the rest of the launch, which calls finish once the settings are in p.Start.
func (p *Plan) settleExperiments(ctx context.Context, r Request) (finish func()) {
	o := r.Options
	asked := o.Given("experiments") || r.Follows != nil && WantedExperiments(r.Follows) && !o.Given("pr")
	if p.aboutPullRequest(r) && !asked {
		o.Experiments = "off"
	}
	p.Launch.WantsExperiments = o.Experiments == "on"
	if !p.Pattern.Takes("experiments") {
		o.Experiments = "off"
	}
	if o.Experiments != "on" {
		return func() {}
	}
	var test errgroup.Group
	test.Go(func() error { return sandbox.SelfTest(ctx) })
	return func() {
		if test.Wait() != nil {
			p.Start.Settings.Experiments = "off"
			p.warn("There is no sandbox here, so the researchers can run nothing. council doctor says why.", "")
		}
	}
}

// WantedExperiments reports whether a run had them, or lacked them only because of its pattern or its machine.
func WantedExperiments(r *runs.Run) bool {
	l, err := r.Launch()
	return r.Settings.Experiments == "on" || err == nil && l.WantsExperiments
}

// aboutPullRequest reports whether the planned run is given a pull request's code.
func (p *Plan) aboutPullRequest(r Request) bool {
	return r.Options.PR != "" || p.Pattern.Linked && ofPullRequest(r.Follows) || r.Continues != nil && ofPullRequest(r.Continues)
}

// ofPullRequest reports whether a run was about a pull request. One that cannot tell counts as one.
func ofPullRequest(r *runs.Run) bool {
	l, err := r.Launch()
	return err != nil || l.Change.PR != ""
}
