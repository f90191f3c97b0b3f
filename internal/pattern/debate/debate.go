// Package debate has seats argue a claim, and lets nobody judge.
package debate

import (
	"embed"
	"fmt"

	"council/internal/chamber"
	"council/internal/prose"
	"council/internal/protocol"
	"council/internal/protocol/relay"
	"council/internal/protocol/reply"
	"council/internal/record"
)

// Protocol is the pattern's. When the openings agree, it gives half of the seats the other side.
var Protocol = protocol.Protocol{
	ID: "debate/2", Run: debate,
	Turns: func(s record.Settings, n int) int { return n*(s.Rounds+2) + n/2 },
}

//go:embed *.tmpl
var templates embed.FS

var prompt = chamber.Templates(templates)

var (
	openingLabels = []string{"POSITION", "CASE", "DECISION CRITERIA", "ANTICIPATED COALITION/OPPOSITION"}
	openingForm   = reply.Labelled("END-OF-OPENING", openingLabels...)
	rebuttalForm  = reply.Terse(reply.Labelled("END-OF-REBUTTAL", "CURRENT POSITION", "OPINION MAP", "REBUTTAL", "WHAT CHANGED MY MIND"))
	closingForm   = reply.Labelled("END-OF-CLOSING", "FINAL ANSWER", "SIDE/COALITION", "WHY IT HOLDS", "WHAT I CONCEDED", "REMAINING DISAGREEMENT")
)

// argue holds the rebuttal rounds, and returns the closing statements. assigned has the side of each seat that was given one.
func argue(c *chamber.Chamber, openings []reply.Statement, assigned map[*chamber.Seat]string) []reply.Statement {
	last, end := openings, openingForm.End
	for round := 1; round <= c.Settings.Rounds+1; round++ {
		step, template, f := fmt.Sprint("rebuttal-", round), "rebuttal", rebuttalForm
		if round > c.Settings.Rounds {
			step, template, f = "closing", "closing", closingForm
		}
		c.Refine(step)
		shown := relay.Circulate(c, round, "statement", end, last)
		last, end = chamber.Ask(c, chamber.Round[reply.Fields]{Step: step, Seats: c.Live(), Form: f, Prompt: func(s *chamber.Seat) chamber.Prompt {
			p := prompt(c, template, chamber.Vars{"Statements": shown(s), "Assigned": assigned[s]})
			if own, _ := chamber.Of(openings, s); round > 1 { // before that, it is among the statements
				p.Known = []chamber.Block{own.Own("your own opening")}
			}
			return p
		}}), f.End
	}
	return last
}

// outcome lays out the statements. sides is empty, or sentences on who was assigned a side.
func outcome(c *chamber.Chamber, openings, closings []reply.Statement, sides string) record.Outcome {
	notes := []string{
		fmt.Sprintf("%s researchers debated the claim over %s.",
			c.Attendance(len(closings)), prose.Plural(c.Settings.Rounds, "rebuttal round")),
		sides + "Nothing was merged and nobody judged.",
	}
	return record.Outcome{
		Status: record.Done, Notes: notes, Headline: append(notes, "Each closing statement follows, verbatim."),
		Sections: []record.Section{
			reply.Quoting("Closing statements", record.TheAnswer, closings, func(a reply.Statement) string { return reply.Body(a.Text, closingForm.End) }),
			quoteOpenings("Openings", openings),
		},
	}
}

func quoteOpenings(title string, openings []reply.Statement) record.Section {
	return reply.Quoting(title, record.Parallel, openings, func(a reply.Statement) string { return reply.Body(a.Text, openingForm.End) })
}
