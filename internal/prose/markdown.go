// Package prose writes out the text of users and researchers so that it cannot act: in Markdown, in JSON and in a CI log.
package prose

import (
	"slices"
	"strings"

	"council/internal/inert"
	"council/internal/lazy"
	"council/internal/markdown"
)

// Markdown is text as CommonMark or GitHub's Markdown that shows the same words. It has no HTML, no image,
// no mention, no link but a bare address, no heading above the fourth level, and leaves nothing open at its end.
func Markdown(text string) string {
	var out []string
	apart := func() {
		if len(out) > 0 && out[len(out)-1] != "" {
			out = append(out, "")
		}
	}
	var last markdown.Block
	for _, b := range markdown.Parse(text) {
		// Only a line may follow a line, and not one that a list or a quotation would swallow.
		if b.Kind != markdown.Line || last.Kind != markdown.Line || b.Prefix == "" && last.Prefix != "" {
			apart()
		} else if !b.Item() && b.Text != "" && last.Text != "" {
			out[len(out)-1] += "  " // the line break stays one
		}
		switch b.Kind {
		case markdown.Line:
			out = append(out, b.Prefix+opening(Inline(b.Text)))
		case markdown.Heading:
			out = append(out, b.Prefix+"#### "+Inline(b.Text))
		case markdown.Code:
			if slices.Contains(drawn, strings.ToLower(b.Info)) {
				b.Info = ""
			}
			code := strings.TrimSuffix(Fenced(b.Text, b.Info), "\n")
			out = append(out, b.Prefix+strings.ReplaceAll(code, "\n", "\n"+b.Hanging()))
		case markdown.Table:
			out = append(out, strings.TrimSuffix(Grid(b.Rows, nil), "\n"))
		case markdown.Blank:
		}
		last = b
	}
	return strings.TrimRight(strings.Join(out, "\n"), "\n") + "\n"
}

// drawn are the languages that GitHub does not show as code: it draws them, which can load an image, or offers to commit them.
var drawn = []string{"mermaid", "geojson", "topojson", "stl", "math", "suggestion"}

// opening keeps a line from being a heading, or the rule that makes a heading or a table of the line above.
func opening(line string) string {
	if line != "" && (line[0] == '#' || strings.Trim(line, "=-|: \t") == "") {
		return `\` + line
	}
	return line
}

// Fenced is code in a fence that it cannot close.
func Fenced(code, language string) string {
	fence := inert.Fence(inert.Text(code))
	return fence + language + "\n" + strings.TrimRight(inert.Text(code), "\n") + "\n" + fence + "\n"
}

// Grid is a table, the head first. If first is set, it may wrap the first cell of the body's row i in a link.
func Grid(rows [][]string, first func(i int, cell string) string) string {
	var b strings.Builder
	for i, row := range rows {
		for j, cell := range row {
			if cell = inline(inert.Line(cell), true); i > 0 && j == 0 && first != nil {
				cell = first(i-1, cell)
			}
			b.WriteString("| " + cell + " ")
		}
		if b.WriteString("|\n"); i == 0 {
			b.WriteString("|" + strings.Repeat("---|", len(row)) + "\n")
		}
	}
	return b.String()
}

// Inline is Markdown for text on one line, after something else.
func Inline(text string) string {
	return inline(strings.ReplaceAll(inert.Text(text), "\n", " "), false)
}

// inAddress matches the end of a bare address. A viewer would take a backtick there into its link, and read the code as markup.
var inAddress = lazy.Regexp(`(?i)(://|www\.)[^ ]*$`)

func inline(text string, inTable bool) string {
	var b strings.Builder
	var open []string // marks of emphasis, the innermost last
	for _, s := range append(markdown.Spans(text), markdown.Span{}) {
		wanted := map[string]bool{"**": s.Strong, "*": s.Emphasis}
		for slices.ContainsFunc(open, func(mark string) bool { return !wanted[mark] }) {
			b.WriteString(open[len(open)-1])
			open = open[:len(open)-1]
		}
		for _, mark := range []string{"**", "*"} {
			if wanted[mark] && !slices.Contains(open, mark) {
				b.WriteString(mark)
				open = append(open, mark)
			}
		}
		if !s.Code || inTable && strings.Contains(s.Text, `\|`) { // viewers differ on where that cell ends
			b.WriteString(escape(s.Text))
			continue
		}
		if sofar := b.String(); inAddress().MatchString(sofar[strings.LastIndexByte(sofar, ' ')+1:]) {
			b.WriteString(" ")
		}
		b.WriteString(codeSpan(s.Text))
	}
	if inTable {
		return strings.ReplaceAll(b.String(), "|", `\|`)
	}
	return b.String()
}

// Span is Markdown for a name or a path as code, on one line.
func Span(code string) string {
	if code = inert.Line(code); code == "" {
		return ""
	}
	return codeSpan(code)
}

func codeSpan(code string) string {
	if !strings.Contains(code, "`") {
		return "`" + code + "`"
	}
	ticks := inert.Fence(code)
	return ticks + " " + code + " " + ticks
}

// active matches a bare address or a name with underscores, which stay whole, or else something that a viewer would act on.
var active = lazy.Regexp("https?://[\\w./?=%#:+~@-]+|[\\pL\\d]+(?:_+[\\pL\\d]+)+|\\\\[A-Za-z\\d]|&#?\\w+;|< ?|\\][(:]|[\\\\`*_~]")

// escape is the one place where text is kept from acting. Entities stand where a bare address could swallow a backslash.
func escape(text string) string {
	text = active().ReplaceAllStringFunc(text, func(m string) string {
		switch {
		case strings.Contains(m, "://"): // it has to lead to the same place
			return mention().ReplaceAllString(m, "$1%40$2")
		case m == "`":
			return "&#96;"
		case m == "<":
			return "&lt;"
		case m[0] == '&':
			return "&amp;" + m[1:]
		case m[0] == ']':
			return `]\` + m[1:]
		case len(m) == 1:
			return `\` + m
		}
		return m
	})
	return mention().ReplaceAllString(text, "$1@&#8203;$2")
}

// mention matches how the name of a user or a team begins, and not an email address. GitHub looks
// for it after rendering, so no escape helps, and a space without width has to part the two.
var mention = lazy.Regexp(`(^|[^A-Za-z\d])@([\pL\d_])`)

var tagOrLink = lazy.Regexp(`<[A-Za-z/!?]|\][(:]|&[#A-Za-z]\w*;`)

// Plain is text for a field that is meant to be plain. It looks the same, and
// has no mention, tag, link or image for a viewer that takes it for Markdown anyway.
func Plain(text string) string {
	text = tagOrLink().ReplaceAllStringFunc(inert.Text(text), func(m string) string { return m[:1] + "\u200b" + m[1:] })
	return Loggable(mention().ReplaceAllString(text, "$1@\u200b$2"))
}
