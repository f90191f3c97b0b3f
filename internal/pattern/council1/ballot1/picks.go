package ballot1

import (
	"regexp"
	"slices"
	"strings"

	"council/fusion"
	"council/internal/form"
)

// A Pick is a voter's line on one row. With neither Option nor Text it holds
// only what its Verb says.
type Pick struct {
	Row string `json:"row"`
	// Verb is KEEP, ACCEPT or REJECT where the voter named no letter, ABSTAIN
	// for "n/a", and otherwise empty.
	Verb   string   `json:"verb,omitempty"`
	Option string   `json:"option,omitempty"`
	Text   string   `json:"text,omitempty"` // a compromise or alternative, which becomes an option
	Also   []string `json:"also,omitempty"`
	Words  string   `json:"words"` // the line as written, conditions and reasons included
}

const letter = `(none|[a-z]\d?)`

var (
	pickLine   = regexp.MustCompile(`(?i)^[\s#|•+-]*(?:\d+[.)]\s+)?[*_\x60\[]*(?:row |[\pL -]{1,30}\()?([ACD]\d+(?:(?:, | and | & |/)[ACD]\d+)*)[*_\x60\])]*(?:\s*\([^)]{4,}\)[*_\x60]*|(?: [\pL-]+){1,3}[*_\x60]*[:：])?\s*(?:[:：=|.–—→-]>?)?[*_]*(?:\s+|$|\b)`)
	topicFirst = regexp.MustCompile(`^[^:：|\n]{1,40}[:：|][*_ ]*`)
	nextPick   = regexp.MustCompile(`[,;] *([ACD]\d+ *[:=])`)
	alsoAccept = regexp.MustCompile(`(?i)[(\[（]?[*_]*\b(?:(?:i |would |could |can )*also[ -]accept(?:s|ed|able)?|also(?: ok| fine)?[*_]*[:：])[*_]*\s*[:：]?[*_]*\s*((?:(?:options? )?[*_\x60]*\b(?:none|[a-z]\d?)\b[*_\x60]*(?: \([^()]*\))?(?:\s*(?:[,，/&]|\bor\b|\band\b))*\s*)*)([)\]）]?)`)
	ownClause  = regexp.MustCompile(`(?i)(?:[^\pL\s]|(?:^|[^\pL'’])(?:but|and|though|[a-z]\d?|none))\s*$`)
	letters    = regexp.MustCompile(`(?i)\b` + letter + `\b`)
	newText    = regexp.MustCompile(`(?is)^[*_\x60\s]*(?:SYNTHESI[SZ]E|ACCEPT[ _]WITH[ _]CHANGES?)[*_\x60]*[\s:：–—-]*(.*)`)
	rejection  = regexp.MustCompile(`(?is)^[*_\x60\s]*REJECT(?:ED)?\b[*_\x60]*[\s:：]*(.*)`)
	reasonOnly = regexp.MustCompile(`(?i)^(?:$|[-–—,.;(]|(?:because|since|as|none|too|not|it|this|unnecessary|needless)\b|\[none\]|a(?:$| *[-–—,.;(]))`)
	verb       = regexp.MustCompile(`(?i)^(?:(?:i|keep|switch|switching|stay|accept|pick|choose|prefer|take|go|with|to|on|for|option|still|now|[a-z] *(?:->|→)|from \(?[a-z]\)? to)(?:\b|\s)[\s:]*)*[\s\[("'_]*`)
	chosen     = regexp.MustCompile(`(?i)^` + letter + `(?:$|[^\pL\d'’/]|/ )`)
	article    = regexp.MustCompile(`^[aA] [a-z]+`)
	afterA     = regexp.MustCompile(`^[aA] (?:now|if|for|with|because|since|but|as|is|and|or|then|first|unless|until|only|too|when|over|per|given|provided|today|initially|works|wins|seems|stays)\b`)
	aside      = regexp.MustCompile(`\([^()]*\)`)
	named      = regexp.MustCompile(`^(?:\p{Lu}\S* ){1,3}\(([a-z])\)`)
	noOthers   = regexp.MustCompile(`(?i)^none (?:of|else|other)`)
	ruledOut   = regexp.MustCompile(`^[a-z] (?:is|seems) [^.;]*\bso [a-z](?:$|[^\pL ])`)
	abstains   = regexp.MustCompile(`(?i)^(?:$|n/?a\b|abstain|no (?:pick|preference|opinion)|[-–—]+$)`)
)

func readPicks(body string) []Pick {
	var picks []Pick
	for _, l := range form.Lines(nextPick.ReplaceAllStringFunc(body, splitPicks(body))) {
		m := pickLine.FindStringSubmatch(l.Text)
		quoted := strings.HasPrefix(strings.TrimSpace(l.Text), ">")
		switch {
		case m != nil && !quoted:
			picks = append(picks, Pick{Row: strings.ToUpper(m[1]), Words: l.Text[len(m[0]):]})
		case len(picks) > 0:
			picks[len(picks)-1].Words += l.Text
		}
	}
	var each []Pick
	for _, p := range picks {
		p.Words = strings.Trim(p.Words, "| \t\r\n")
		p.read(p.Words)
		if topic := topicFirst.FindString(p.Words); topic != "" && p.Verb+p.Option+p.Text == "" {
			p.read(p.Words[len(topic):])
		}
		for _, p.Row = range rowID.FindAllString(p.Row, -1) {
			each = append(each, p)
		}
	}
	// D1 has no option none, so a voter who "also accepts: none" there means "nothing else", on every row.
	onlyNone := func(p Pick) bool { return slices.Equal(p.Also, []string{fusion.None}) }
	if slices.ContainsFunc(each, func(p Pick) bool { return p.Row == "D1" && onlyNone(p) }) {
		for i, p := range each {
			if onlyNone(p) {
				each[i].Also = nil
			}
		}
	}
	return each
}

// splitPicks breaks "D1: a, D2: b" into lines, but only when all picks share one line.
func splitPicks(body string) func(string) string {
	oneLine := !strings.Contains(strings.TrimSpace(body), "\n")
	return func(s string) string {
		if oneLine {
			return "\n" + s[1:]
		}
		return s
	}
}

// opensClause tells the voter's own "also accept" from one inside a sentence, such as "1X would also accept a".
func opensClause(words string, at int) bool {
	return strings.ContainsAny(string([]rune(words[at:])[0]), "([（") || ownClause.MatchString(words[:at])
}

func (p *Pick) read(words string) {
	if at := alsoAccept.FindStringSubmatchIndex(words); at != nil && opensClause(words, at[0]) {
		list, closed := words[at[2]:at[3]], at[5] > at[4]
		// In "also accept a smaller cache", "a" is no letter.
		if !noOthers.MatchString(words[at[2]:]) && (closed || !article.MatchString(words[at[2]:]) || afterA.MatchString(words[at[2]:])) {
			p.Also = letters.FindAllString(strings.ToLower(form.Plain(strings.TrimSuffix(strings.TrimSpace(aside.ReplaceAllString(list, "")), " I"))), -1)
			words = words[:at[0]] + " - "
		}
	}
	if m := newText.FindStringSubmatch(words); m != nil {
		p.Text = proposal(m[1])
		return
	}
	if m := rejection.FindStringSubmatch(words); m != nil {
		alternative := proposal(m[1])
		switch {
		case reasonOnly.MatchString(form.Plain(m[1])):
			p.Verb = "REJECT"
		case len(form.Plain(alternative)) == 1:
			p.Verb, p.Option = "REJECT", strings.ToLower(form.Plain(alternative))
		default:
			p.Text = alternative
		}
		return
	}
	plain := form.Plain(words)
	lead := verb.FindString(plain)
	rest := plain[len(lead):]
	switch m := chosen.FindStringSubmatch(rest); {
	case abstains.MatchString(plain):
		p.Verb = "ABSTAIN"
	case ruledOut.MatchString(rest):
	case m != nil && (lead != "" || !article.MatchString(rest) || afterA.MatchString(rest)):
		p.Option = strings.ToLower(m[1])
	case named.MatchString(rest) && !strings.HasPrefix(rest, "Not "):
		p.Option = named.FindStringSubmatch(rest)[1]
	default:
		for _, v := range []string{"KEEP", "ACCEPT"} {
			if strings.EqualFold(strings.Trim(lead, " :("), v) {
				p.Verb = v
			}
		}
	}
}

// numberRange matches "30 - 60", and not a number before a ballot's label.
var numberRange = regexp.MustCompile(`(\d) - (\d+(?:$|[^V-Z\d]))`)

// proposal is a new option's text: the words up to the reason for it.
func proposal(words string) string {
	words = strings.TrimSpace(words) + " "
	if at := strings.LastIndex(numberRange.ReplaceAllString(words, "${1}_-_${2}"), " - "); at >= 0 {
		words = words[:at]
	}
	return strings.Trim(words, " -")
}
