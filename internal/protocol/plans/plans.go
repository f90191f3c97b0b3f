// Package plans has the two steps with which several patterns begin: every seat plans alone, and code fuses the plans.
package plans

import (
	"embed"
	"fmt"

	"council/fusion"
	"council/internal/chamber"
	"council/internal/inert"
	"council/internal/protocol/reply"
	"council/internal/record"
)

//go:embed *.tmpl
var templates embed.FS

var prompt = chamber.Templates(templates)

// Turns is the most turns that asking and Fuse take.
func Turns(s record.Settings, n int) int {
	if s.Align == "clerk" {
		return n + 1
	}
	return n
}

// An Answer is a seat's plan. Its reading is the headings that it lacks.
type Answer = chamber.Answer[[]string]

const endOfPlan = "END-OF-PLAN"

func planForm(c *chamber.Chamber) chamber.Form[[]string] {
	return chamber.Form[[]string]{End: endOfPlan, Read: func(s *chamber.Seat, text string, _ func(string)) ([]string, error) {
		return fusion.Plan{Author: s.Name, Text: text}.Check(c.Settings.Sections)
	}}
}

// Outline asks every seat for a plan under fixed headings, which only other seats read.
func Outline(c *chamber.Chamber) []Answer {
	headings := fusion.Headings(c.Settings.Sections)
	c.Refine("plan")
	return chamber.Ask(c, chamber.Round[[]string]{
		Step: "plan", Seats: c.Live(), Form: reply.Terse(planForm(c)),
		Prompt: chamber.ToAll(prompt(c, "outline", chamber.Vars{"Middle": headings[2 : len(headings)-2]})),
	})
}

// Numbered lists decisions for a seat that has to organise them.
func Numbered(decisions []fusion.Decision, prefix string) (list string, ids []string) {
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
