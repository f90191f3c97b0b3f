// Package panel has personas review an artifact, each unseen by the others.
package panel

import (
	"cmp"
	"embed"
	"fmt"
	"slices"
	"strings"

	"council/ballot"
	"council/internal/chamber"
	"council/internal/protocol"
	"council/internal/record"
)

// V1 is the protocol panel/1.
var V1 = protocol.Protocol{
	Name: "panel", Version: 1, Run: panel, Tallies: recount,
	Turns: func(_ record.Settings, n int) int { return n + 1 },
}

//go:embed *.tmpl
var templates embed.FS

var prompt = protocol.Prompts(templates)

var mandates = map[string]string{
	"purist":     "Judge method and theory. Block if the artifact contradicts its own method.",
	"pragmatist": "Judge the cost of complexity. Block what has no near-term payoff.",
	"adversary":  "Judge failure modes and security. Block on a critical one that is not handled.",
}

func panel(c *chamber.Chamber) record.Outcome {
	persona := map[*chamber.Seat]string{}
	for i, s := range c.Live() {
		persona[s] = c.Settings.Personas[i%len(c.Settings.Personas)]
	}
	c.Refine("review")
	reviews := chamber.Ask(c, chamber.Round[ballot.Review]{
		Step: "review", Seats: c.Live(),
		Prompt: func(s *chamber.Seat) chamber.Prompt {
			mandate := cmp.Or(mandates[strings.ToLower(persona[s])], "Judge as that person would. Block only on a flaw that is fatal from that point of view.")
			return prompt(c, "review", protocol.Vars{"Persona": persona[s], "Mandate": mandate})
		},
		Form: chamber.Form[ballot.Review]{
			End: "END-OF-VERDICT", Styled: true,
			Read: func(_ *chamber.Seat, reply string, _ func(string)) (ballot.Review, error) {
				return ballot.ParseReview(reply)
			},
			Same: func(a, b ballot.Review) bool { return a.Verdict == b.Verdict && len(a.Conditions) == len(b.Conditions) },
		},
	})
	verdict := judge(c, reviews)

	var blocking, ids, material []string
	asked := record.Table{Head: []string{"Id", "From", "As written"}}
	each := record.Section{Title: "The reviews", Role: record.Parallel}
	for _, r := range reviews {
		who, text := fmt.Sprintf("%s (%s)", persona[r.Seat], r.Seat.Name), protocol.Body(r.Text, "END-OF-VERDICT")
		if r.Value.Verdict == "BLOCK" {
			blocking = append(blocking, who)
		}
		for _, demand := range slices.DeleteFunc(append([]string{r.Value.Blocker}, r.Value.Conditions...), func(s string) bool { return s == "" }) {
			ids = append(ids, fmt.Sprint("R", len(ids)+1))
			asked.Add(r.Turn, ids[len(ids)-1], who, demand)
			text += fmt.Sprintf("\n%s = %s", ids[len(ids)-1], demand)
		}
		each.Quote(who, r.Turn, protocol.Body(r.Text, "END-OF-VERDICT"))
		material = append(material, chamber.Material("review by "+persona[r.Seat], text))
	}

	c.Refine("synthesis")
	synthesis, ok := protocol.Drafting[protocol.Fields]{
		Step: "synthesis", Drafters: chamber.Shuffled(c, "synthesis", c.Live()),
		Prompt: protocol.ToAll(prompt(c, "panel synthesis", protocol.Vars{"Reviews": material, "Verdict": verdict})),
		Form: protocol.Checked(protocol.Labelled("END-OF-SYNTHESIS", "SYNTHESIS", "BLOCKING AGENTS", "REQUIRED CHANGES", "DISSENTS"),
			func(_ string, f protocol.Fields) error { return protocol.Cites(f["REQUIRED CHANGES"], ids) }),
	}.Draft(c)

	summary := record.Section{Title: "SYNTHESIS", Role: record.TheAnswer}
	blockers, changes, dissent := record.Section{Title: "BLOCKING AGENTS"}, record.Section{Title: "REQUIRED CHANGES", Role: record.TheAnswer}, record.Section{Title: "DISSENTS", Role: record.Dissent}
	blockers.Say(cmp.Or(strings.Join(blocking, ", "), "None."))
	if ok {
		for _, s := range []*record.Section{&summary, &changes, &dissent} {
			s.Quote(synthesis.Seat.Name, synthesis.Turn, synthesis.Value[s.Title])
		}
	} else {
		summary.Say("No seat wrote a synthesis that covers every required change. The reviews stand as they are.")
	}
	changes.Table(asked)
	return record.Outcome{
		Status: record.Done, Short: len(blocking) > 0,
		Headline: []string{
			"COUNCIL VERDICT: " + verdict,
			fmt.Sprintf("%s reviewers gave a verdict; %d blocked, and they ask for %s.", protocol.Attendance(c, len(reviews)), len(blocking), protocol.Plural(len(ids), "change")),
			"The verdict is advisory.",
		},
		Sections: []record.Section{summary, blockers, changes, dissent, each},
	}
}
