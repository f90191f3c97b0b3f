package pattern

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"council/internal/config"
	"council/internal/form"
	"council/internal/lazy"
	"council/internal/pattern/consult"
)

var (
	defaultRoles = []string{"ambitious strategist", "conservative strategist", "critic"}
	rolesLine    = lazy.Regexp(`(?m)(?:^\W*(?i:roles)|\bROLES)\s*[:：](.+?)(?:[.?!](?:\s|$)|[。？]|$)`)
	critical     = lazy.Regexp(`(?i)\b(critic|auditor)\b`)
	routes       = []struct {
		name  string
		words func() *regexp.Regexp
	}{
		{"reflect", lazy.Regexp(`(?i)\b(reflect|retrospective|look back|consult on next|(past|earlier|previous) decisions)\b`)},
		{"debate", lazy.Regexp(`(?i)\b(debate|vs|versus|compare|pros and cons|trade-?offs?|which is better)\b`)},
		{"plan", lazy.Regexp(`(?i)\b(plan|roadmap|step by step|steps to|prd)\b`)},
	}
)

func arrangeConsult(o *config.Options, goal string) (Seating, error) {
	if _, err := consult.Memory(o.Dir); err != nil {
		return Seating{}, err
	}
	o.Memory = false // each role loads its own
	var notices []string
	if m := rolesLine().FindStringSubmatch(goal); m != nil && !o.Given("roles") {
		o.Roles = config.Split(form.Plain(m[1]))
	}
	if len(o.Roles) == 0 {
		o.Roles = defaultRoles
	}
	roles := o.Roles[:min(len(o.Roles), 5)]
	if !slices.ContainsFunc(roles, critical().MatchString) {
		critic := "critic"
		if i := slices.IndexFunc(o.Roles, critical().MatchString); i >= 0 {
			critic = o.Roles[i]
		}
		roles = append(slices.Clone(roles[:min(len(roles), 4)]), critic)
	}
	if left := slices.DeleteFunc(slices.Clone(o.Roles), func(r string) bool { return slices.Contains(roles, r) }); len(left) > 0 {
		notices = append(notices, "Five roles is the most, a critic included. Left out: "+strings.Join(left, ", ")+".")
	}
	o.Roles, o.AutoRoute = roles, o.Route == ""
	for _, r := range routes {
		if o.Route == "" && r.words().MatchString(goal) {
			o.Route = r.name
		}
	}
	o.Route = cmp.Or(o.Route, "default")
	seating, err := inTurn(o.Agents, len(roles))
	seating.Notices = notices
	return seating, err
}
