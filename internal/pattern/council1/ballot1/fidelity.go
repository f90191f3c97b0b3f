package ballot1

import (
	"regexp"

	"council/internal/form"
)

const losses = `gaps?|missing|absent|gone|omit\w*|omissions?|misplaced|misfiled|misstat\w*|misrepresent\w*|(?:mis)?attributed to|dropped|left out|lost|truncated`

var (
	faithful = regexp.MustCompile(`(?i)^[^\pL]*(?:$|(?:ok|okay|yes|good|fine|faithful|accurate|correct|confirmed|intact|pass|true|n/a|fully|` +
		`none|complete|all|no (?:\pL+ )?(?:gaps?|omissions?|issues?|loss)|nothing (?:is |was )?(?:missing|lost|omitted)|` +
		`(?:my )?plan (?:is |was )?(?:fully|faithfully|accurately|correctly|represented|preserved|reproduced|intact))\b)`)
	finding = regexp.MustCompile(`(?i)^[^\pL]*(?:none|all|complete \w+) of\b`)
	// A denial reaches a few words, and on through a list of losses.
	denied   = regexp.MustCompile(`(?i)(?:\b(?:no|nothing|not|without|none|zero)|n.t)\b(?: [\pL']+){0,3}? (?:` + losses + `)(?:,?(?: or| nor| and)? (?:` + losses + `))*`)
	admitted = regexp.MustCompile(`(?i)\b(?:except|` + losses + `)(?:$|[^\pL-])|❌|` +
		`\b(?:but|however|though)\b.*(?:\bnot|n.t) (?:\w+ )?(?:include|there|present|shown|appear|carried|kept|complete|in the (?:table|fusion))`)
	clause = regexp.MustCompile(`(?i) (but|however|though) `)
)

// gap returns the FIDELITY field unless it plainly says that all is well.
func gap(field string) string {
	plain := clause.ReplaceAllString(form.Plain(field), "; $1 ")
	if faithful.MatchString(plain) && !finding.MatchString(plain) && !admitted.MatchString(denied.ReplaceAllString(plain, "")) {
		return ""
	}
	return field
}
