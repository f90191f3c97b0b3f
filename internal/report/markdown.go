package report

import (
	"fmt"
	"regexp"
	"strings"

	"council/internal/inert"
	"council/internal/record"
)

// A Loader returns a file of the run, or "" if it cannot.
type Loader func(path string) string

// Markdown is the report. Its links are relative to the run directory.
func Markdown(run *record.Run, o record.Outcome, load Loader) string {
	var b strings.Builder
	fmt.Fprintf(&b, "# Council report: %s\n\n", inert.Cell(run.Title))
	for _, line := range Headline(run, o) {
		b.WriteString("- " + inert.Cell(line) + "\n")
	}
	link := func(text, turn string) string {
		if t := run.Turns[turn]; t != nil && t.Result != nil && t.Reply != "" {
			return fmt.Sprintf("[%s](%s)", text, t.Reply)
		}
		return text
	}
	for _, s := range Sections(run, o) {
		b.WriteString("\n## " + inert.Cell(s.Title) + "\n")
		for _, block := range s.Blocks {
			b.WriteString("\n")
			switch {
			case block.Quote != nil:
				b.WriteString("**" + link(inert.Cell(block.Quote.By), block.Quote.Turn) + "**\n\n" + quoted(block.Quote.Text))
			case block.Table != nil:
				b.WriteString(row(block.Table.Head, nil) + "|" + strings.Repeat("---|", len(block.Table.Head)) + "\n")
				for _, r := range block.Table.Rows {
					b.WriteString(row(r.Cells, func(first string) string { return link(first, r.Turn) }))
				}
			case block.Code != "":
				b.WriteString(fenced(block.Code))
			case block.File != "":
				fmt.Fprintf(&b, "From [%s](%[1]s):\n\n%s", block.File, fenced(load(block.File)))
			default:
				b.WriteString(inert.Cell(block.Text) + "\n")
			}
		}
	}
	fmt.Fprintf(&b, "\n---\nRun `%s`, pattern `%s`. The task is in [task.md](task.md); `council verify` checks this directory.\n", run.Run, run.Settings.Pattern)
	if run.Follows != "" {
		fmt.Fprintf(&b, "It follows `%s`.\n", run.Follows)
	}
	return b.String()
}

func row(cells []string, first func(string) string) string {
	var b strings.Builder
	for i, cell := range cells {
		if cell = inert.Cell(cell); i == 0 && first != nil {
			cell = first(cell)
		}
		b.WriteString("| " + cell + " ")
	}
	return b.String() + "|\n"
}

func fenced(text string) string {
	fence := inert.Fence(text)
	return fence + "\n" + strings.TrimRight(inert.Text(text), "\n") + "\n" + fence + "\n"
}

// active matches what a Markdown viewer could run, fetch or link.
var active = regexp.MustCompile(`<[A-Za-z/!?]|\]\(|\]:|!\[`)

// quoted keeps text verbatim: as a quotation, or in a fence if it holds markup that could act.
func quoted(text string) string {
	if active.MatchString(text) {
		return fenced(text)
	}
	var b strings.Builder
	for line := range strings.Lines(inert.Text(text)) {
		b.WriteString(strings.TrimRight("> "+line, " \n") + "\n")
	}
	return b.String()
}
