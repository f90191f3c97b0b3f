package council2

import (
	"fmt"
	"slices"

	"council/fusion"
	"council/internal/chamber"
	"council/internal/form"
	"council/internal/inert"
	"council/internal/pattern/council1"
	"council/internal/protocol"
	"council/internal/record"
)

// Plan is step 1: the same prompt goes to all at once.
func Plan(c *chamber.Chamber) []council1.Planned {
	sections := c.Settings.Sections
	headings := fusion.Headings(sections)
	c.Refine("plan")
	return chamber.Ask(c, chamber.Round[[]string]{
		Step: "plan", Seats: c.Live(),
		Prompt: protocol.ToAll(prompt(c, "plan", protocol.Vars{"Middle": headings[2 : len(headings)-2]})),
		Form: chamber.Form[[]string]{End: "END-OF-PLAN", Styled: true, Read: func(s *chamber.Seat, reply string, _ func(string)) ([]string, error) {
			return fusion.Plan{Author: s.Name, Text: reply}.Check(sections)
		}},
	})
}

// Fused is the plans and their fusion, in which each holder's words stand apart.
type Fused struct {
	council1.Fused
	// Independent is how many plans share a recommendation.
	Independent record.Independent
	// Questions are those for the user, each once.
	Questions record.Section
}

// Fuse is step 2. The clerk sees the plans' questions for the user too, so that each is asked once.
func Fuse(c *chamber.Chamber, answers []council1.Planned) (f Fused) {
	plans, turns := council1.AsPlans(answers)
	var recommended []chamber.Recommendation
	for _, p := range plans {
		recommended = append(recommended, chamber.Recommendation{Seat: p.Author, Text: p.Section("RECOMMENDATION", c.Settings.Sections)})
	}
	c.Show(chamber.Event{Plans: recommended})
	o := fusion.Options{Sections: c.Settings.Sections, Plain: c.Settings.MergeStyle == "plain", Apart: true}
	decisions := fusion.Decisions(plans, o.Sections)
	questions := questionsIn(answers, o.Sections, len(decisions))
	if c.Settings.Align == "clerk" {
		o.Topics = align(c, decisions, questions)
	}
	f.Plans, f.Questions = answers, questionsOnce(questions, o.Topics)
	f.Doc, f.Fusion = protocol.Fuse(c, turns, plans, o)
	f.Independent = record.Independent{Of: len(plans), ByWording: o.Topics == nil}
	for _, r := range slices.Concat(f.Diverged, f.Agreed) {
		if r.Topic != "recommendation" || f.Independent.Agreed > 0 {
			continue
		}
		holders := map[string]int{}
		for _, o := range r.Options {
			holders[o.Letter]++
			f.Independent.Agreed = max(f.Independent.Agreed, holders[o.Letter])
		}
	}
	return f
}

// align returns the clerk's topics, or nil if it fails.
func align(c *chamber.Chamber, decisions []fusion.Decision, questions []question) []fusion.Topic {
	all := slices.Clone(decisions)
	list, _ := council1.Numbered(decisions, "")
	for _, q := range questions {
		all, list = append(all, q.Decision), list+fmt.Sprintf("%d. question: %s\n", q.Number, inert.Line(q.Text))
	}
	for _, a := range chamber.Ask(c, chamber.Round[[]fusion.Topic]{
		Step: "align", Seats: chamber.Shuffled(c, "clerk", c.Live())[:1], Optional: true, Bare: true,
		Prompt: protocol.ToAll(prompt(c, "align", protocol.Vars{"Decisions": list, "Questions": len(questions) > 0})),
		Form: chamber.Form[[]fusion.Topic]{End: "END-OF-ALIGNMENT", Read: func(_ *chamber.Seat, reply string, _ func(string)) ([]fusion.Topic, error) {
			return fusion.ParseAlignment(reply, all)
		}},
	}) {
		return a.Value
	}
	c.Note("align", "The clerk failed, so topics were matched by their words.")
	return nil
}

// A question is one that a plan has for the user. It is numbered on from the decisions.
type question struct {
	fusion.Decision
	turn string
}

func questionsIn(plans []council1.Planned, sections []string, decisions int) (all []question) {
	for _, p := range plans {
		for _, text := range form.List(fusion.Plan{Text: p.Text}.Section("QUESTIONS FOR USER", sections)) {
			all = append(all, question{fusion.Decision{Number: decisions + len(all) + 1, Author: p.Seat.Name, Text: text}, p.Turn})
		}
	}
	return all
}

// questionsOnce leaves out each question that repeats an earlier one: in its words, or as the clerk has grouped them.
func questionsOnce(all []question, topics []fusion.Topic) record.Section {
	section, group := record.Section{Title: "Questions for you", Role: record.Questions}, map[int]int{}
	for _, t := range topics {
		for _, position := range t.Positions {
			for _, n := range position {
				group[n] = slices.Min(position)
			}
		}
	}
	for i, q := range all {
		repeats := func(earlier question) bool {
			return form.Same(earlier.Text, q.Text) || group[q.Number] != 0 && group[q.Number] == group[earlier.Number]
		}
		if !slices.ContainsFunc(all[:i], repeats) {
			section.Quote(q.Author, q.turn, q.Text)
		}
	}
	return section
}
