package form

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	formatting     = strings.NewReplacer("*", "", "`", "", "\ufeff", "", "：", ":", "【", "[", "】", "]", "［", "[", "］", "]", "\u3000", " ", `\[`, "[", `\]`, "]")
	entryMark      = regexp.MustCompile(`^\s*(?:#+\s*)?(?:[*_]{0,2}\(?\d{1,3}(?:[.)][*_]{0,2}\s|[、）．])|[-*+•]\s)\s*`)
	onlyFormatting = regexp.MustCompile(`^[-=*_\s]{3,}$|^[*_#\s]*$`)
	severityMark   = regexp.MustCompile(`(?i)^(?:[a-z][.)])?[\pN\pP\s]*\[[_ ]*(blocking|minor)[_ ]*\][_:\s]*`) // after numbering of any kind
	otherMark      = regexp.MustCompile(`^\[\pL{2,}\](?:[^(\[]|$)`)
)

// unformatted is text less its formatting. Struck-out words stay: they were written.
func unformatted(text string) string {
	text = formatting.Replace(entryMark.ReplaceAllString(text, ""))
	return strings.TrimRight(strings.Trim(text, "#_ \t\n"), ".。_")
}

// filledLines returns the lines of text that have more than formatting.
func filledLines(text string) []string {
	return slices.DeleteFunc(strings.Split(text, "\n"), onlyFormatting.MatchString)
}

// IsNone reports whether text is the form's word none, and nothing else.
func IsNone(text string) bool {
	all := filledLines(text)
	return len(all) == 1 && strings.EqualFold(unformatted(all[0]), "none")
}

func hasBlockingMark(text string) bool {
	return strings.Contains(strings.ToLower(strings.NewReplacer("_", "", " ", "").Replace(formatting.Replace(text))), "[blocking]")
}

type entry struct {
	text   string // less its number or bullet
	listed bool
}

// entries cuts a list. Only fenced code or an indented line continues an entry, and the line does not if it
// opens with a mark of any kind, a label, the list's next number or, among picks, a row's id.
func entries(text string, picks bool) (all []entry) {
	if IsNone(text) {
		return nil
	}
	depth, nested := 0, 0 // of the open entry: its indent, and how far a list inside it has counted
	rest := filledLines(text)
	for i := 0; i < len(rest); i++ {
		line := rest[i]
		if code := fenced(rest[i:]); i > 0 && code != nil {
			all[len(all)-1].text += "\n" + strings.Join(code, "\n")
			i += len(code) - 1
			continue
		}
		indent, words := len(line)-len(strings.TrimLeft(line, " \t")), unformatted(line)
		opens := severityMark.MatchString(words) || otherMark.MatchString(words) || anyLabel.MatchString(Plain(line)) ||
			picks && rowID.MatchString(words) || follows(line, len(all)) && !follows(line, nested)
		if i > 0 && indent > depth && !opens {
			all[len(all)-1].text += "\n" + line
			if follows(line, nested) {
				nested++
			}
			continue
		}
		depth, nested = indent, 0
		all = append(all, entry{strings.TrimSpace(entryMark.ReplaceAllString(line, "")), entryMark.MatchString(line)})
	}
	return all
}

// fenced returns the block of code that lines open with, or nil. A fence that is never closed, or that holds a label, is none.
// The rule is not markdown.Fence's: it knows no tildes and no nesting, and stored ballots are recounted by it.
func fenced(lines []string) []string {
	if !strings.HasPrefix(strings.TrimSpace(lines[0]), "```") {
		return nil
	}
	for i, line := range lines[1:] {
		switch line = strings.TrimSpace(line); {
		case anyLabel.MatchString(line):
			return nil
		case strings.Trim(line, "`") == "":
			return lines[:i+2]
		}
	}
	return nil
}

// follows reports whether line has the number after n, however it is indented.
func follows(line string, n int) bool {
	return strings.Trim(entryMark.FindString(line), " \t#*_().、）．") == strconv.Itoa(n+1)
}

// A Mark is what a concern opens with.
type Mark string

// The marks.
const (
	Unmarked Mark = ""
	Minor    Mark = "minor"
	Blocking Mark = "blocking"
)

// A Concern is one entry of a Concerns field, with its mark still in its text.
type Concern struct {
	Text string
	Mark Mark
}

// ReadConcerns reads a Concerns field. A mark with nothing after it, or only none, marks nothing.
func ReadConcerns(text string) (concerns []Concern) {
	for _, e := range entries(text, false) {
		c, words := Concern{Text: e.text}, unformatted(e.text)
		if m := severityMark.FindStringSubmatch(words); m != nil && len(words) > len(m[0]) && !strings.EqualFold(words[len(m[0]):], "none") {
			c.Mark = Mark(strings.ToLower(m[1]))
		}
		concerns = append(concerns, c)
	}
	return concerns
}
