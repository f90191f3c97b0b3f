package ui

import (
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"council/internal/inert"
	"council/internal/markdown"
)

// prose renders somebody's Markdown, each line after a margin, so that none can pass for the engine's.
func (t *Terminal) prose(margin, text string) {
	for _, b := range markdown.Parse(text) {
		switch b.Kind {
		case markdown.Blank:
			t.write(strings.TrimRight(margin, " ") + "\n")
		case markdown.Line:
			t.wrapped(margin+b.Prefix, margin+b.Hanging(), t.styled(t.plain, b.Text))
		case markdown.Heading:
			t.wrapped(margin+b.Prefix, margin+b.Hanging(), t.styled(t.bold, b.Text))
		case markdown.Code: // not wrapped, so that it can be copied
			for line := range strings.SplitSeq(b.Text, "\n") {
				t.write(margin + b.Hanging() + "  " + t.code.TabWidth(lipgloss.NoTabConversion).Render(line) + "\n")
			}
		case markdown.Table:
			t.table(margin, b.Rows)
		}
	}
}

// styled shows one line's emphasis. Code keeps its backticks, which mark it where there is no colour.
func (t *Terminal) styled(style lipgloss.Style, line string) string {
	var b strings.Builder
	for _, s := range markdown.Spans(line) {
		look := style.Bold(s.Strong || style.GetBold()).Italic(s.Emphasis)
		if s.Code {
			look, s.Text = t.code.Inherit(look), "`"+s.Text+"`"
		}
		b.WriteString(look.Render(s.Text))
	}
	return b.String()
}

// wrapped writes a line that is inert already, after first, and what does not fit after rest.
func (t *Terminal) wrapped(first, rest, line string) {
	width, _ := t.size()
	if room := min(width, 110) - ansi.StringWidth(first); room > 10 {
		line = ansi.Wrap(line, room, "")
	}
	t.write(first + strings.ReplaceAll(line, "\n", "\n"+rest) + "\n")
}

// table shows columns if they fit, and otherwise each row as a list, so that nothing is cut.
func (t *Terminal) table(margin string, rows [][]string) {
	cell := func(text string) string { return t.styled(t.plain, inert.Line(text)) }
	lines := aligned(rows, cell)
	width, _ := t.size()
	if width == 0 || len(rows) == 1 || !slices.ContainsFunc(lines, func(l string) bool { return ansi.StringWidth(margin+l) > width }) {
		lines[0] = t.dim.Render(ansi.Strip(lines[0]))
		t.write(margin + strings.Join(lines, "\n"+margin) + "\n")
		return
	}
	for _, row := range rows[1:] {
		var cells []string
		for i := 1; i < min(len(row), len(rows[0])); i++ {
			cells = append(cells, t.dim.Render(ansi.Strip(cell(rows[0][i]))+":")+" "+cell(row[i]))
		}
		t.wrapped(margin, margin, t.styled(t.bold, inert.Line(strings.Join(row[:min(len(row), 1)], ""))))
		t.wrapped(margin+"  ", margin+"  ", strings.Join(cells, " · "))
	}
}
