package ui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"council/internal/inert"
	"council/internal/record"
	"council/internal/report"
	"council/internal/runs"
)

// Report renders a run's report, or its draft and its process so far.
func (t *Terminal) Report(r *runs.Run) {
	d, result := r.Digest(), r.Result()
	t.paragraph(t.dim, "", r.Run.Run)
	question, cut := d.Asked()
	if d.Review != nil {
		t.verdict(d)
		cut = false
	} else {
		t.heading("The question")
		t.prose(indent, question)
	}
	t.answer(r, d)
	t.standing(d)
	for _, s := range d.Reservations {
		t.blocks(r, s.Blocks)
		t.write("\n")
	}
	t.trust(d)
	t.sections(r, d.Yours())
	if !result.Status.Over() {
		t.write("\n")
		t.Status(result)
	}
	if cut {
		t.heading("The whole question")
		t.prose(indent, d.Question)
	}
	if d.Review != nil {
		t.unfolded(d.Review)
	}
	t.sections(r, slices.Concat(d.Evidence, report.Changes(d.Revisions), d.Audit))
}

// indent sets off the words of others.
const indent = "  "

func (t *Terminal) heading(title string) {
	t.write("\n")
	t.paragraph(t.bold.Underline(true), "", inert.Line(title))
}

// answer shows the answer and the dissents.
func (t *Terminal) answer(r *runs.Run, d report.Digest) {
	if d.Review != nil {
		t.review(d.Review)
		return
	}
	for i, s := range d.Answer {
		if t.heading(s.Title); i == 0 {
			t.summary(d)
		}
		if q := s.Blocks[0].Quote; q != nil && report.OneVoice(s) {
			t.prose(indent, q.Text)
			s.Blocks = s.Blocks[1:]
		}
		t.blocks(r, s.Blocks)
	}
	if len(d.Answer) == 0 && d.Summary != "" && !d.Excerpt {
		t.write("\n")
		t.summary(d)
	}
	t.sections(r, d.Dissents)
}

func (t *Terminal) summary(d report.Digest) {
	if d.Draft != "" {
		t.paragraph(t.warn, "", d.Draft)
	}
	if d.Summary != "" && !d.Excerpt {
		t.wrapped(indent, indent, t.styled(t.bold, inert.Line(d.Summary)))
		t.write("\n")
	}
}

func (t *Terminal) tone(tone report.Tone) lipgloss.Style {
	styles := map[report.Tone]lipgloss.Style{report.Good: t.good, report.Mixed: t.warn, report.Bad: t.bad, report.Pending: t.warn}
	return styles[tone].Bold(true)
}

// standing opens the part on trust. The concerns that remain come next.
func (t *Terminal) standing(d report.Digest) {
	t.heading("How far to trust it")
	if d.Review == nil {
		t.paragraph(t.tone(d.Tone), "", strings.TrimSpace(d.Label+". "+d.Objections))
	}
}

func (t *Terminal) trust(d report.Digest) {
	t.Say(d.Story)
	for _, line := range d.Trust() {
		t.wrapped("", indent, inert.Line(line))
	}
}

func (t *Terminal) sections(r *runs.Run, sections []record.Section) {
	for _, s := range sections {
		t.heading(s.Title)
		t.blocks(r, s.Blocks)
	}
}

func (t *Terminal) blocks(r *runs.Run, blocks []record.Block) {
	for i, b := range blocks {
		if i > 0 {
			t.write("\n")
		}
		switch bar := t.dim.Render("│ "); {
		case b.Quote != nil:
			t.write(t.bold.Render(inert.Line(b.Quote.By)) + "  " + t.dim.Render(inert.Line(b.Quote.Turn)) + "\n")
			t.prose(bar, b.Quote.Text)
		case b.Table != nil:
			t.table("", b.Table.Grid())
		case b.Text != "":
			t.Say(b.Text)
		default:
			t.paragraph(t.plain, bar, b.Code+r.Load(b.File))
		}
	}
}

// items shows each quote of one line as an item of a list.
func (t *Terminal) items(r *runs.Run, blocks []record.Block) {
	for i, b := range blocks {
		if report.Brief(b) {
			t.prose(indent, "- "+b.Quote.Text)
		} else {
			t.blocks(r, blocks[i:i+1])
		}
	}
}

// points shows what is left to the reader.
func (t *Terminal) points(r *runs.Run, d report.Digest) {
	yours, more := d.YoursInBrief()
	for _, s := range yours {
		t.heading(s.Title)
		t.items(r, s.Blocks)
	}
	t.andMore(r, more)
}

// andMore says where the points are that a list leaves out.
func (t *Terminal) andMore(r *runs.Run, more int) {
	if more > 0 {
		t.paragraph(t.dim, "", fmt.Sprintf("And %d more: council show %s", more, r.Run.Run))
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

// Status says where a run stands that has not finished, and what to do next.
func (t *Terminal) Status(r report.Result) {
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

// Ending shows the result when a run finishes or stops.
func (t *Terminal) Ending(r *runs.Run, result report.Result) {
	if !result.Status.Over() {
		t.Status(result)
		return
	}
	d := r.Digest()
	if d.Review != nil {
		t.betweenVerdicts(d, func(t *Terminal) { t.finished(r, d, result) })
	} else {
		t.finished(r, d, result)
	}
	t.next(d)
}

func (t *Terminal) next(d report.Digest) {
	var rows [][]string
	for _, s := range d.Next {
		rows = append(rows, []string{"To " + s.To + ":", s.Command})
	}
	for _, line := range aligned(rows, inert.Line) {
		t.write(line + "\n")
	}
}

func (t *Terminal) finished(r *runs.Run, d report.Digest, result report.Result) {
	t.answer(r, d)
	t.standing(d)
	concerns, more := report.InBrief(d.Reservations)
	for _, s := range concerns {
		t.items(r, s.Blocks)
	}
	t.andMore(r, more)
	t.trust(d)
	t.points(r, d)
	if d.Review != nil && len(d.Review.All()) > 0 {
		t.paragraph(t.dim, "", "Every finding in full: council show "+r.Run.Run)
	}
	var votes, worktree, apply []string
	if target, _ := r.Target(); result.Apply != "" {
		worktree, apply = []string{target.Root}, []string{result.Apply}
	}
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
		{"Deviations", r.Deviations()},
		{"Total", []string{d.Totals.String()}},
		{"Head", []string{result.Head}},
		{"Changed", report.Diffstat(r.Load(record.DiffFile))},
		{"Worktree", worktree},
		{"Apply it", apply},
	} {
		for i, line := range part.lines {
			if i > 0 {
				part.label = ""
			}
			t.write(t.dim.Render(fmt.Sprintf("%-11s", part.label)) + " " + inert.Line(line) + "\n")
		}
	}
}
