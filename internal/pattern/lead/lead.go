// Package lead has one author's plan critiqued and revised.
package lead

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"council/internal/chamber"
	"council/internal/form"
	"council/internal/prose"
	"council/internal/protocol"
	"council/internal/protocol/reply"
	"council/internal/record"
	"council/internal/textdiff"
)

// Protocol is the pattern's.
var Protocol = protocol.Protocol{
	ID: "lead/2", Run: lead,
	Turns: func(s record.Settings, n int) int { return 1 + s.Turns*n },
}

//go:embed *.tmpl
var templates embed.FS

var prompt = chamber.Templates(templates)

var revisionSpec = form.Spec{Labels: []string{"REVISED PLAN", "WHAT CHANGED", "WHERE I HELD"}, Ends: []string{"END-OF-REVISION"}}

// A version is the plan after a revision, and who wrote it.
type version struct {
	by, turn            string
	plan, changed, held string
	failed              bool // the lead was asked, and gave no revision
}

func lead(c *chamber.Chamber) record.Outcome {
	members, v := c.Bench(), version{by: "The caller", plan: c.Text(record.PlanFile)}
	var leader *chamber.Seat
	if v.plan == "" {
		leader, members = members[0], members[1:]
		a := chamber.Ask(c, chamber.Round[string]{Step: "plan", Seats: []*chamber.Seat{leader}, Form: reply.Free("END-OF-DRAFT"), Prompt: chamber.ToAll(prompt(c, "lead plan", nil))})[0]
		v = version{by: leader.Name + " (lead)", turn: a.Turn, plan: a.Value}
	}
	members = chamber.Live(members)
	keep := func(name string, n int, text string) {
		c.Write(fmt.Sprintf("%s-v%d.md", name, n), "", text+"\n")
	}
	keep("plan", 1, v.plan)

	var conversation []record.Section
	var heard []critique // the latest first
	changed, held := record.Section{Title: "Where the lead changed its mind"}, record.Section{Title: "Where the lead held", Role: record.Dissent}
	for turn := 1; turn <= c.Settings.Turns && len(members) > 0; turn++ {
		step := fmt.Sprint("critique-", turn)
		c.Refine(step)
		critiques := chamber.Ask(c, chamber.Round[string]{
			Step: step, Seats: members, Form: critiqueForm, Optional: true, Once: true,
			Prompt: func(s *chamber.Seat) chamber.Prompt {
				p := prompt(c, "critique", chamber.Vars{"Plan": v.plan, "Changed": v.changed})
				if own, ok := chamber.Of(heard, s); ok {
					p.Known = []chamber.Block{own.Own("your own last reply")}
				}
				return p
			},
		})
		heard = slices.Concat(critiques, heard)
		said := record.Section{Title: fmt.Sprintf("Turn %d, on plan-v%[1]d.md", turn)}
		for _, s := range members {
			if a, ok := chamber.Of(critiques, s); ok {
				said.Quote(s.Name+": "+a.Value, a.Turn, reply.Body(a.Text, critiqueForm.End))
			} else {
				said.Say(s.Name + " gave no usable reply.")
			}
		}
		v = revise(c, turn, leader, v, critiques)
		keep("plan", turn+1, v.plan)
		keep("changes", turn+1, v.changed)
		said.Quote(v.by, v.turn, v.changed)
		changed.Quote(v.by, v.turn, v.changed)
		held.QuoteField(v.by, v.turn, v.held)
		conversation = append(conversation, said)
	}

	final := record.Section{Title: "The final plan", Role: record.TheAnswer}
	final.Quote(v.by, v.turn, v.plan)
	o := record.Outcome{Status: record.Done, Sections: append(conversation, final, changed, held)}
	how := fmt.Sprintf("The plan went through %s of critique and revision.", prose.Plural(c.Settings.Turns, "turn"))
	if len(heard) == 0 {
		o.Short, how = true, "This plan is un-counciled: no member was available to critique it."
	} else if v.failed {
		o.Short, how = true, "The lead failed to answer the last critiques, so the plan does not reflect them."
	}
	o.Note(how, fmt.Sprintf("%d of the %d critiques asked for came back.", len(heard), len(members)*c.Settings.Turns),
		"Nothing was implemented.")
	return o
}

// revise has the lead answer a round. It gets the critiques without names, so
// what it says about its changes cannot tell one member what another said by name.
func revise(c *chamber.Chamber, turn int, leader *chamber.Seat, v version, critiques []critique) version {
	step := fmt.Sprint("revision-", turn)
	unchanged := version{by: v.by, turn: v.turn, plan: v.plan, changed: "The plan was not revised."}
	if len(critiques) == 0 {
		return unchanged
	}
	var texts []string
	for _, a := range chamber.Shuffled(c, step, critiques) {
		texts = append(texts, chamber.Material("critique", reply.Body(a.Text, critiqueForm.End)))
	}
	if leader != nil {
		f := chamber.Form[reply.Fields]{End: "END-OF-REVISION", Read: func(_ *chamber.Seat, reply string, _ func(string)) (reply.Fields, error) {
			if read := readRevision(reply); read["REVISED PLAN"] != "" {
				return read, nil
			}
			return nil, errors.New("REVISED PLAN is missing or empty")
		}}
		for _, a := range chamber.Ask(c, chamber.Round[reply.Fields]{
			Step: step, Seats: []*chamber.Seat{leader}, Form: f, Optional: true,
			Prompt: chamber.ToAll(prompt(c, "revision", chamber.Vars{"Plan": v.plan, "Critiques": texts})),
		}) {
			return version{by: v.by, turn: a.Turn, plan: a.Value["REVISED PLAN"], changed: a.Value["WHAT CHANGED"], held: a.Value["WHERE I HELD"]}
		}
		unchanged.failed = true
		return unchanged
	}
	a := c.Checkpoint(record.Question{
		ID: "revision", Step: step, NeedsUser: true, Text: strings.TrimSpace(prompt(c, "caller revision", chamber.Vars{"Critiques": texts}).Text),
		Choices: []record.Choice{{Name: "revise", Means: "give the revised plan", Input: "the revised plan"}, {Name: "keep", Means: "leave the plan as it is"}},
	})
	if a.Choice == "keep" {
		return unchanged
	}
	f := readRevision(a.Text)
	plan := cmp.Or(f["REVISED PLAN"], strings.TrimSpace(a.Text))
	return version{by: v.by, plan: plan, held: f["WHERE I HELD"], changed: cmp.Or(f["WHAT CHANGED"], textdiff.Lines(strings.TrimSpace(v.plan)+"\n", plan+"\n"))}
}

// readRevision lets a plan have a heading such as "What changed": inside the plan, a label counts only if it has not come yet.
func readRevision(text string) reply.Fields {
	read, inPlan := reply.Fields{}, false
	for _, s := range revisionSpec.Read(text).Sections {
		if _, had := read[s.Label]; had && inPlan {
			read["REVISED PLAN"] += s.Head + s.Body
		} else if s.Label != "" {
			read[s.Label], inPlan = read[s.Label]+s.Body, s.Label == "REVISED PLAN"
		}
	}
	for label, words := range read {
		read[label] = strings.TrimSpace(words)
	}
	return read
}
