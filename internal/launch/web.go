package launch

import (
	"council/internal/agent"
	"council/internal/config"
)

// webFor returns the web setting that a run will have. A review or a pull request has private code, and perhaps a stranger's
// text, so it has the web only if the user gives that option for this very run.
func webFor(o *config.Options, reviews bool) string {
	if (reviews || o.PR != "") && !o.Given("web") {
		return "off"
	}
	return o.Web
}

// keepsWeb reports whether a kind has web tools that cannot be switched off.
func keepsWeb(o *config.Options, name string) bool {
	kind, known := o.Kinds[name]
	return known && agent.Spec{Kind: kind, Transport: kind.Transport(!o.Headless)}.Can().SearchWeb
}

// leaveOutWeb returns the kinds that may sit without being named: with the web off, only those that then have none.
func (p *Plan) leaveOutWeb(o *config.Options, names []string) (left []string) {
	for _, name := range names {
		if o.Web == "off" && keepsWeb(o, name) {
			p.warn(name+" has no switch for its web tools, so it is left out. Name it with --agents to seat it.", "")
		} else {
			left = append(left, name)
		}
	}
	return left
}
