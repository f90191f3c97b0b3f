package form

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"council/internal/lazy"
)

// A role is what a line of a prompt proves, when a reply has it too.
type role int

const (
	bare        role = iota // a label, ACK or terminator, which every reply repeats
	material                // inside a tagged block, which a reply may quote
	instruction             // the prompt's own words, a placeholder or a block's tag
	frame                   // the prompt's first or last line
)

// A saidLine is one that is not blank, as it is compared.
type saidLine struct {
	text  string
	index int // among all the lines
	role  role
}

func saidLines(lines []string) []saidLine {
	var said []saidLine
	for i, l := range lines {
		if text := strings.Join(strings.Fields(Plain(strings.TrimLeft(l, ">#│ \t"))), " "); text != "" {
			said = append(said, saidLine{text: text, index: i})
		}
	}
	return said
}

var blockTag = lazy.Regexp(`^<([A-Z][A-Z_]+)(?: [^<>]*)?>$`)

func promptLines(prompt string) []saidLine {
	lines := saidLines(strings.Split(prompt, "\n"))
	closer := ""
	for i := range lines {
		l := &lines[i]
		wordy := strings.Count(l.text, " ") >= 3 && strings.ContainsFunc(l.text, unicode.IsLower)
		switch {
		case i == 0, i == len(lines)-1:
			l.role = frame
		case l.text == closer:
			l.role, closer = instruction, ""
		case closer != "":
			l.role = material
		case blockTag().MatchString(l.text):
			l.role, closer = instruction, "</"+blockTag().FindStringSubmatch(l.text)[1]+">"
		case (wordy || strings.ContainsAny(l.text, "<|")) && !ackLine().MatchString(l.text):
			l.role = instruction
		}
	}
	return lines
}

// Unechoed returns a reply without any echo of its prompt, whole or in part.
// An echo is a run of the prompt's lines that holds two of its instructions or
// placeholders, or its first or last line; so a reply may quote the material
// that it was shown. A reply that has nothing but the form's own lines is all echo.
func Unechoed(reply, prompt string) string {
	asked := promptLines(prompt)
	if len(asked) == 0 {
		return reply
	}
	lines := slices.Collect(strings.Lines(withoutWhole(reply, asked[0].text, asked[len(asked)-1].text)))
	said := saidLines(lines)
	places := map[string][]int{}
	for i, l := range asked {
		if l.role >= instruction {
			places[l.text] = append(places[l.text], i)
		}
	}
	if onlyForm(said, asked) {
		return ""
	}
	for i := 0; i < len(said); i++ {
		for _, at := range places[said[i].text] {
			if first, last, ok := echoAround(said, asked, i, at); ok {
				clear(lines[said[first].index : said[last].index+1])
				i = last
				break
			}
		}
	}
	if rest := strings.Join(lines, ""); rest != reply {
		return strings.TrimLeft(rest, "\r\n")
	}
	return reply
}

// withoutWhole cuts from the prompt's first line to its last, however the lines between were wrapped or escaped.
func withoutWhole(reply, first, last string) string {
	if !strings.Contains(reply, last[strings.LastIndex(last, " ")+1:]) {
		return reply
	}
	loose := func(line string) string {
		return strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(line, "")), " ", `[\s>]+`)
	}
	return regexp.MustCompile(`(?m)^[^<\n]{0,20}`+loose(first)+`(?s:.*?)`+loose(last)).ReplaceAllString(reply, "")
}

func onlyForm(said, asked []saidLine) bool {
	roles := map[string]role{}
	for _, l := range asked {
		if l.role != material {
			roles[l.text] = l.role
		}
	}
	copied := false
	for _, l := range said {
		r, ok := roles[l.text]
		if !ok && !ackLine().MatchString(l.text) {
			return false
		}
		copied = copied || r >= instruction
	}
	return copied
}

// echoAround widens the match of said[i] with asked[at], and reports whether those lines of said are an echo.
func echoAround(said, asked []saidLine, i, at int) (first, last int, ok bool) {
	source := func(n int) saidLine {
		if n < 0 || n >= len(said) || n+at-i < 0 || n+at-i >= len(asked) {
			return saidLine{}
		}
		return asked[n+at-i]
	}
	same := func(n int) bool { return source(n).text != "" && source(n).text == said[n].text }
	ends := func(n int) bool { return strings.HasPrefix(said[n].text, "END-OF-") }
	first, last = i, i
	for same(first-1) && !ends(first-1) { // a terminator before an echo is the reply's own
		first--
	}
	for same(last + 1) {
		last++
	}
	instructions := 0
	for n := first; n <= last; n++ {
		if source(n).role == instruction {
			instructions++
		}
		ok = ok || instructions > 1 || source(n).role == frame
	}
	if next := source(last + 1); next.role > bare && len(said[last+1].text) > 20 && strings.HasPrefix(next.text, said[last+1].text) {
		last++ // the echo broke off in this line
	}
	for source(last).role == bare && !ends(last) { // a label after an echo is the reply's own
		last--
	}
	return first, last, ok
}
