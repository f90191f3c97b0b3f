package council1

import (
	"fmt"
	"strings"

	"council/fusion"
	"council/internal/chamber"
	"council/internal/inert"
	"council/internal/protocol"
	"council/internal/record"
)

// FusingTurns is the most turns that Plan and Fuse take.
func FusingTurns(s record.Settings, n int) int {
	if s.Align == "clerk" {
		return n + 1
	}
	return n
}

// Planned is a plan. Its reading is the headings that it lacks.
type Planned = chamber.Answer[[]string]

// Plan is step 1: the same prompt goes to all at once.
func Plan(c *chamber.Chamber) []Planned {
	sections := c.Settings.Sections
	headings := fusion.Headings(sections)
	c.Refine("plan")
	return chamber.Ask(c, chamber.Round[[]string]{
		Step: "plan", Seats: c.Live(),
		Prompt: protocol.ToAll(prompt(c, "plan", protocol.Vars{"Middle": headings[2 : len(headings)-2]})),
		Form: chamber.Form[[]string]{End: "END-OF-PLAN", Styled: true, Read: func(s *chamber.Seat, reply string, note func(string)) ([]string, error) {
			missing, err := fusion.Plan{Author: s.Name, Text: reply}.Check(sections)
			if len(missing) > 0 {
				note("the plan has no " + strings.Join(missing, ", "))
			}
			return missing, err
		}},
	})
}

// AsPlans returns answers as the fusion takes them, and their turns.
func AsPlans(answers []Planned) (plans []fusion.Plan, turns []string) {
	for _, a := range answers {
		plans, turns = append(plans, fusion.Plan{Author: a.Seat.Name, Text: a.Text}), append(turns, a.Turn)
	}
	return plans, turns
}

// Numbered lists decisions for a seat that has to organise them.
func Numbered(decisions []fusion.Decision, prefix string) (list string, ids []string) {
	for _, d := range decisions {
		text := d.Text
		if d.Recommendation {
			text = "recommendation: " + text
		}
		ids = append(ids, fmt.Sprint(prefix, d.Number))
		list += fmt.Sprintf("%s%d. %s\n", prefix, d.Number, inert.Line(text))
	}
	return list, ids
}

// Fused is the plans and their fusion.
type Fused struct {
	fusion.Fusion
	Doc   record.Document
	Plans []Planned
}

// Fuse is steps 2 and 3. Without a clerk's topics, they are matched by their words.
func Fuse(c *chamber.Chamber, answers []Planned) Fused {
	plans, turns := AsPlans(answers)
	o := fusion.Options{Sections: c.Settings.Sections, Plain: c.Settings.MergeStyle == "plain"}
	if c.Settings.Align == "clerk" {
		decisions := fusion.Decisions(plans, o.Sections)
		list, _ := Numbered(decisions, "")
		aligned := chamber.Ask(c, chamber.Round[[]fusion.Topic]{
			Step: "align", Seats: chamber.Shuffled(c, "clerk", c.Live())[:1], Optional: true,
			Prompt: protocol.ToAll(prompt(c, "align", protocol.Vars{"Decisions": list, "Plain": o.Plain})),
			Form: chamber.Form[[]fusion.Topic]{End: "END-OF-ALIGNMENT", Read: func(_ *chamber.Seat, reply string, _ func(string)) ([]fusion.Topic, error) {
				return fusion.ParseAlignment(reply, decisions)
			}},
		})
		if len(aligned) == 0 {
			c.Note("align", "The clerk failed, so topics were matched by their words.")
		} else {
			o.Topics = aligned[0].Value
		}
	}
	f := Fused{Plans: answers}
	f.Doc, f.Fusion = protocol.Fuse(c, turns, plans, o)
	return f
}

// Under quotes every plan's text under one heading.
func (f Fused) Under(c *chamber.Chamber, title, role, heading string) record.Section {
	return protocol.Quoting(title, role, f.Plans, func(a Planned) string {
		text := fusion.Plan{Text: a.Text}.Section(heading, c.Settings.Sections)
		if text == "" && heading == "RECOMMENDATION" {
			return protocol.Body(a.Text, "END-OF-PLAN")
		}
		return text
	})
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
	return []record.Section{{Title: "The fused plans", Blocks: []record.Block{{File: f.Doc.Path}}}}
}
