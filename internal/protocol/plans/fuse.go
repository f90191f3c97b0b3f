package plans

import (
	"fmt"
	"slices"

	"council/fusion"
	"council/internal/chamber"
	"council/internal/form"
	"council/internal/inert"
	"council/internal/journal"
	"council/internal/record"
)

// Fused is the plans and their fusion, in which each holder's words stand apart.
type Fused struct {
	fusion.Fusion
	Doc       record.Document
	Plans     []Answer
	Decisions []fusion.Decision
	// Independent is how many plans share a recommendation.
	Independent record.Independent
	// Questions are those for the user, each once.
	Questions record.Section
}

// Fuse stores the fusion of the plans. With a clerk, a seat says where they differ, and which of their questions are the same.
func Fuse(c *chamber.Chamber, answers []Answer, withClerk bool) (f Fused) {
	var plans []fusion.Plan
	var recommended []chamber.Recommendation
	for _, a := range answers {
		p := fusion.Plan{Author: a.Seat.Name, Text: a.Text}
		plans = append(plans, p)
		recommended = append(recommended, chamber.Recommendation{Seat: p.Author, Text: p.Section("RECOMMENDATION", c.Settings.Sections)})
	}
	c.Show(chamber.Event{Plans: recommended})
	o := fusion.Options{Sections: c.Settings.Sections, Plain: c.Settings.MergeStyle == "plain", Apart: true}
	f.Plans, f.Decisions = answers, fusion.Decisions(plans, o.Sections)
	questions := questionsIn(answers, o.Sections, len(f.Decisions))
	if withClerk {
		o.Topics = align(c, f.Decisions, questions)
	}
	f.Questions = questionsOnce(questions, o.Topics)
	f.store(c, plans, o)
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

// store records the fusion, after proving that it loses nothing.
func (f *Fused) store(c *chamber.Chamber, plans []fusion.Plan, o fusion.Options) {
	stored := chamber.Record(c, record.Fused, "fusion", func(files journal.Files) record.Fusion {
		fused := record.Fusion{Document: "fused.md", Fusion: fusion.Fuse(plans, o)}
		for i, p := range plans {
			c.Must(fused.Check(p))
			fused.Plans = append(fused.Plans, f.Plans[i].Turn)
		}
		files[fused.Document] = fused.Text
		return fused
	})
	text := c.Load(stored.Document)
	f.Fusion, f.Doc = stored.Fusion, record.Document{Path: stored.Document, Kind: "FUSION", Tag: fusion.Tag(text), Text: text}
}

// align returns the clerk's topics, or nil if it fails.
func align(c *chamber.Chamber, decisions []fusion.Decision, questions []question) []fusion.Topic {
	all := slices.Clone(decisions)
	list, _ := Numbered(decisions, "")
	for _, q := range questions {
		all, list = append(all, q.Decision), list+fmt.Sprintf("%d. question: %s\n", q.Number, inert.Line(q.Text))
	}
	for _, a := range chamber.Ask(c, chamber.Round[[]fusion.Topic]{
		Step: "align", Seats: chamber.Shuffled(c, "clerk", c.Live())[:1], Optional: true, Bare: true,
		Prompt: chamber.ToAll(prompt(c, "align", chamber.Vars{"Decisions": list, "Questions": len(questions) > 0})),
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

func questionsIn(plans []Answer, sections []string, decisions int) (all []question) {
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
			section.QuoteField(q.Author, q.turn, q.Text)
		}
	}
	return section
}
