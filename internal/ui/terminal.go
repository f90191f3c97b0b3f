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
	_ "council/internal/ui/dark" // see there
)

// A Terminal is an output stream, which may or may not be a terminal.
type Terminal struct {
	out                               *os.File
	to                                io.Writer // out, unless the text is being gathered for a pager
	plain, bold, dim, good, warn, bad lipgloss.Style
}

// NewTerminal styles what it writes to out as far as out allows.
func NewTerminal(out *os.File) *Terminal {
	plain := lipgloss.NewRenderer(out).NewStyle()
	colour := func(n string) lipgloss.Style { return plain.Foreground(lipgloss.Color(n)) }
	return &Terminal{out: out, to: out, plain: plain, bold: plain.Bold(true), dim: plain.Faint(true), good: colour("2"), warn: colour("3"), bad: colour("1")}
}

// IsTerminal reports whether f is one.
func IsTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// Interactive reports whether there is a person to ask. Questions go to stderr, like all progress.
func Interactive() bool { return IsTerminal(os.Stdin) && IsTerminal(os.Stderr) }

// accessible means no redrawing: for a screen reader, or a terminal that cannot.
func accessible() bool { return os.Getenv("ACCESSIBLE") != "" || os.Getenv("TERM") == "dumb" }

// size is zero when out is no terminal.
func (t *Terminal) size() (width, height int) {
	width, height, err := term.GetSize(int(t.out.Fd()))
	if err == nil && width == 0 {
		return 80, 24
	}
	return width, height
}

// write has nowhere to report a failure to.
func (t *Terminal) write(text string) { _, _ = io.WriteString(t.to, text) }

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

// Columns writes rows of inert cells, aligned. On a terminal, the last column is cut to fit.
func (t *Terminal) Columns(rows [][]string) {
	width, _ := t.size()
	for _, line := range aligned(rows, inert.Line) {
		if width > 0 {
			line = ansi.Truncate(line, width, "…")
		}
		t.write(line + "\n")
	}
}

func aligned(rows [][]string, clean func(string) string) (lines []string) {
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], ansi.StringWidth(clean(cell)))
		}
	}
	for _, row := range rows {
		line := ""
		for i, cell := range row {
			cell = clean(cell)
			line += cell + strings.Repeat(" ", widths[i]-ansi.StringWidth(cell)+2)
		}
		lines = append(lines, strings.TrimRight(line, " "))
	}
	return lines
}
