package form

import (
	"slices"
	"strconv"
	"strings"

	"council/internal/lazy"
	"council/internal/markdown"
)

var (
	formatting     = strings.NewReplacer("*", "", "`", "", "\ufeff", "", "：", ":", "【", "[", "】", "]", "［", "[", "］", "]", "\u3000", " ", `\[`, "[", `\]`, "]")
	entryMark      = lazy.Regexp(`^\s*(?:#+\s*)?(?:[*_]{0,2}\(?\d{1,3}(?:[.)][*_]{0,2}\s|[、）．])|[-*+•]\s)\s*`)
	onlyFormatting = lazy.Regexp(`^[-=*_\s]{3,}$|^[*_#\s]*$`)
	severityMark   = lazy.Regexp(`(?i)^(?:[a-z][.)])?[\pN\s.:()（）、．*_#–—-]*\[[_ ]*(blocking|minor)[_ ]*\][_:\s]*`) // after numbering of any kind
	otherMark      = lazy.Regexp(`^\[\pL{2,}\](?:[^(\[]|$)`)
)

// unformatted is text less its formatting. Struck-out words stay: they were written.
func unformatted(text string) string {
	text = formatting.Replace(entryMark().ReplaceAllString(text, ""))
	return strings.TrimRight(strings.Trim(text, "#_ \t\n"), ".。_")
}

// filledLines returns the lines of text that have more than formatting.
func filledLines(text string) []string {
	return slices.DeleteFunc(strings.Split(text, "\n"), onlyFormatting().MatchString)
}

// IsNone reports whether text is the form's word none, and nothing else.
func IsNone(text string) bool {
	all := filledLines(text)
	return len(all) == 1 && strings.EqualFold(unformatted(all[0]), "none")
}

func hasBlockingMark(text string) bool {
	return strings.Contains(strings.ToLower(strings.NewReplacer("_", "", " ", "").Replace(formatting.Replace(text))), "[blocking]")
}

var (
	// wrapped is a line break inside a sentence.
	wrapped = lazy.Regexp(`([\pL\d,;)\x60])[ \t\r]*\n[ \t]*([\p{Ll}(\x60])`)
	// nextItem is what opens another item inside a line: a mark, or after a sentence a number, a bullet, a symbol or a label.
	nextItem = lazy.Regexp(`(?i:<br)|\S[\s*]+\[\pL{2,}\](?:[^(\[]|$)|[.!?;。！？；][*_]*\s+(?:\(?\d{1,2}[.)]\s|[-*+•]\s|\p{So}|[*_]*\p{Lu}[\p{Lu} ]{2,}[*_]*:)`)
	codeSpan = lazy.Regexp("`[^`\n]+`")
)

// holdsMore reports whether an entry has more than one paragraph or item. Only the first would be what its mark says.
func holdsMore(text string) bool {
	text = severityMark().ReplaceAllString(formatting.Replace(codeSpan().ReplaceAllString(text, "code")), "")
	text = wrapped().ReplaceAllString(text, "$1 $2")
	return strings.Contains(text, "\n") || nextItem().MatchString(text)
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
	rest := strings.Split(text, "\n")
	for i := 0; i < len(rest); i++ {
		line := rest[i]
		if onlyFormatting().MatchString(line) {
			continue
		}
		if code := fenced(rest[i:]); len(all) > 0 && code != nil {
			all[len(all)-1].text += "\n" + strings.Join(code, "\n")
			i += len(code) - 1
			continue
		}
		indent, words := len(line)-len(strings.TrimLeft(line, " \t")), unformatted(line)
		opens := severityMark().MatchString(words) || otherMark().MatchString(words) || anyLabel().MatchString(Plain(line)) ||
			picks && rowID().MatchString(words) || follows(line, len(all)) && !follows(line, nested)
		if len(all) > 0 && indent > depth && !opens {
			if strings.TrimSpace(rest[i-1]) == "" {
				all[len(all)-1].text += "\n"
			}
			all[len(all)-1].text += "\n" + line
			if follows(line, nested) {
				nested++
			}
			continue
		}
		depth, nested = indent, 0
		all = append(all, entry{strings.TrimSpace(entryMark().ReplaceAllString(line, "")), entryMark().MatchString(line)})
	}
	return all
}

// fenced returns the block of code that lines open with, or nil. A fence that is never closed, or that holds a label, is none.
func fenced(lines []string) []string {
	var fence markdown.Fence
	for i, line := range lines {
		if line = strings.TrimSpace(line); !fence.Read(line) || anyLabel().MatchString(line) {
			return nil
		} else if !fence.Open() {
			return lines[:i+1]
		}
	}
	return nil
}

// follows reports whether line has the number after n, however it is indented.
func follows(line string, n int) bool {
	return strings.Trim(entryMark().FindString(line), " \t#*_().、）．") == strconv.Itoa(n+1)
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
		if m := severityMark().FindStringSubmatch(words); m != nil && len(words) > len(m[0]) && !strings.EqualFold(words[len(m[0]):], "none") {
			c.Mark = Mark(strings.ToLower(m[1]))
		}
		concerns = append(concerns, c)
	}
	return concerns
}
