package launch

import (
	"context"

	"council/internal/sandbox"
)

// settleExperiments leaves them on only where the sandbox passes its test. A pull request is perhaps a stranger's code,
// so it has them only if the user asks, here or in the review that this one follows up.
func (p *Plan) settleExperiments(ctx context.Context, r Request) {
	o := r.Options
	asked := o.Given("experiments") || r.Follows != nil && r.Follows.Settings.Experiments == "on" && !o.Given("pr")
	if !p.Pattern.Takes("experiments") || o.PR != "" && !asked {
		o.Experiments = "off"
	}
	if o.Experiments == "on" && sandbox.SelfTest(ctx) != nil {
		o.Experiments = "off"
		p.warn("There is no sandbox here, so the researchers can run nothing. council doctor says why.", "")
	}
}
