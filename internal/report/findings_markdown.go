package report

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"council/internal/inert"
	"council/internal/prose"
	"council/internal/record"
)

func (m *document) review(d Digest) {
	r := d.Review
	m.say("**%s.** %s", prose.Inline(d.Label), prose.Inline(d.Summary))
	if len(r.Gaps) > 0 {
		m.heading(2, GapsTitle)
		m.quotes(r.Gaps)
	}
	m.heading(2, ScopeTitle)
	m.list(r.Scope)
	if len(r.Findings)+len(r.Elsewhere) > 0 {
		m.heading(2, FindingsTitle)
		for _, line := range r.Elsewhere {
			m.say("%s", prose.Inline(line))
		}
		m.findings(r.Findings)
	}
	if len(r.Fixed) > 0 {
		m.heading(2, FixedTitle)
		var lines []string
		for _, f := range r.Fixed {
			lines = append(lines, f.Heading()+" ("+prose.Span(f.Place)+")")
		}
		m.list(lines)
		m.fold("Each in full", func() { m.findings(r.Fixed) })
	}
	if len(r.Refuted) > 0 {
		m.heading(2, RefutedTitle)
		m.fold(prose.Plural(len(r.Refuted), "finding"), func() { m.findings(r.Refuted) })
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
		m.say("%s · %s", where, f.Support)
		if f.Code != "" {
			m.write("\n" + prose.Fenced(f.Code, ""))
		}
		if m.quotes(f.Case); len(f.More) > 0 {
			m.fold(MoreTitle, func() { m.quotes(f.More) })
		}
	}
}

// commentSize is the most characters that GitHub takes in a comment. No text has fewer bytes than characters.
const commentSize = 65536

// Comment is the short report without links. That of a review is cut to the size of a comment,
// the folded words first and then the least findings, and says so.
func Comment(run *record.Run, d Digest, load Loader) string {
	text := Markdown(run, d, load, "")
	if d.Review == nil || len(text) <= commentSize {
		return text
	}
	whole := *d.Review
	d.Question, whole.Gaps = inert.Clip(d.Question, questionSize), abridged(whole.Gaps)
	all := len(whole.Findings) + len(whole.Fixed) + len(whole.Refuted)
	without := func(dropped int) string {
		r, room := whole, all-dropped
		for _, list := range []*[]Finding{&r.Findings, &r.Fixed, &r.Refuted} {
			*list = slices.Clone((*list)[:min(len(*list), room)])
			for i, f := range *list {
				(*list)[i] = f.abridged()
			}
			room -= len(*list)
		}
		note := "This is abridged to fit a comment"
		if dropped > 0 {
			note += ", and lacks the last " + prose.Plural(dropped, "finding")
		}
		r.Elsewhere = append(slices.Clip(r.Elsewhere), fmt.Sprintf("%s. `council show %s` has it all.", note, run.Run))
		d.Review = &r
		return Markdown(run, d, load, "")
	}
	return without(sort.Search(all, func(dropped int) bool { return len(without(dropped)) <= commentSize }))
}

func (f Finding) abridged() Finding {
	f.Title, f.Place, f.Code, f.Case, f.More = cut(f.Title), cut(f.Place), cut(f.Code), abridged(f.Case), nil
	return f
}

func abridged(quotes []record.Quote) (short []record.Quote) {
	for _, q := range quotes {
		q.Text = cut(q.Text)
		short = append(short, q)
	}
	return short
}

func cut(text string) string {
	const most = 1500
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + " …"
}
