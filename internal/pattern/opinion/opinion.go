// Package opinion gives independent answers side by side, with no vote.
package opinion

import (
	"fmt"

	"council/internal/chamber"
	"council/internal/prose"
	"council/internal/protocol"
	"council/internal/protocol/plans"
	"council/internal/record"
)

// Protocol is the pattern's.
var Protocol = protocol.Protocol{ID: "opinion/3", Run: opinion, Turns: plans.Turns}

func opinion(c *chamber.Chamber) record.Outcome {
	f := plans.Fuse(c, plans.Ask(c), c.Settings.Align == "clerk")
	o := record.Outcome{
		Status: record.Done, Independent: &f.Independent,
		Sections: []record.Section{
			f.Under(c, "The answers", record.TheAnswer, "RECOMMENDATION"),
			f.Answers(c, "Each in full", record.TheAnswer),
			f.Rows("Where plans diverge", f.Diverged),
			f.Rows("What all agreed on before seeing each other", f.Agreed),
			f.Under(c, "What would change them", "", "DECISION CRITERIA"),
			f.Questions,
		},
		Appendix: f.Base(),
	}
	o.Note(c.Attendance(len(f.Plans))+" researchers answered, each without seeing the others.",
		fmt.Sprintf("They agree on %s and diverge on %d, the recommendation included.",
			prose.Plural(len(f.Agreed), "point"), len(f.Diverged)),
		"Nobody voted: the choice is yours.")
	return o
}
