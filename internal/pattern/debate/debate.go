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
	openingLabels = []string{"POSITION", "CASE", "DECISION CRITERIA", "ANTICIPATED COALITION/OPPOSITION"}
	openingForm   = protocol.Labelled("END-OF-OPENING", openingLabels...)
	rebuttalForm  = protocol.Terse(protocol.Labelled("END-OF-REBUTTAL", "CURRENT POSITION", "OPINION MAP", "REBUTTAL", "WHAT CHANGED MY MIND"))
	closingForm   = protocol.Labelled("END-OF-CLOSING", "FINAL ANSWER", "SIDE/COALITION", "WHY IT HOLDS", "WHAT I CONCEDED", "REMAINING DISAGREEMENT")
)

func debate(c *chamber.Chamber) record.Outcome {
	openings := open(c, "opening", openingForm)
	return outcome(c, openings, argue(c, openings, nil))
}

func open(c *chamber.Chamber, template string, f chamber.Form[protocol.Fields]) []protocol.Statement {
	c.Refine("opening")
	return chamber.Ask(c, chamber.Round[protocol.Fields]{Step: "opening", Seats: c.Live(), Form: f, Prompt: protocol.ToAll(prompt(c, template, nil))})
}

// argue holds the rebuttal rounds, and returns the closing statements. assigned has the side of each seat that was given one.
func argue(c *chamber.Chamber, openings []protocol.Statement, assigned map[*chamber.Seat]string) []protocol.Statement {
	last, end := openings, openingForm.End
	for round := 1; round <= c.Settings.Rounds+1; round++ {
		step, template, f := fmt.Sprint("rebuttal-", round), "rebuttal", rebuttalForm
		if round > c.Settings.Rounds {
			step, template, f = "closing", "closing", closingForm
		}
		c.Refine(step)
		shown := protocol.Circulate(c, round, "statement", end, last)
		last, end = chamber.Ask(c, chamber.Round[protocol.Fields]{Step: step, Seats: c.Live(), Form: f, Prompt: func(s *chamber.Seat) chamber.Prompt {
			p := prompt(c, template, protocol.Vars{"Statements": shown(s), "Assigned": assigned[s]})
			if own, _ := protocol.Of(openings, s); round > 1 { // before that, it is among the statements
				p.Known = []chamber.Block{own.Own("your own opening")}
			}
			return p
		}}), f.End
	}
	return last
}

func outcome(c *chamber.Chamber, openings, closings []protocol.Statement) record.Outcome {
	return record.Outcome{
		Status: record.Done,
		Headline: []string{
			fmt.Sprintf("%s researchers debated the claim over %s.", protocol.Attendance(c, len(closings)), protocol.Plural(c.Settings.Rounds, "rebuttal round")),
			"Nothing was merged and nobody judged.",
			"Each closing statement follows, verbatim.",
		},
		Sections: []record.Section{
			protocol.Quoting("Closing statements", record.TheAnswer, closings, func(a protocol.Statement) string { return protocol.Body(a.Text, closingForm.End) }),
			quoteOpenings("Openings", openings),
		},
	}
}

func quoteOpenings(title string, openings []protocol.Statement) record.Section {
	return protocol.Quoting(title, record.Parallel, openings, func(a protocol.Statement) string { return protocol.Body(a.Text, openingForm.End) })
}
