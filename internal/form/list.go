package form

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// An Item is one entry of a list, with the lines that continue it.
type Item struct {
	Number int // as written; 0 for a bullet or an unmarked paragraph
	Listed bool
	Text   string
}

var (
	listMark = regexp.MustCompile(`^\s*(?:#+\s*)?(?:[*_]{0,2}[(（]?(\d{1,3})(?:[.):][*_]{0,2}\s|[、）．])|[-*+•]\s)\s*`)
	rule     = regexp.MustCompile(`^[-=*_\s]{3,}$`)
)

// Items cuts text into list items. Text before the first item, and an
// unindented line that ends in a colon, are items that are not Listed.
func Items(text string) []Item {
	var items []Item
	var body []string
	flush := func() {
		if len(items) > 0 {
			items[len(items)-1].Text = trim(strings.Join(body, ""))
		}
	}
	depth := -1
	for _, l := range Lines(strings.TrimLeft(Respaced(text), " \t")) {
		t := trim(l.Text)
		if !l.Literal && rule.MatchString(t) || t == "" && len(items) == 0 {
			continue
		}
		m := listMark.FindStringSubmatch(l.Text)
		fenced := l.Literal && indent(l.Text) < 4 && opensFence(t) == ""
		switch {
		case m != nil && !fenced && (depth < 0 || indent(l.Text) <= depth+1):
			flush()
			n, _ := strconv.Atoi(m[1])
			items, body, depth = append(items, Item{Number: n, Listed: true}), []string{l.Text[len(m[0]):]}, indent(l.Text)
		case len(items) == 0, !l.Literal && indent(l.Text) == 0 && strings.HasSuffix(Plain(t), ":"):
			flush()
			items, body = append(items, Item{}), []string{l.Text}
		default:
			body = append(body, l.Text)
		}
	}
	flush()
	return slices.DeleteFunc(items, func(it Item) bool { return it.Text == "" })
}

// "Nothing to stop a stampede" and "No schema changes" are findings, so the words that may stand in a "none" are a closed set.
const (
	noneAdjective = `blocking|major|significant|serious|critical|material|substanti(?:ve|al)|real|minor|further|more|other|new|additional|remaining|outstanding|open|proposed|required`
	noneNoun      = `concerns?|changes?|issues?|objections?|blockers?|conditions?|challenges?|disagreements?|questions?`
	noneAfter     = noneAdjective + `|is|are|that|block\w*|left|else|here|yet|now|found|needed|necessary|remains?|identified|noted|raised|so far|for now|at all|at present|` +
		`(?:at |in )?this (?:time|point|stage|round)|of (?:note|substance)|from (?:me|my (?:side|end))|to (?:add|report|raise|note|propose)|(?:to|on|with) (?:the|this) (?:motion|plan|proposal)`
)

var (
	none = regexp.MustCompile(`(?is)^(?:i have |there (?:is|are) )?(?:none|nothing|nil|n/?a|not applicable|no(?: (?:` + noneAdjective + `|or))* (?:` + noneNoun + `)|` +
		`(?:无|没有)(?:问题|异议)?|なし|없음|keine(?: bedenken)?|aucune?|ningun[oa]|нет)(?: (?:` + noneAfter + `))*(?:$|( ?[^\pL\d ].*| (?:since|as|because) .*))$|^no[.!]?$`)
	exception = regexp.MustCompile(`(?i)\b(?:but|except|apart|aside|other than|however|besides|though|although|beyond|provided|unless|until|as long as|must|should|needs? to)\b|` +
		`\[blocking\]|\bblock(?:ing|er)s?(?: \pL+)?:|\d[.)] |但|除了`)
)

// None reports whether text only says that there is nothing to list; a remark that raises nothing may follow.
func None(text string) bool {
	t := strings.Join(strings.Fields(fromFirstWord(Plain(text))), " ")
	m := none.FindStringSubmatch(t)
	return t == "" || m != nil && !exception.MatchString(m[1]) && len(Items(text)) < 2
}

// List returns the texts of the items in text, less a "none" and any words that
// only introduce the list.
func List(text string) []string {
	var texts []string
	items := Items(text)
	for i, it := range items {
		if !None(it.Text) && !Introduces(items, i) {
			texts = append(texts, it.Text)
		}
	}
	return texts
}

// Introduces reports whether items[i] only leads into the listed items after it.
func Introduces(items []Item, i int) bool {
	return !items[i].Listed && i+1 < len(items) && strings.HasSuffix(Plain(items[i].Text), ":")
}

// Cites reports whether text names id as a word of its own.
func Cites(text, id string) bool {
	return regexp.MustCompile(`(?:^|[^A-Za-z0-9])` + regexp.QuoteMeta(id) + `(?:$|[^A-Za-z0-9])`).MatchString(text)
}
