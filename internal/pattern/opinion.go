package pattern

import (
	"fmt"
	"strings"

	"council/fusion"
	"council/internal/chamber"
	"council/internal/inert"
	"council/internal/record"
)

var opinionPattern = Pattern{
	Name:  "opinion",
	When:  "independent answers side by side, with no vote",
	Flags: []string{"sections", "align", "merge-style"},
	Turns: fusingTurns,
	Run:   opinion,
}

func fusingTurns(s record.Settings, n int) int {
	if s.Align == "clerk" {
		return n + 1
	}
	return n
}

func opinion(c *chamber.Chamber) record.Outcome {
	f := fuse(c, plan(c))
	return record.Outcome{
		Status: record.Done,
		Headline: []string{
			attendance(c, len(f.plans)) + " researchers answered, each without seeing the others.",
			fmt.Sprintf("They agree on %s and diverge on %d, the recommendation included.", plural(len(f.Agreed), "point"), len(f.Diverged)),
			"Nobody voted: the choice is yours.",
		},
		Sections: []record.Section{
			f.under(c, "The answers", record.TheAnswer, "RECOMMENDATION"),
			f.rows("Where plans diverge", f.Diverged),
			f.rows("What all agreed on before seeing each other", f.Agreed),
			f.under(c, "What would change them", "", "DECISION CRITERIA"),
			f.under(c, "Questions for you", "", "QUESTIONS FOR USER"),
		},
		Appendix: f.base(),
	}
}

// A plan's reading is the headings that it lacks.
type planned = chamber.Answer[[]string]

// plan is step 1: the same prompt goes to all at once.
func plan(c *chamber.Chamber) []planned {
	sections := c.Settings.Sections
	headings := fusion.Headings(sections)
	c.Refine("plan")
	return chamber.Ask(c, chamber.Round[[]string]{
		Step: "plan", Seats: c.Live(),
		Prompt: toAll(prompt(c, "plan", vars{"Middle": headings[2 : len(headings)-2]})),
		Form: chamber.Form[[]string]{End: "END-OF-PLAN", Styled: true, Read: func(s *chamber.Seat, reply string, note func(string)) ([]string, error) {
			missing, err := fusion.Plan{Author: s.Name, Text: reply}.Check(sections)
			if len(missing) > 0 {
				note("the plan has no " + strings.Join(missing, ", "))
			}
			return missing, err
		}},
	})
}

func asPlans(answers []planned) (plans []fusion.Plan, turns []string) {
	for _, a := range answers {
		plans, turns = append(plans, fusion.Plan{Author: a.Seat.Name, Text: a.Text}), append(turns, a.Turn)
	}
	return plans, turns
}

// numbered lists decisions for a seat that has to organise them.
func numbered(decisions []fusion.Decision, prefix string) (list string, ids []string) {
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

type fused struct {
	fusion.Fusion
	doc   record.Document
	plans []planned
}

// fuse is steps 2 and 3. Without a clerk's topics, they are matched by their words.
func fuse(c *chamber.Chamber, answers []planned) fused {
	plans, turns := asPlans(answers)
	o := fusion.Options{Sections: c.Settings.Sections, Plain: c.Settings.MergeStyle == "plain"}
	if c.Settings.Align == "clerk" {
		decisions := fusion.Decisions(plans, o.Sections)
		list, _ := numbered(decisions, "")
		aligned := chamber.Ask(c, chamber.Round[[]fusion.Topic]{
			Step: "align", Seats: chamber.Shuffled(c, "clerk", c.Live())[:1], Optional: true,
			Prompt: toAll(prompt(c, "align", vars{"Decisions": list, "Plain": o.Plain})),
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
	f := fused{plans: answers}
	f.doc, f.Fusion = c.Fuse(turns, plans, o)
	return f
}

// under quotes every plan's text under one heading.
func (f fused) under(c *chamber.Chamber, title, role, heading string) record.Section {
	return quoting(title, role, f.plans, func(a planned) string {
		text := fusion.Plan{Text: a.Text}.Section(heading, c.Settings.Sections)
		if text == "" && heading == "RECOMMENDATION" {
			return body(a.Text, "END-OF-PLAN")
		}
		return text
	})
}

// source is the turn in which an option's first holder wrote its plan.
func (f fused) source(o fusion.Option) string {
	for _, p := range f.plans {
		if len(o.Holders) > 0 && p.Seat.Name == o.Holders[0] {
			return p.Turn
		}
	}
	return ""
}

func (f fused) rows(title string, rows []fusion.Row) record.Section {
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

func (f fused) base() []record.Section {
	return []record.Section{{Title: "The fused plans", Blocks: []record.Block{{File: f.doc.Path}}}}
}
