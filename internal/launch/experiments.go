package launch

import (
	"context"

	"council/internal/runs"
	"council/internal/sandbox"
)

// settleExperiments leaves them on only where the sandbox passes its test. A pull request is perhaps a stranger's code,
// so it has them only if the user asks, here or in the review that this one follows up.
func (p *Plan) settleExperiments(ctx context.Context, r Request) {
	o := r.Options
	asked := o.Given("experiments") || r.Follows != nil && r.Follows.Settings.Experiments == "on" && !o.Given("pr")
	foreign := o.PR != "" || p.Pattern.Linked && ofPullRequest(r.Follows)
	if !p.Pattern.Takes("experiments") || foreign && !asked {
		o.Experiments = "off"
	}
	if o.Experiments == "on" && sandbox.SelfTest(ctx) != nil {
		o.Experiments = "off"
		p.warn("There is no sandbox here, so the researchers can run nothing. council doctor says why.", "")
	}
}

// ofPullRequest reports whether a run was about a pull request. One that cannot tell counts as one.
func ofPullRequest(r *runs.Run) bool {
	l, err := r.Launch()
	return err != nil || l.Change.PR != ""
}
