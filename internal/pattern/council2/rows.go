package council2

import (
	"slices"

	"council/ballot"
	"council/fusion"
	"council/internal/chamber"
	"council/internal/form"
	"council/internal/pattern/council1"
	"council/internal/protocol"
	"council/internal/record"
)

// Rows is the protocol rows/2, for --no-resolution: the row-by-row vote of
// council/1 with no written answer, in which a round that brings a new point is no stall.
var Rows = protocol.Protocol{
	Name: "rows", Version: 2, Turns: council1.Protocol.Turns, Tallies: council1.Protocol.Tallies, Outcome: council1.Protocol.Outcome,
	Serves: func(s record.Settings) bool { return s.NoResolution },
	Run: func(c *chamber.Chamber) record.Outcome {
		return council1.Hold(c, council1.Rules{Repeats: func(now, earlier ballot.Tally) bool {
			return now.Repeats(earlier) && slices.Equal(wordings(now.Rows), wordings(earlier.Rows))
		}})
	},
}

// wordings are the texts of all options, whatever ids and letters they have been given.
func wordings(rows []fusion.Row) (all []string) {
	for _, r := range rows {
		for _, o := range r.Options {
			all = append(all, form.Tidy(o.Text))
		}
	}
	slices.Sort(all)
	return all
}
