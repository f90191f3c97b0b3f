// Package explain puts one question about a finished run to one seat.
package explain

import (
	"council/internal/chamber"
	"council/internal/protocol"
	"council/internal/protocol/reply"
	"council/internal/record"
)

// Protocol is the pattern's.
var Protocol = protocol.Protocol{ID: "explain/1", Run: explain, Turns: func(record.Settings, int) int { return 1 }}

const ask = `The brief ends with the user's question about the earlier council's result above. Answer that question alone, directly and no longer
than it needs. Check the material, and the files if you have them, before you rely on it; if the earlier result was wrong, say so. End with:
END-OF-ANSWER`

func explain(c *chamber.Chamber) record.Outcome {
	a := chamber.Ask(c, chamber.Round[string]{
		Step: "explain", Seats: c.Live(), Form: reply.Free("END-OF-ANSWER"), Prompt: chamber.ToAll(chamber.Prompt{Text: ask}),
	})[0]
	answer := record.Section{Title: "The answer", Role: record.TheAnswer}
	answer.Quote(a.Seat.Name, a.Turn, a.Value)
	o := record.Outcome{Status: record.Done, Sections: []record.Section{answer}}
	o.Note("It is about the run " + c.Follows + ".")
	return o
}
