package pattern

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"council/ballot"
	"council/internal/chamber"
	"council/internal/config"
	"council/internal/record"
)

var panelPattern = Pattern{
	Name:  "panel",
	When:  "an adversarial review; one block blocks",
	Flags: []string{"n", "personas"},
	Arrange: func(o *config.Options, _ string) (Seating, error) {
		if len(o.Personas) == 0 {
			o.Personas = config.DefaultPersonas
		}
		config.Default(o, "n", &o.N, len(o.Personas))
		if o.N > 8 || o.N < len(o.Personas) && o.IsSet("personas") {
			return Seating{}, fmt.Errorf("%d personas do not fit a panel of %d; the most is 8", len(o.Personas), min(o.N, 8))
		}
		seating, err := inTurn(o.Agents, o.N)
		if o.N < len(o.Personas) {
			seating.Notices = []string{"This panel has no seat for the " + strings.Join(o.Personas[o.N:], " or the ") + "."}
		}
		return seating, err
	},
	Turns: func(_ record.Settings, n int) int { return n + 1 },
	Run:   panel,
}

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
			return prompt(c, "review", vars{"Persona": persona[s], "Mandate": mandate})
		},
		Form: chamber.Form[ballot.Review]{
			End: "END-OF-VERDICT", Styled: true,
			Read: func(_ *chamber.Seat, reply string, _ func(string)) (ballot.Review, error) {
				return ballot.ParseReview(reply)
			},
			Same: func(a, b ballot.Review) bool { return a.Verdict == b.Verdict && len(a.Conditions) == len(b.Conditions) },
		},
	})
	verdict := c.Judge(reviews)

	var blocking, ids, material []string
	asked := record.Table{Head: []string{"Id", "From", "As written"}}
	each := record.Section{Title: "The reviews", Role: record.Parallel}
	for _, r := range reviews {
		who, text := fmt.Sprintf("%s (%s)", persona[r.Seat], r.Seat.Name), body(r.Text, "END-OF-VERDICT")
		if r.Value.Verdict == "BLOCK" {
			blocking = append(blocking, who)
		}
		for _, demand := range slices.DeleteFunc(append([]string{r.Value.Blocker}, r.Value.Conditions...), func(s string) bool { return s == "" }) {
			ids = append(ids, fmt.Sprint("R", len(ids)+1))
			asked.Add(r.Turn, ids[len(ids)-1], who, demand)
			text += fmt.Sprintf("\n%s = %s", ids[len(ids)-1], demand)
		}
		each.Quote(who, r.Turn, body(r.Text, "END-OF-VERDICT"))
		material = append(material, chamber.Material("review by "+persona[r.Seat], text))
	}

	c.Refine("synthesis")
	synthesis, ok := drafting[fields]{
		step: "synthesis", drafters: chamber.Shuffled(c, "synthesis", c.Live()),
		prompt: toAll(prompt(c, "panel synthesis", vars{"Reviews": material, "Verdict": verdict})),
		form: checked(labelled("END-OF-SYNTHESIS", "SYNTHESIS", "BLOCKING AGENTS", "REQUIRED CHANGES", "DISSENTS"),
			func(_ string, f fields) error { return cites(f["REQUIRED CHANGES"], ids) }),
	}.draft(c)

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
			fmt.Sprintf("%s reviewers gave a verdict; %d blocked, and they ask for %s.", attendance(c, len(reviews)), len(blocking), plural(len(ids), "change")),
			"The verdict is advisory.",
		},
		Sections: []record.Section{summary, blockers, changes, dissent, each},
	}
}
