// Package ui is what a person sees: the configure prompts, checkpoints, the live
// board and a report in the terminal. All text from elsewhere is made inert here.
package ui

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"council/internal/inert"
	"council/internal/prose"
	_ "council/internal/ui/dark" // imported for its side effect, which that package explains
)

// A Terminal is an output stream, which may or may not be a terminal.
type Terminal struct {
	in                                      io.Reader // nil if it only writes
	out                                     io.Writer
	to                                      io.Writer // out, unless the text is being gathered for a pager
	plain, bold, dim, good, warn, bad, code lipgloss.Style
}

// NewTerminal styles what it writes to out as far as out allows.
func NewTerminal(out io.Writer) *Terminal {
	plain := lipgloss.NewRenderer(out).NewStyle()
	colour := func(n string) lipgloss.Style { return plain.Foreground(lipgloss.Color(n)) }
	return &Terminal{
		out: out, to: out, plain: plain, bold: plain.Bold(true), dim: plain.Faint(true),
		good: colour("2"), warn: colour("3"), bad: colour("1"), code: colour("6"),
	}
}

// Reading has t take the answers to its questions from in, and returns t.
func (t *Terminal) Reading(in io.Reader) *Terminal {
	t.in = in
	return t
}

// IsTerminal reports whether a stream is one.
func IsTerminal(stream any) bool { return term.IsTerminal(descriptor(stream)) }

// descriptor is -1, which no call accepts, for a stream that is no file.
func descriptor(stream any) int {
	if f, ok := stream.(*os.File); ok {
		return int(f.Fd())
	}
	return -1
}

// Interactive reports whether there is a person to ask.
func (t *Terminal) Interactive() bool { return IsTerminal(t.in) && IsTerminal(t.out) }

// accessible means no redrawing: for a screen reader, or a terminal that cannot.
func accessible() bool { return os.Getenv("ACCESSIBLE") != "" || os.Getenv("TERM") == "dumb" }

// size is zero when out is no terminal.
func (t *Terminal) size() (width, height int) {
	width, height, err := term.GetSize(descriptor(t.out))
	if err == nil && width == 0 {
		return 80, 24
	}
	return width, height
}

// write takes whole lines, which may end in a CI log. It has nowhere to report a failure to.
func (t *Terminal) write(text string) { _, _ = io.WriteString(t.to, prose.Loggable(text)) }

// Printf writes a line of inert text.
func (t *Terminal) Printf(format string, args ...any) {
	t.write(inert.Text(fmt.Sprintf(format, args...)) + "\n")
}

// paragraph writes inert text in a style, wrapped on a terminal, with each line after a prefix.
func (t *Terminal) paragraph(style lipgloss.Style, prefix, text string) {
	text = strings.ReplaceAll(strings.TrimRight(inert.Text(text), "\n"), "\t", "    ")
	if width, _ := t.size(); width > 20 {
		text = ansi.Wrap(text, min(width, 110)-ansi.StringWidth(prefix), "")
	}
	for line := range strings.SplitSeq(text, "\n") {
		t.write(prefix + style.Render(line) + "\n")
	}
}

// Say writes a paragraph.
func (t *Terminal) Say(text string) { t.paragraph(t.plain, "", text) }

// Warn writes a notice.
func (t *Terminal) Warn(text string) { t.paragraph(t.warn, "", "note: "+text) }

// fit cuts a line to the width of a terminal.
func (t *Terminal) fit(line string) string {
	if width, _ := t.size(); width > 0 {
		return ansi.Truncate(line, width, "…")
	}
	return line
}

// Columns writes rows of inert cells, aligned. On a terminal, the last column is cut to fit.
func (t *Terminal) Columns(rows [][]string) { t.Annotated(rows, nil) }

// Annotated is Columns with a dim line under each row that has a note.
func (t *Terminal) Annotated(rows [][]string, notes []string) {
	var all strings.Builder
	for i, line := range aligned(rows, inert.Line) {
		all.WriteString(t.fit(line) + "\n")
		if i < len(notes) && notes[i] != "" {
			all.WriteString(t.dim.Render(t.fit("  "+inert.Line(notes[i]))) + "\n")
		}
	}
	t.write(all.String())
}

func aligned(rows [][]string, clean func(string) string) (lines []string) {
	type cell struct {
		text  string
		width int
	}
	cells, widths, columns := make([][]cell, len(rows)), map[int]int{}, 0
	for _, row := range rows {
		columns = max(columns, len(row))
	}
	for r, row := range rows {
		for i, text := range row {
			c := cell{text: clean(text)}
			if i < columns-1 { // measuring is slow, and nothing follows the last column
				c.width = ansi.StringWidth(c.text)
			}
			cells[r], widths[i] = append(cells[r], c), max(widths[i], c.width)
		}
	}
	for _, row := range cells {
		var line strings.Builder
		for i, c := range row {
			line.WriteString(c.text + strings.Repeat(" ", widths[i]-c.width+2))
		}
		lines = append(lines, strings.TrimRight(line.String(), " "))
	}
	return lines
}
