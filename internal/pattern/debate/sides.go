package debate

import (
	"fmt"
	"slices"
	"strings"

	"council/internal/chamber"
	"council/internal/form"
	"council/internal/protocol/relay"
	"council/internal/protocol/reply"
	"council/internal/record"
)

var (
	stanceForm = reply.Labelled(openingForm.End, append(slices.Clone(openingLabels), "STANCE")...)
	opposite   = map[string]string{"for": "against", "against": "for"}
)

func debate(c *chamber.Chamber) record.Outcome {
	c.Refine("opening")
	openings := chamber.Ask(c, chamber.Round[reply.Fields]{
		Step: "opening", Seats: c.Live(), Form: stanceForm, Prompt: chamber.ToAll(prompt(c, "opening", nil)),
	})
	side, agreeing := commonStance(openings)
	if len(agreeing) < 2 {
		return outcome(c, openings, argue(c, openings, nil), "")
	}
	other := opposite[side]

	// The assigned seats open again, so that the first rebuttals have a case to answer.
	const step = "other-side"
	c.Refine(step)
	cases := chamber.Ask(c, chamber.Round[reply.Fields]{
		Step: step, Seats: chamber.Live(chamber.Shuffled(c, step, agreeing)[:len(agreeing)/2]), Form: openingForm, Optional: true,
		Prompt: func(s *chamber.Seat) chamber.Prompt {
			return prompt(c, "other side", chamber.Vars{"Statements": relay.Circulate(c, 0, "opening", openingForm.End, openings)(s), "Common": side, "Assigned": other})
		},
	})
	argued, assigned := slices.Clone(openings), map[*chamber.Seat]string{}
	var names []string
	for i, a := range openings {
		if again, ok := chamber.Of(cases, a.Seat); ok {
			argued[i], assigned[a.Seat], names = again, other, append(names, a.Seat.Name)
		}
	}

	closings := argue(c, argued, assigned)
	agreed := fmt.Sprintf("%d of %d openings were %s the claim, and none said that it was %s.", len(agreeing), len(openings), side, other)
	if len(names) == 0 {
		return outcome(c, openings, closings, agreed+" No seat that was assigned the other side made its case. ")
	}
	sides := fmt.Sprintf("%s So the case %s was assigned to %s, who did not choose it. ", agreed, other, strings.Join(names, " and "))
	o := outcome(c, openings, closings, sides)
	for _, b := range o.Sections[0].Blocks {
		if b.Quote != nil && slices.Contains(names, b.Quote.By) {
			b.Quote.By += " (assigned the case " + other + ")"
		}
	}
	o.Sections = append(o.Sections, quoteOpenings("Openings for the assigned side", cases))
	return o
}

// commonStance returns the side that openings state, and the seats that state it; or nothing, if both sides are stated.
// A STANCE that is not the keyword alone states no side.
func commonStance(openings []reply.Statement) (side string, seats []*chamber.Seat) {
	for _, a := range openings {
		stance := strings.ToLower(strings.TrimRight(form.Plain(a.Value["STANCE"]), ".。"))
		switch opposite[stance] {
		case "": // neither keyword
		case side:
			return "", nil
		default:
			side, seats = stance, append(seats, a.Seat)
		}
	}
	return side, seats
}
