package ui

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"council/internal/inert"
	"council/internal/markdown"
	"council/internal/prose"
	"council/internal/record"
	"council/internal/report"
)

func (t *Terminal) verdict(d report.Digest) {
	t.write("\n")
	t.wrapped("", "", t.tone(d.Tone).Render(inert.Line(d.Label)+".")+" "+t.styled(t.bold, inert.Line(d.Summary)))
}

// betweenVerdicts shows what body writes, and then the verdict. If that takes more than a screen, the verdict leads too.
func (t *Terminal) betweenVerdicts(d report.Digest, body func(*Terminal)) {
	var text strings.Builder
	gathering := *t
	gathering.to = &text
	body(&gathering)
	if _, height := t.size(); strings.Count(text.String(), "\n") >= cmp.Or(height, 24)-2 {
		t.verdict(d)
	}
	t.write(text.String())
	t.verdict(d)
}

// review shows what was reviewed, a line for each finding, and the ones that matter most in full.
func (t *Terminal) review(r *report.Review) {
	t.heading(report.ScopeTitle)
	if r.Of != "" {
		t.paragraph(t.bold, indent, r.Of)
	}
	t.prose(indent, strings.Join(r.Scope, "\n"))
	t.captioned(r.Asked)
	if len(r.Gaps) > 0 {
		t.heading(report.GapsTitle)
		t.captioned(r.Gaps)
	}
	t.index(report.FindingsTitle, r.Index())
	t.index(report.OlderTitle, r.Older)
	t.findings(report.FullTitle, r.InFull())
	t.index(report.FixedTitle, r.Fixed)
	t.index(report.RefutedTitle, r.Refuted)
}

// unfolded shows what review leaves out.
func (t *Terminal) unfolded(r *report.Review) {
	t.findings("Low findings, in full", report.Folded(r.Findings))
	t.findings(report.OlderTitle+", in full", r.Older)
	t.findings(report.FixedTitle+", in full", r.Fixed)
	t.findings(report.RefutedTitle+", in full", r.Refuted)
	for i, f := range r.All() {
		if i == 0 {
			t.heading(report.MoreTitle)
		}
		t.write("\n")
		t.wrapped("", indent, t.styled(t.bold, f.Heading()))
		t.captioned(f.More())
	}
}

func (t *Terminal) severity(f report.Finding) lipgloss.Style {
	switch {
	case !f.Full || f.Severity == "low":
		return t.plain
	case f.Severity == "medium":
		return t.warn
	}
	return t.bad
}

// index gives each finding one line. Where that is too long, the place loses its folders, and then the title its end.
func (t *Terminal) index(title string, findings []report.Finding) {
	const leastTitle = 24
	width, _ := t.size()
	ids, severities := 0, 0
	for _, f := range findings {
		ids, severities = max(ids, len(f.ID)), max(severities, len(f.Severity))
	}
	for i, f := range findings {
		if i == 0 {
			t.heading(title)
		}
		head := indent + t.severity(f).Render(fmt.Sprintf("%-*s %-*s", ids, inert.Line(f.ID), severities, inert.Line(f.Severity))) + " "
		words, place := t.styled(t.plain, inert.Line(f.Title)), strings.TrimSuffix(f.Place+", "+f.Tags(), ", ")
		if width > 0 && ansi.StringWidth(head+words+indent+place) > width {
			place = place[strings.LastIndex(place, "/")+1:]
			words = ansi.Truncate(words, max(width-ansi.StringWidth(head+indent+place), leastTitle), "…")
		}
		t.write(t.fit(head+words+indent+t.dim.Render(place)) + "\n")
		if !f.Full {
			t.also(strings.Repeat(" ", ansi.StringWidth(head)), f)
		}
	}
}

func (t *Terminal) also(margin string, f report.Finding) {
	for _, line := range f.Also {
		t.wrapped(margin, margin+indent, t.dim.Render("Also reported:")+" "+t.styled(t.plain, line))
	}
}

func (t *Terminal) findings(title string, findings []report.Finding) {
	for i, f := range findings {
		if i == 0 {
			t.heading(title)
		}
		t.write("\n")
		t.wrapped("", indent, t.styled(t.severity(f).Bold(true), f.Heading()))
		t.write(indent + t.code.Render(f.Place) + "\n") // whole, so that a terminal can open it
		for _, warning := range []string{f.Adrift, f.Remark} {
			if warning != "" {
				t.paragraph(t.warn, indent, warning)
			}
		}
		t.paragraph(t.dim, indent, f.Support)
		t.also(indent, f)
		for _, l := range f.Lines {
			style, known := map[string]lipgloss.Style{"+": t.good, "-": t.bad, " ": t.dim}[l.Sign]
			if !known || l.Own && l.Sign == " " {
				style = t.code
			}
			line := indent + style.Bold(l.Own).Render(cmp.Or(l.Margin, indent)+inert.Text(l.Text))
			if l.Margin != "" && !l.Own {
				line = t.fit(line)
			}
			t.write(line + "\n")
		}
		t.captioned(f.Case)
	}
}

// foundLine tells of a report that has just come in.
func foundLine(r record.Report) string {
	return inert.Line(fmt.Sprintf("%s found: %s · %s (%s)", r.By, r.Severity, markdown.Plain(inert.Clip(r.Title, 200)), report.Place(r)))
}

func (t *Terminal) captioned(quotes []record.Quote) {
	for _, q := range quotes {
		t.paragraph(t.bold, indent, inert.Line(q.By))
		t.prose(indent+t.dim.Render("│ "), q.Text)
	}
}

// Proved shows what a finding's proof came to when it was run again.
func (t *Terminal) Proved(f record.Finding, r record.ScriptRun) {
	style, words := t.warn, "cannot tell ("+r.Ending()+")"
	switch r.Exit {
	case 0:
		style, words = t.good, "passes now"
	case 1:
		style, words = t.bad, "still shows the defect"
	}
	t.paragraph(style.Bold(true), "", inert.Line(f.ID+": its proof "+words+". "+f.Title))
	if r.Output != "" {
		t.prose(indent, prose.Fenced(r.Output, ""))
	}
}
