package ui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"council/internal/inert"
	"council/internal/record"
	"council/internal/report"
	"council/internal/runs"
)

// Report renders a run's report, or its process so far.
func (t *Terminal) Report(r *runs.Run) {
	t.paragraph(t.bold, "", r.Title)
	t.paragraph(t.dim, "", r.Run.Run)
	t.write("\n")
	var o record.Outcome
	if r.Outcome != nil {
		o = *r.Outcome
	}
	t.Status(r.Result())
	for _, s := range report.Sections(r.Run, o) {
		t.write("\n")
		t.paragraph(t.bold.Underline(true), "", s.Title)
		for _, b := range s.Blocks {
			t.write("\n")
			switch bar := t.dim.Render("│ "); {
			case b.Quote != nil:
				t.write(t.bold.Render(inert.Line(b.Quote.By)) + "  " + t.dim.Render(inert.Line(b.Quote.Turn)) + "\n")
				t.paragraph(t.plain, bar, b.Quote.Text)
			case b.Table != nil:
				t.table(*b.Table)
			case b.Text != "":
				t.Say(b.Text)
			default:
				t.paragraph(t.plain, bar, b.Code+r.Load(b.File))
			}
		}
	}
}

// table shows columns if they fit, and otherwise each row as a list, so that nothing is cut.
func (t *Terminal) table(table record.Table) {
	rows := [][]string{table.Head}
	for _, r := range table.Rows {
		rows = append(rows, r.Cells)
	}
	lines := aligned(rows, inert.Line)
	width, _ := t.size()
	if width == 0 || !slices.ContainsFunc(lines, func(l string) bool { return ansi.StringWidth(l) > width }) {
		t.write(t.dim.Render(lines[0]) + "\n" + strings.Join(lines[1:], "\n") + "\n")
		return
	}
	for _, row := range rows[1:] {
		var cells []string
		for i := 1; i < min(len(row), len(table.Head)); i++ {
			cells = append(cells, table.Head[i]+": "+inert.Line(row[i]))
		}
		t.paragraph(t.bold, "", strings.Join(row[:min(len(row), 1)], ""))
		t.paragraph(t.plain, "  ", strings.Join(cells, " · "))
	}
}

// Turn shows one prompt and its reply.
func (t *Terminal) Turn(r *runs.Run, turn *record.Turn) {
	t.paragraph(t.bold, "", "── "+turn.Prompt)
	t.Printf("%s", r.Load(turn.Prompt))
	switch {
	case turn.Result == nil:
		t.paragraph(t.bold, "", "── no reply yet")
	case turn.Reply == "":
		t.paragraph(t.bold, "", "── no reply ("+turn.Fault+")")
		t.Printf("%s", r.Load(turn.Detail))
	default:
		t.paragraph(t.bold, "", "── "+turn.Reply)
		t.Printf("%s", r.Load(turn.Reply))
	}
}

// Status says where a run stands, and what to do next.
func (t *Terminal) Status(r report.Result) {
	for i, line := range r.Outcome {
		t.paragraph(t.bold.Bold(i == 0), "", line)
	}
	switch r.Status {
	case record.Paused:
		t.paragraph(t.warn, "", "Paused at the checkpoint "+r.Question.ID+".")
		t.Say(r.Question.Text)
		var rows [][]string
		for _, c := range r.Question.Options {
			if c.Input != "" {
				c.Means += " (--text: " + c.Input + ")"
			}
			rows = append(rows, []string{"-", c.Name, c.Means})
		}
		t.Columns(rows)
		t.Printf("Answer with:\n  council resume %s --answer CHOICE", r.Run)
	case record.Running:
		t.Printf("Still running. Follow it with:\n  council wait %s", r.Run)
	case record.Interrupted, record.Failed:
		t.Printf("%s", strings.TrimSuffix(fmt.Sprintf("The run is %s: %s", r.Status, r.Error), ": "))
		t.Printf("Every finished turn is kept. Go on with:\n  council resume %s", r.Run)
	default:
	}
}

// Ending is what a driver leaves on the screen.
func (t *Terminal) Ending(r *runs.Run, result report.Result) {
	t.Status(result)
	if !result.Status.Over() {
		return
	}
	var votes []string
	for _, c := range r.Counts {
		votes = append(votes, fmt.Sprintf("round %d: %s", c.Round, report.Votes(c.Tally)))
	}
	t.write("\n")
	for _, part := range []struct {
		label string
		lines []string
	}{
		{"Report", []string{result.Report}},
		{"Votes", votes},
		{"Normalised", r.Normalisations()},
		{"Dropped", report.Drops(r.Run)},
		{"Deviations", r.Deviations()},
		{"Head", []string{result.Head}},
	} {
		for i, line := range part.lines {
			if i > 0 {
				part.label = ""
			}
			t.write(t.dim.Render(fmt.Sprintf("%-11s", part.label)) + " " + inert.Line(line) + "\n")
		}
	}
}
