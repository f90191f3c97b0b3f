package plans

import (
	"strings"

	"council/fusion"
	"council/internal/chamber"
	"council/internal/protocol/reply"
	"council/internal/record"
)

// Under quotes every plan's text under one heading.
func (f Fused) Under(c *chamber.Chamber, title, role, heading string) record.Section {
	return reply.Quoting(title, role, f.Plans, func(a Answer) string {
		text := fusion.Plan{Text: a.Text}.Section(heading, c.Settings.Sections)
		if text == "" && heading == "RECOMMENDATION" {
			return reply.Body(a.Text, endOfPlan)
		}
		return text
	})
}

// Answers quotes every plan's whole answer.
func (f Fused) Answers(c *chamber.Chamber, title, role string) record.Section {
	return reply.Quoting(title, role, f.Plans, func(a Answer) string { return Whole(c, a) })
}

// source is the turn in which an option's first holder wrote its plan.
func (f Fused) source(o fusion.Option) string {
	for _, p := range f.Plans {
		if len(o.Holders) > 0 && p.Seat.Name == o.Holders[0] {
			return p.Turn
		}
	}
	return ""
}

// Rows is a section with every option of rows.
func (f Fused) Rows(title string, rows []fusion.Row) record.Section {
	table := record.Table{Head: []string{"Row", "Topic", "Option", "Text", "Held by"}}
	for _, r := range rows {
		for _, o := range r.Options {
			if o.Letter != fusion.None {
				table.Add(f.source(o), r.ID, r.Topic, o.Letter, o.Text, strings.Join(o.Holders, ", "))
			}
		}
	}
	s := record.Section{Title: title}
	s.Table(table)
	return s
}

// Base is the fused document as an appendix.
func (f Fused) Base() []record.Section {
	return []record.Section{{Title: "The plans, merged", Blocks: []record.Block{{File: f.Doc.Path}}}}
}
