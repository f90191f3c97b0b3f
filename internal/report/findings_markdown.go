package report

import (
	"slices"
	"strings"

	"council/internal/prose"
	"council/internal/record"
)

func (m *document) review(d Digest) {
	r := d.Review
	m.say("**%s**", prose.Inline(d.Summary))
	m.heading(2, ScopeTitle)
	if r.Of != "" {
		m.say("%s", prose.Span(r.Of))
	}
	m.list(r.Scope)
	m.quotes(r.Asked)
	if len(r.Gaps) > 0 {
		m.heading(2, GapsTitle)
		m.quotes(r.Gaps)
	}
	if len(r.Index())+len(r.Elsewhere) > 0 {
		m.heading(2, FindingsTitle)
		for _, line := range r.Elsewhere {
			m.say("%s", prose.Inline(line))
		}
		m.index(r.Index(), "low finding")
	}
	m.apart(OlderTitle, r.Older)
	if full := r.InFull(); len(full) > 0 {
		m.heading(2, FullTitle)
		m.findings(full)
	}
	m.apart(FixedTitle, r.Fixed)
	m.apart(RefutedTitle, r.Refuted)
}

func (m *document) apart(title string, findings []Finding) {
	if len(findings) > 0 {
		m.heading(2, title)
		m.index(findings, "finding")
	}
}

// index gives each finding one line, and folds the full text of those that are not shown whole.
func (m *document) index(findings []Finding, noun string) {
	m.write("\n")
	for _, f := range findings {
		m.write("- " + prose.Inline(f.Heading()) + " (" + strings.Join(nonEmpty([]string{prose.Span(f.Place), f.Tags()}), ", ") + ")\n")
		if !f.Full {
			m.also("  ", f)
		}
	}
	// A finding that was cut to its line has no case.
	if folded := slices.DeleteFunc(Folded(findings), func(f Finding) bool { return f.Case == nil && f.Said == nil }); len(folded) > 0 {
		m.fold(prose.Plural(len(folded), noun)+" in full", func() { m.findings(folded) })
	}
}

func (m *document) also(indent string, f Finding) {
	for _, line := range f.Also {
		m.write(indent + "- Also reported: " + prose.Inline(line) + "\n")
	}
}

// fold hides what body writes until it is opened. The summary is the engine's own words.
func (m *document) fold(summary string, body func()) {
	m.say("<details><summary>%s</summary>", summary)
	body()
	m.say("</details>")
}

func (m *document) quotes(quotes []record.Quote) {
	for _, q := range quotes {
		m.blocks([]record.Block{{Quote: &q}})
	}
}

func (m *document) findings(findings []Finding) {
	for _, f := range findings {
		m.heading(3, f.Heading())
		where := prose.Span(f.Place)
		if f.Adrift != "" {
			where += " (" + f.Adrift + ")"
		}
		m.say("%s · %s", where, strings.TrimSpace(f.Support+" "+f.Remark))
		if f.Full && len(f.Also) > 0 {
			m.write("\n")
			m.also("", f)
		}
		var code []string
		for _, l := range f.Lines {
			code = append(code, l.Margin+l.Text)
		}
		if len(code) > 0 {
			m.write("\n" + prose.Fenced(strings.Join(code, "\n"), ""))
		}
		if m.quotes(f.Case); len(f.More()) > 0 {
			m.fold(MoreTitle, func() { m.quotes(f.More()) })
		}
	}
}
