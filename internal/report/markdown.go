package report

import (
	"fmt"
	"strings"

	"council/internal/inert"
	"council/internal/prose"
	"council/internal/record"
)

// A Loader returns a file of the run, or "" if it cannot.
type Loader func(path string) string

// A document is Markdown being written. Its own headings are of the first three levels, which no quoted text can make.
type document struct {
	text strings.Builder
	run  *record.Run
	load Loader
	root string // the way to the run directory, such as "./"; if it is empty, nothing is a link
}

func (m *document) write(markdown string) { m.text.WriteString(markdown) }

// String is the document, which may be printed in a CI log.
func (m *document) String() string { return prose.Loggable(strings.TrimPrefix(m.text.String(), "\n")) }

func (m *document) heading(level int, title string) {
	m.write("\n" + strings.Repeat("#", level) + " " + prose.Inline(title) + "\n")
}

// say writes a paragraph that is Markdown already.
func (m *document) say(format string, args ...any) { m.write(fmt.Sprintf("\n"+format+"\n", args...)) }

func (m *document) list(lines []string) {
	m.write("\n")
	for _, line := range lines {
		m.write(prose.Markdown("- " + inert.Line(line)))
	}
}

func (m *document) quote(text string) {
	m.write("\n")
	for line := range strings.Lines(prose.Markdown(text)) {
		if line != "\n" {
			line = " " + line
		}
		m.write(">" + line)
	}
}

// link makes text, which is Markdown already, lead to a file of the run. Text with a bracket could end the link early.
func (m *document) link(text, path string) string {
	if m.root == "" || path == "" || strings.ContainsAny(text, "[]") {
		return text
	}
	return "[" + text + "](" + strings.TrimPrefix(m.root+path, "./") + ")"
}

// source makes text lead to a turn's reply.
func (m *document) source(text, turn string) string {
	if t := m.run.Turns[turn]; t != nil && t.Result != nil {
		return m.link(text, t.Reply)
	}
	return text
}

func (m *document) sections(level int, sections []record.Section) {
	for _, s := range sections {
		m.heading(level, s.Title)
		m.blocks(s.Blocks)
	}
}

func (m *document) blocks(blocks []record.Block) {
	for _, b := range blocks {
		switch {
		case b.Quote != nil:
			m.say("**%s**", m.source(prose.Inline(b.Quote.By), b.Quote.Turn))
			m.quote(b.Quote.Text)
		case b.Table != nil:
			m.write("\n" + prose.Grid(b.Table.Grid(), func(i int, cell string) string { return m.source(cell, b.Table.Rows[i].Turn) }))
		case b.Code != "":
			m.write("\n" + prose.Fenced(b.Code, ""))
		case b.File != "":
			m.say("From %s:", m.link(prose.Inline(b.File), b.File))
			m.write("\n" + prose.Fenced(m.load(b.File), ""))
		default:
			m.write("\n" + prose.Markdown(inert.Line(b.Text)))
		}
	}
}
