package form

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"council/internal/lazy"
)

var (
	struck   = lazy.Regexp(`~~[^~]*~~`)
	emphasis = strings.NewReplacer("*", "", "`", "", "__", "", "\ufeff", "", "：", ":", "（", "(", "）", ")", "，", ",", "\u00a0", " ", "\u3000", " ")
)

// Plain strips emphasis and struck-out words, and narrows full-width punctuation.
func Plain(s string) string {
	return strings.Trim(emphasis.Replace(struck().ReplaceAllString(s, "")), "_ \t\r\n")
}

// Respaced gives text ordinary spaces and line breaks, where it has those of a web page or an old editor.
func Respaced(text string) string { return respacing.Replace(text) }

var respacing = strings.NewReplacer("\u00a0", " ", "\u202f", " ", "\r\n", "\n", "\r", "\n")

func isWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func fromFirstWord(s string) string {
	return strings.TrimLeftFunc(s, func(r rune) bool { return !isWord(r) })
}

// An Ack says which document a reply answers.
type Ack struct {
	Document string `json:"document"` // FUSION, MOTION, ...
	Run      string `json:"run"`
	Tag      string `json:"tag"`
	Line     string `json:"-"` // as written
}

var ackLine = lazy.Regexp(`(?i)^[#\s>•_-]*(?:\d+[.)]\s+)?ACK:?\s+([A-Z]+):?\s+(?:run[=:]\s*)?["'<]?([^\s"'<>,]+)["'>]?,?\s+(?:(?:sha|tag)[=:]\s*)?["'<]?([0-9a-f]{6,64})\b`)

// Ack finds the acknowledgement, which must stand before the first label.
func (f Form) Ack() (ack Ack, line string, ok bool) {
	if acks := f.Acks(); len(acks) > 0 {
		return acks[0], acks[0].Line, true
	}
	return Ack{}, "", false
}

// Acks returns every acknowledgement that stands before the first label.
func (f Form) Acks() (acks []Ack) {
	for _, s := range f.Sections {
		if s.Label != "" {
			break
		}
		for _, l := range Lines(s.Body) {
			if m := ackLine().FindStringSubmatch(Plain(l.Text)); m != nil && !l.Literal {
				acks = append(acks, Ack{strings.ToUpper(m[1]), m[2], strings.ToLower(m[3]), l.Text})
			}
		}
	}
	return acks
}

// Choices maps each spelling of a keyword to the keyword.
type Choices map[string]string

var (
	choiceLead  = lazy.Regexp(`^(?:I VOTE|MY VOTE IS|STILL|NOW|REMAINS?)\b`)
	alternative = lazy.Regexp(`^[\s\])"'_]*(?:[|/,;&→]|-?=?>|OR\b|AND\b)?[\s\[("'_]*(?:OR\b\s*)?`)
	wordFollows = lazy.Regexp(`^ (?:[^O\W]|O[^R]|OR\w)`)
	negation    = lazy.Regexp(`^\s*(?:\?|[:=(–—-]\s*(?:NO|NOT|FALSE)\s*[.)!]*$|IS NOT\b|ISN.T\b|\W*NOT YET\W*$)`)
	retraction  = lazy.Regexp(`\b(?:(?:CHANG|SWITCH)(?:ING|ED)(?: \w+){0,2} TO|WAIT|MAKE THAT|I MEAN|CORRECTION)\W+`)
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
		line := fromFirstWord(choiceLead().ReplaceAllString(fromFirstWord(plain), ""))
		if l.Literal || line == "" {
			continue
		}
		k, rest := c.starts(line)
		if at := retraction().FindStringIndex(line); at != nil {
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
		if k == "" || negation().MatchString(rest) || strings.Contains(plain, "[ ]") {
			return "", fmt.Errorf("does not open with one of %s", c)
		}
		// In "YES, no gaps" the second keyword is only a word of the remark.
		other, after := c.starts(rest[len(alternative().FindString(rest)):])
		if other != "" && other != k && !wordFollows().MatchString(after) {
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
