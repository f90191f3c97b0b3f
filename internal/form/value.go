package form

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

var (
	struck   = regexp.MustCompile(`~~[^~]*~~`)
	emphasis = strings.NewReplacer("*", "", "`", "", "__", "", "\ufeff", "", "：", ":", "（", "(", "）", ")", "，", ",", "\u00a0", " ", "\u3000", " ")
)

// Plain strips emphasis and struck-out words, and narrows full-width punctuation.
func Plain(s string) string {
	return strings.Trim(emphasis.Replace(struck.ReplaceAllString(s, "")), "_ \t\r\n")
}

// Respaced gives text ordinary spaces and line breaks, where it has those of a web page or an old editor.
func Respaced(text string) string {
	return strings.NewReplacer("\u00a0", " ", "\u202f", " ", "\r\n", "\n", "\r", "\n").Replace(text)
}

func isWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func fromFirstWord(s string) string {
	return strings.TrimLeftFunc(s, func(r rune) bool { return !isWord(r) })
}

// An Ack says which document a reply answers.
type Ack struct {
	Document string `json:"document"` // FUSION, MOTION, ...
	Run      string `json:"run"`
	Tag      string `json:"tag"`
}

var ackLine = regexp.MustCompile(`(?i)^[#\s>•_-]*(?:\d+[.)]\s+)?ACK:?\s+([A-Z]+):?\s+(?:run[=:]\s*)?["'<]?([^\s"'<>,]+)["'>]?,?\s+(?:(?:sha|tag)[=:]\s*)?["'<]?([0-9a-f]{6,64})\b`)

// Ack finds the acknowledgement, which must stand before the first label.
func (f Form) Ack() (ack Ack, line string, ok bool) {
	for _, s := range f.Sections {
		if s.Label != "" {
			break
		}
		for _, l := range Lines(s.Body) {
			if m := ackLine.FindStringSubmatch(Plain(l.Text)); m != nil && !l.Literal {
				return Ack{strings.ToUpper(m[1]), m[2], strings.ToLower(m[3])}, l.Text, true
			}
		}
	}
	return Ack{}, "", false
}

// Choices maps each spelling of a keyword to the keyword.
type Choices map[string]string

var (
	choiceLead  = regexp.MustCompile(`^(?:I VOTE|MY VOTE IS|STILL|NOW|REMAINS?)\b`)
	alternative = regexp.MustCompile(`^[\s\])"'_]*(?:[|/,;&→]|-?=?>|OR\b|AND\b)?[\s\[("'_]*(?:OR\b\s*)?`)
	wordFollows = regexp.MustCompile(`^ (?:[^O\W]|O[^R]|OR\w)`)
	negation    = regexp.MustCompile(`^\s*(?:\?|[:=(–—-]\s*(?:NO|NOT|FALSE)\s*[.)!]*$|IS NOT\b|ISN.T\b|\W*NOT YET\W*$)`)
	retraction  = regexp.MustCompile(`\b(?:(?:CHANG|SWITCH)(?:ING|ED)(?: \w+){0,2} TO|WAIT|MAKE THAT|I MEAN|CORRECTION)\W+`)
)

// starts reads the longest keyword at the start of the upper-case text s.
func (c Choices) starts(s string) (keyword, rest string) {
	longest := 0
	for spelling, k := range c {
		after, ok := strings.CutPrefix(s, spelling)
		if ok && len(spelling) > longest && (after == "" || after[0] < 'A' || after[0] > 'Z') {
			keyword, rest, longest = k, after, len(spelling)
		}
	}
	return keyword, rest
}

// Read returns the keyword that text opens with; a remark may follow it. A
// negated keyword, or one still in its list of options, is an error.
func (c Choices) Read(text string) (string, error) {
	var keyword string
	for _, l := range Lines(text) {
		plain := strings.ToUpper(Plain(l.Text))
		line := fromFirstWord(choiceLead.ReplaceAllString(fromFirstWord(plain), ""))
		if l.Literal || line == "" {
			continue
		}
		k, rest := c.starts(line)
		if at := retraction.FindStringIndex(line); at != nil {
			if other, _ := c.starts(line[at[1]:]); other != "" && other != cmp.Or(keyword, k) {
				return "", fmt.Errorf("is taken back in favour of %s", other)
			}
		}
		if keyword != "" {
			if k != "" && k != keyword && fromFirstWord(rest) == "" {
				return "", fmt.Errorf("has both %s and %s", keyword, k)
			}
			continue
		}
		if k == "" || negation.MatchString(rest) || strings.Contains(plain, "[ ]") {
			return "", fmt.Errorf("does not open with one of %s", c)
		}
		// In "YES, no gaps" the second keyword is only a word of the remark.
		other, after := c.starts(rest[len(alternative.FindString(rest)):])
		if other != "" && other != k && !wordFollows.MatchString(after) {
			return "", fmt.Errorf("has both %s and %s", k, other)
		}
		keyword = k
	}
	if keyword == "" {
		return "", errors.New("is empty")
	}
	return keyword, nil
}

func (c Choices) String() string {
	var keywords []string
	for _, k := range c {
		keywords = append(keywords, k)
	}
	slices.Sort(keywords)
	return strings.Join(slices.Compact(keywords), ", ")
}

// Choice reads the keyword under a label. Further labels are other spellings of
// the first; written more than once, the field must agree with itself.
func (f Form) Choice(c Choices, labels ...string) (string, error) {
	var keyword string
	for _, s := range f.All(labels...) {
		if trim(s.Body) == "" {
			s.Body = s.Remark
		}
		k, err := c.Read(s.Body)
		if err != nil {
			return "", fmt.Errorf("%s %w", labels[0], err)
		}
		if keyword != "" && k != keyword {
			return "", fmt.Errorf("%s is given twice, as %s and %s", labels[0], keyword, k)
		}
		keyword = k
	}
	if keyword == "" {
		return "", fmt.Errorf("%s is missing", labels[0])
	}
	return keyword, nil
}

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

var (
	none = regexp.MustCompile(`(?i)^(?:none|nothing|nil|n/?a|not applicable|无|没有|なし|없음|keine|aucune?|ningun[oa]|нет|no(?: \pL[\pL-]*){0,3} (?:concerns?|changes?|issues?|objections?|blockers?|conditions?|challenges?|disagreements?))(?:$|[^\pL\d].*)|^no[.!]?$`)
	// "None of the plans ..." and "Nothing bounds ..." are findings.
	finding   = regexp.MustCompile(`(?i)^(?:none|nothing) +\pL`)
	stillNone = regexp.MustCompile(`(?i)^(?:none|nothing) +(?:at|that|so far|yet|now|left|new|else|further|more|here|found|needed|required|necessary|proposed|remain\w*|outstanding|identified|noted|raised|blocking|major|significant|material|from|for|on|to|this|beyond|since|as|because|of (?:note|substance))\b`)
	exception = regexp.MustCompile(`(?i)\b(?:but|except|apart|aside|other than|however|besides|though|although|beyond|provided|unless|as long as|must|should|needs? to)\b|\[blocking\]|\d[.)] |但|除了`)
)

// None reports whether text only says that there is nothing to list.
func None(text string) bool {
	t := strings.Join(strings.Fields(fromFirstWord(Plain(text))), " ")
	if t == "" {
		return true
	}
	return none.MatchString(t) && !exception.MatchString(t) && (!finding.MatchString(t) || stillNone.MatchString(t))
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
