package ballot1

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"council/internal/form"
)

// A Concern is one entry under CONCERNS.
type Concern struct {
	Text     string `json:"text"`
	Blocking bool   `json:"blocking"`
}

// A Change is one entry under PROPOSED CHANGES.
type Change struct {
	Text     string   `json:"text"`
	Rows     []string `json:"rows,omitempty"` // the rows it names
	Required bool     `json:"required"`
	// Implied marks a blocking concern that had no change, and so is its own.
	Implied bool `json:"implied,omitempty"`
}

const minorWords = `minor|non[- ]?blocking|not blocking|nit(?:pick)?s?|optional`

var (
	// A mark is in brackets anywhere, or opens or closes the entry; "a minor outage" is none.
	minorMark = regexp.MustCompile(`(?i)[\[(【]\s*(?:` + minorWords + `|low|resolved)\s*(?:[,;/][^\])】]{0,24}| (?:concern|note|point))?[\])】]|` +
		`^[^\pL]*(?:` + minorWords + `)(?: (?:concerns?|notes?|points?|issues?))?\s*[:,.–—-]|[.;–—] (?:minor|non[- ]?blocking|not blocking)\.?$`)
	blockingMark = regexp.MustCompile(`(?i)[\[(【]\s*(?:(?:blocking|blocker)\b|(?:major|critical)\s*[\])】,;])|^[^\pL\[]*(?:blocking|blocker|major:)`)
	// Words that outweigh any mark but [minor] itself.
	grave           = regexp.MustCompile(`(?i)\b(?:not minor|serious|major|mandatory|(?:cannot|can.t) (?:ship|approve|accept))\b`)
	minorList       = regexp.MustCompile(`(?i)\b(?:` + minorWords + `|(?:no|none|nothing)(?: that (?:is|are)| is| are)? (?:blocking|blockers?|blocks?))\b`)
	onlyMinor       = regexp.MustCompile(`(?i)^(?:(?:no|none|nothing)(?: that is)? block\w*|(?:none\W+(?:just|only|but|except|beyond) |only |just |all )?(?:an? |one |two |some |a few )?(?:` + minorWords + `) ?(?:only|ones?|points?|notes?|concerns?|nits?|[:,.(–—-]))`)
	onlySeverity    = regexp.MustCompile(`(?i)^\W*(?:(?:all|only|some|two|a few) )?(?:blocking|blockers?|major|` + minorWords + `)(?: (?:only|ones|concerns?|notes?|points?|issues?))*\W*$`)
	blockingWord    = regexp.MustCompile(`(?i)\b(?:blocking|blockers?)\b`)
	rowMention      = regexp.MustCompile(`[\[(【][^\])】]*[\])】]|^[^\pL]*[ACD]\d+\s*[:–—-]`)
	rowID           = regexp.MustCompile(`\b[ACD]\d+\b`)
	strayConcern    = regexp.MustCompile(`(?i)^(?:[\pL /&]{1,40}:)?[^\pL]*(\[blocking\].*)`)
	conditionalVote = regexp.MustCompile(`(?i)^\W*approved?\W+(?:(?:but )?(?:only )?(?:` + form.Conditional + `)|with (?:changes|conditions)|but\b.*\bmust)\b`)
	inlineNumber    = regexp.MustCompile(`[.;] +(\d[.)] +\[(?i:blocking|minor)\])`)
)

type entry struct {
	number          int
	text            string
	minor, blocking bool // as marked, on the entry or on its list
}

// callsMinor reports whether words that introduce a list call all of it minor.
func callsMinor(lead string) bool {
	lead = form.Plain(lead)
	return minorList.MatchString(lead) && !grave.MatchString(lead) && !blockingWord.MatchString(minorList.ReplaceAllString(lead, ""))
}

// isNone looks past an entry's mark. After [blocking], only the bare word will do.
func isNone(plain string) bool {
	if before, after, marked := strings.Cut(strings.ToLower(plain), "[blocking]"); marked {
		return slices.Contains([]string{"none", "n/a"}, strings.Trim(before+after, " :.-–—()"))
	}
	return form.None(plain) || form.None(blockingMark.ReplaceAllString(minorMark.ReplaceAllString(plain, ""), ""))
}

func readEntries(sections []form.Section) []entry {
	var entries []entry
	for _, s := range sections {
		allMinor := callsMinor(s.Head)
		items := form.Items(inlineNumber.ReplaceAllString(s.Body, ".\n$1"))
		for i, it := range items {
			plain := form.Plain(it.Text)
			heads := !it.Listed && i+1 < len(items) && onlySeverity.MatchString(plain)
			if heads || form.Introduces(items, i) && !strings.Contains(plain, "[") {
				allMinor = callsMinor(plain)
				continue
			}
			if isNone(plain) {
				allMinor = allMinor || !it.Listed && callsMinor(plain)
				continue
			}
			e := entry{number: cmp.Or(it.Number, len(entries)+1), text: it.Text, blocking: blockingMark.MatchString(plain)}
			calledMinor := !it.Listed && onlyMinor.MatchString(plain)
			allMinor = allMinor || calledMinor
			// An unmarked line below a marked one may be a concern of its own.
			first, below, _ := strings.Cut(plain, "\n")
			outweighed := grave.MatchString(below) || grave.MatchString(first) && !strings.Contains(strings.ToLower(first), "[minor]")
			e.minor = !e.blocking && !outweighed && (allMinor || minorMark.MatchString(plain))
			entries = append(entries, e)
		}
	}
	return entries
}

// readConcerns pairs each change with the concern of the same number. A change
// is required unless that concern is minor.
func readConcerns(f form.Form) (concerns []Concern, changes []Change) {
	raised, proposed := readEntries(f.All(concernLabels...)), readEntries(f.All(changeLabels...))
	// An entry that opens with the mark is a concern under whatever heading it stands.
	for _, s := range f.Sections {
		if slices.Contains(concernLabels, s.Label) || slices.Contains(changeLabels, s.Label) || !strings.Contains(strings.ToLower(s.Body), "[blocking]") {
			continue
		}
		for _, l := range form.Lines(s.Body) {
			if text := strayConcern.FindStringSubmatch(form.Plain(l.Text)); text != nil && !l.Literal && !isNone(text[1]) {
				raised = append(raised, entry{text: text[1], blocking: true})
			}
		}
	}
	for _, s := range f.All(voteLabels...) {
		if first, _, _ := strings.Cut(form.Plain(s.Body), "\n"); conditionalVote.MatchString(first) {
			raised = append(raised, entry{text: first, blocking: true})
		}
	}
	answered := make([]bool, len(raised))
	for _, p := range proposed {
		required := !p.minor
		for i, c := range raised {
			if c.number == p.number && !answered[i] {
				answered[i], required = true, !c.minor || p.blocking
				break
			}
		}
		changes = append(changes, Change{Text: p.text, Rows: namedRows(p.text), Required: required})
	}
	for i, c := range raised {
		concerns = append(concerns, Concern{Text: c.text, Blocking: !c.minor})
		if !c.minor && !answered[i] {
			changes = append(changes, Change{Text: c.text, Rows: namedRows(c.text), Required: true, Implied: true})
		}
	}
	return concerns, changes
}

// namedRows wants brackets or an opening "D2:", because D1 and C4 are also products.
func namedRows(text string) []string {
	var rows []string
	for _, mention := range rowMention.FindAllString(form.Plain(text), -1) {
		rows = append(rows, rowID.FindAllString(mention, -1)...)
	}
	return slices.Compact(rows)
}
