package form

import (
	"slices"
	"strings"

	"council/internal/lazy"
	"council/internal/markdown"
)

// A Line is one line of a reply, with its line ending.
type Line struct {
	Text string
	// Literal means that the line is in a code block, a quotation or a block between tags.
	// Such a line never carries a label.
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
	tagOpens  = lazy.Regexp(`^<([A-Z][A-Z_]+|blockquote|pre)(?:\s[^<>]*)?>`)
	tagCloses = lazy.Regexp(`</([A-Z][A-Z_]+|blockquote|pre)>`)
)

func markLiteral(lines []Line) {
	lastClose := map[string]int{}
	for i, l := range lines {
		if !strings.Contains(l.Text, "</") {
			continue
		}
		for _, m := range tagCloses().FindAllStringSubmatch(l.Text, -1) {
			lastClose[m[1]] = i
		}
	}
	var fence markdown.Fence
	var tag string
	base := -1
	for i := range lines {
		l, t := &lines[i], trim(lines[i].Text)
		if t != "" && (base < 0 || indent(l.Text) < base) {
			base = indent(l.Text)
		}
		if m := tagOpens().FindStringSubmatch(t); m != nil && !fence.Open() && tag == "" && lastClose[m[1]] > i {
			tag = m[1]
		}
		switch {
		case tag != "":
			l.Literal = true
			if strings.Contains(t, "</"+tag+">") {
				tag = ""
			}
		case fence.Read(t):
			l.Literal = true
		default:
			l.Literal = strings.HasPrefix(t, ">") || strings.HasPrefix(t, "<!--") || t != "" && indent(l.Text) >= base+4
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

// wrapper finds the two lines of a fence around the whole reply. filled has the indexes of the lines that are not blank.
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
	if !markdown.OpensFence(at(0)) {
		// One line of chatter may come first, but not a line of the form.
		if _, labelled := s.match(at(0)); labelled || ackLine().MatchString(Plain(at(0))) {
			return 0, 0, false
		}
		open = 1
	}
	var fence markdown.Fence
	if !fence.Read(at(open)) || open == end || !fence.ClosedBy(at(end)) {
		return 0, 0, false
	}
	// Words, a code block and the terminator are a free reply unless the block opens as the form does.
	if _, labelled := s.match(at(open + 1)); open == 1 && !endsInside && !labelled && !ackLine().MatchString(Plain(at(open+1))) {
		return 0, 0, false
	}
	// With the terminator outside, two separate code blocks would look like one wrapper.
	if !endsInside && slices.ContainsFunc(filled[open+1:end], func(i int) bool { return fence.ClosedBy(lines[i].Text) }) {
		return 0, 0, false
	}
	return filled[open], filled[end], true
}
