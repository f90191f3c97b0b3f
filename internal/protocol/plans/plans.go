// Package plans has the two steps with which several patterns begin: every seat plans alone, and code fuses the plans.
package plans

import (
	"embed"
	"fmt"

	"council/fusion"
	"council/internal/chamber"
	"council/internal/inert"
	"council/internal/record"
)

//go:embed *.tmpl
var templates embed.FS

var prompt = chamber.Templates(templates)

// Turns is the most turns that Ask and Fuse take.
func Turns(s record.Settings, n int) int {
	if s.Align == "clerk" {
		return n + 1
	}
	return n
}

// An Answer is a seat's plan. Its reading is the headings that it lacks.
type Answer = chamber.Answer[[]string]

// Ask gives the same prompt to all seats at once.
func Ask(c *chamber.Chamber) []Answer {
	sections := c.Settings.Sections
	headings := fusion.Headings(sections)
	c.Refine("plan")
	return chamber.Ask(c, chamber.Round[[]string]{
		Step: "plan", Seats: c.Live(),
		Prompt: chamber.ToAll(prompt(c, "plan", chamber.Vars{"Middle": headings[2 : len(headings)-2]})),
		Form: chamber.Form[[]string]{End: "END-OF-PLAN", Styled: true, Read: func(s *chamber.Seat, reply string, _ func(string)) ([]string, error) {
			return fusion.Plan{Author: s.Name, Text: reply}.Check(sections)
		}},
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
