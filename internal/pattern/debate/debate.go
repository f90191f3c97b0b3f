// Package debate has seats argue a claim, and lets nobody judge.
package debate

import (
	"embed"
	"fmt"

	"council/internal/chamber"
	"council/internal/protocol"
	"council/internal/record"
)

// V1 is the protocol debate/1.
var V1 = protocol.Protocol{
	Name: "debate", Version: 1, Run: debate,
	Turns: func(s record.Settings, n int) int { return n * (s.Rounds + 2) },
}

//go:embed *.tmpl
var templates embed.FS

var prompt = protocol.Prompts(templates)

var (
	openingForm  = protocol.Labelled("END-OF-OPENING", "POSITION", "CASE", "DECISION CRITERIA", "ANTICIPATED COALITION/OPPOSITION")
	rebuttalForm = protocol.Labelled("END-OF-REBUTTAL", "CURRENT POSITION", "OPINION MAP", "REBUTTAL", "WHAT CHANGED MY MIND")
	closingForm  = protocol.Labelled("END-OF-CLOSING", "FINAL ANSWER", "SIDE/COALITION", "WHY IT HOLDS", "WHAT I CONCEDED", "REMAINING DISAGREEMENT")
)

func debate(c *chamber.Chamber) record.Outcome {
	c.Refine("opening")
	openings := chamber.Ask(c, chamber.Round[protocol.Fields]{Step: "opening", Seats: c.Live(), Form: openingForm, Prompt: protocol.ToAll(prompt(c, "opening", nil))})

	last, end := openings, openingForm.End
	for round := 1; round <= c.Settings.Rounds+1; round++ {
		step, template, f := fmt.Sprint("rebuttal-", round), "rebuttal", rebuttalForm
		if round > c.Settings.Rounds {
			step, template, f = "closing", "closing", closingForm
		}
		c.Refine(step)
		shown := protocol.Circulate(c, round, "statement", end, last)
		last, end = chamber.Ask(c, chamber.Round[protocol.Fields]{Step: step, Seats: c.Live(), Form: f, Prompt: func(s *chamber.Seat) chamber.Prompt {
			own, _ := protocol.Of(openings, s)
			return prompt(c, template, protocol.Vars{"Statements": shown(s)}, own.Own("your own opening"))
		}}), f.End
	}

	return record.Outcome{
		Status: record.Done,
		Headline: []string{
			fmt.Sprintf("%s researchers debated the claim over %s.", protocol.Attendance(c, len(last)), protocol.Plural(c.Settings.Rounds, "rebuttal round")),
			"Nothing was merged and nobody judged.",
			"Each closing statement follows, verbatim.",
		},
		Sections: []record.Section{
			protocol.Quoting("Closing statements", record.TheAnswer, last, func(a protocol.Statement) string { return protocol.Body(a.Text, end) }),
			protocol.Quoting("Openings", record.Parallel, openings, func(a protocol.Statement) string { return protocol.Body(a.Text, openingForm.End) }),
		},
	}
}
