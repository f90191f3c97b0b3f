package form

import (
	"regexp"
	"slices"
	"strings"
)

// A Line is one line of a reply, with its line ending.
type Line struct {
	Text string
	// Literal lines only show text: they are in a code block, a quotation or
	// another's delimited block, so they never carry a label.
	Literal bool
	wrapper bool // a fence around the whole reply
}

// Lines splits text and marks the lines that are literal. Lists and paragraphs
// are deliberately not parsed as CommonMark would: models write a field right
// under a quotation, and lazy continuation would swallow it.
func Lines(text string) []Line {
	lines := split(text)
	markLiteral(lines)
	return lines
}

func split(text string) []Line {
	var lines []Line
	for l := range strings.Lines(text) {
		lines = append(lines, Line{Text: l})
	}
	return lines
}

func trim(s string) string {
	return strings.TrimSpace(strings.TrimPrefix(s, "\ufeff"))
}

func indent(s string) int {
	lead := s[:len(s)-len(strings.TrimLeft(s, " \t"))]
	return len(lead) + 3*strings.Count(lead, "\t")
}

var (
	fenceLine = regexp.MustCompile("^(?:[-*+] +|\\d+[.)] +)?(?:(`{3,})([^`]*)|(~{3,})(.*))$")
	tagOpens  = regexp.MustCompile(`^<([A-Z][A-Z_]+|blockquote|pre)(?:\s[^<>]*)?>`)
	tagCloses = regexp.MustCompile(`</([A-Z][A-Z_]+|blockquote|pre)>`)
)

func opensFence(line string) string {
	if !strings.Contains(line, "```") && !strings.Contains(line, "~~~") {
		return ""
	}
	m := fenceLine.FindStringSubmatch(trim(line))
	if m == nil {
		return ""
	}
	return m[1] + m[3]
}

func closesFence(line, fence string) bool {
	t := trim(line)
	return strings.HasPrefix(t, fence) && strings.Trim(t, fence[:1]) == ""
}

func markLiteral(lines []Line) {
	lastClose := map[string]int{}
	for i, l := range lines {
		if !strings.Contains(l.Text, "</") {
			continue
		}
		for _, m := range tagCloses.FindAllStringSubmatch(l.Text, -1) {
			lastClose[m[1]] = i
		}
	}
	var fence, tag string
	base := -1
	for i := range lines {
		l, t := &lines[i], trim(lines[i].Text)
		if t != "" && (base < 0 || indent(l.Text) < base) {
			base = indent(l.Text)
		}
		if m := tagOpens.FindStringSubmatch(t); m != nil && fence == "" && tag == "" && lastClose[m[1]] > i {
			tag = m[1]
		}
		switch {
		case tag != "":
			l.Literal = true
			if strings.Contains(t, "</"+tag+">") {
				tag = ""
			}
		case fence != "":
			l.Literal = true
			if closesFence(t, fence) {
				fence = ""
			}
		default:
			fence = opensFence(t)
			l.Literal = fence != "" || strings.HasPrefix(t, ">") || strings.HasPrefix(t, "<!--") ||
				t != "" && indent(l.Text) >= base+4
		}
	}
}

// lines is Lines for a reply to this form: a fence around the whole reply is
// unwrapped, and a terminator on the last line counts even after a fence that
// was never closed.
func (s *Spec) lines(text string) []Line {
	lines := split(text)
	var filled []int
	for i, l := range lines {
		if trim(l.Text) != "" {
			filled = append(filled, i)
		}
	}
	if first, last, ok := s.wrapper(lines, filled); ok {
		lines[first].wrapper, lines[last].wrapper = true, true
		markLiteral(lines[first+1 : last])
		return lines
	}
	markLiteral(lines)
	if n := len(filled); n > 0 && s.isEnd(lines[filled[n-1]].Text) {
		lines[filled[n-1]].Literal = false
	}
	return lines
}

func (s *Spec) wrapper(lines []Line, filled []int) (first, last int, ok bool) {
	n := len(filled)
	if n < 4 {
		return 0, 0, false
	}
	at := func(i int) string { return lines[filled[i]].Text }
	open, end := 0, n-1
	endsInside := s.isEnd(at(n - 2))
	if !endsInside {
		if end = n - 2; !s.isEnd(at(n - 1)) {
			return 0, 0, false
		}
	}
	if opensFence(at(0)) == "" {
		// One line of chatter may come first, but not a line of the form.
		if _, labelled := s.match(at(0)); labelled || ackLine.MatchString(Plain(at(0))) {
			return 0, 0, false
		}
		open = 1
	}
	fence := opensFence(at(open))
	if fence == "" || open == end || !closesFence(at(end), fence) {
		return 0, 0, false
	}
	// Words, a code block and the terminator are a free reply unless the block opens as the form does.
	if _, labelled := s.match(at(open + 1)); open == 1 && !endsInside && !labelled && !ackLine.MatchString(Plain(at(open+1))) {
		return 0, 0, false
	}
	// With the terminator outside, two separate code blocks would look like one wrapper.
	if !endsInside && slices.ContainsFunc(filled[open+1:end], func(i int) bool { return closesFence(lines[i].Text, fence) }) {
		return 0, 0, false
	}
	return filled[open], filled[end], true
}
