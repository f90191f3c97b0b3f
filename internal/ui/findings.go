package ui

import (
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"council/internal/inert"
	"council/internal/record"
	"council/internal/report"
)

// review shows the verdict and the findings that stand, and only names the others.
func (t *Terminal) review(d report.Digest) {
	r := d.Review
	t.write("\n")
	t.wrapped("", "", t.tone(d.Tone).Render(inert.Line(d.Label)+".")+" "+t.styled(t.bold, inert.Line(d.Summary)))
	if len(r.Gaps) > 0 {
		t.heading(report.GapsTitle)
		t.captioned(r.Gaps)
	}
	t.heading(report.ScopeTitle)
	t.prose(indent, strings.Join(r.Scope, "\n"))
	t.findings(report.FindingsTitle, r.Findings)
	t.named(report.FixedTitle, r.Fixed)
	t.named(report.RefutedTitle, r.Refuted)
}

// unfolded shows what review leaves out.
func (t *Terminal) unfolded(r *report.Review) {
	t.findings(report.FixedTitle+", in full", r.Fixed)
	t.findings(report.RefutedTitle+", in full", r.Refuted)
	for i, f := range slices.Concat(r.Findings, r.Fixed, r.Refuted) {
		if i == 0 {
			t.heading(report.MoreTitle)
		}
		t.write("\n")
		t.wrapped("", indent, t.styled(t.bold, f.Heading()))
		t.captioned(f.More)
	}
}

func (t *Terminal) named(title string, findings []report.Finding) {
	for i, f := range findings {
		if i == 0 {
			t.heading(title)
		}
		t.wrapped(indent, indent+indent, t.styled(t.plain, f.Heading())+" "+t.dim.Render("("+f.Place+")"))
	}
}

func (t *Terminal) findings(title string, findings []report.Finding) {
	for i, f := range findings {
		if i == 0 {
			t.heading(title)
		}
		style := t.plain
		if f.Status != record.Refuted && f.Status != record.Fixed {
			style = map[string]lipgloss.Style{"critical": t.bad, "high": t.bad, "medium": t.warn, "low": t.plain}[f.Severity]
		}
		t.write("\n")
		t.wrapped("", indent, t.styled(style.Bold(true), f.Heading()))
		t.write(indent + t.code.Render(f.Place) + "\n") // whole, so that a terminal can open it
		if f.Adrift != "" {
			t.paragraph(t.warn, indent, f.Adrift)
		}
		t.paragraph(t.dim, indent, f.Support)
		for line := range strings.Lines(inert.Text(strings.TrimSpace(f.Code))) {
			t.write(indent + indent + t.code.Render(strings.TrimSuffix(line, "\n")) + "\n")
		}
		t.captioned(f.Case)
	}
}

func (t *Terminal) captioned(quotes []record.Quote) {
	for _, q := range quotes {
		t.paragraph(t.bold, indent, inert.Line(q.By))
		t.prose(indent+t.dim.Render("│ "), q.Text)
	}
}
