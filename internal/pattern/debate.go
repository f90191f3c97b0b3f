package pattern

import (
	"fmt"

	"council/internal/chamber"
	"council/internal/record"
)

var debatePattern = Pattern{
	Name:  "debate",
	When:  "the cases for and against a claim; nobody judges",
	Flags: []string{"rounds"},
	Turns: func(s record.Settings, n int) int { return n * (s.Rounds + 2) },
	Run:   debate,
}

var (
	openingForm  = labelled("END-OF-OPENING", "POSITION", "CASE", "DECISION CRITERIA", "ANTICIPATED COALITION/OPPOSITION")
	rebuttalForm = labelled("END-OF-REBUTTAL", "CURRENT POSITION", "OPINION MAP", "REBUTTAL", "WHAT CHANGED MY MIND")
	closingForm  = labelled("END-OF-CLOSING", "FINAL ANSWER", "SIDE/COALITION", "WHY IT HOLDS", "WHAT I CONCEDED", "REMAINING DISAGREEMENT")
)

func debate(c *chamber.Chamber) record.Outcome {
	c.Refine("opening")
	openings := chamber.Ask(c, chamber.Round[fields]{Step: "opening", Seats: c.Live(), Form: openingForm, Prompt: toAll(prompt(c, "opening", nil))})

	last, end := openings, openingForm.End
	for round := 1; round <= c.Settings.Rounds+1; round++ {
		step, template, f := fmt.Sprint("rebuttal-", round), "rebuttal", rebuttalForm
		if round > c.Settings.Rounds {
			step, template, f = "closing", "closing", closingForm
		}
		c.Refine(step)
		shown := circulate(c, round, "statement", end, last)
		last, end = chamber.Ask(c, chamber.Round[fields]{Step: step, Seats: c.Live(), Form: f, Prompt: func(s *chamber.Seat) chamber.Prompt {
			own, _ := of(openings, s)
			return prompt(c, template, vars{"Statements": shown(s)}, own.Own("your own opening"))
		}}), f.End
	}

	return record.Outcome{
		Status: record.Done,
		Headline: []string{
			fmt.Sprintf("%s researchers debated the claim over %s.", attendance(c, len(last)), plural(c.Settings.Rounds, "rebuttal round")),
			"Nothing was merged and nobody judged.",
			"Each closing statement follows, verbatim.",
		},
		Sections: []record.Section{
			quoting("Closing statements", record.TheAnswer, last, func(a statement) string { return body(a.Text, end) }),
			quoting("Openings", record.Parallel, openings, func(a statement) string { return body(a.Text, openingForm.End) }),
		},
	}
}
