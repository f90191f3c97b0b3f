// Package opinion gives independent answers side by side, with no vote.
package opinion

import (
	"fmt"

	"council/internal/chamber"
	"council/internal/pattern/council1"
	"council/internal/protocol"
	"council/internal/record"
)

// V1 is the protocol opinion/1.
var V1 = protocol.Protocol{
	Name: "opinion", Version: 1, Run: opinion,
	Turns: council1.FusingTurns,
}

func opinion(c *chamber.Chamber) record.Outcome {
	f := council1.Fuse(c, council1.Plan(c))
	return sideBySide(c, f, f.Under(c, "Questions for you", "", "QUESTIONS FOR USER"))
}

func sideBySide(c *chamber.Chamber, f council1.Fused, questions record.Section) record.Outcome {
	return record.Outcome{
		Status: record.Done,
		Headline: []string{
			protocol.Attendance(c, len(f.Plans)) + " researchers answered, each without seeing the others.",
			fmt.Sprintf("They agree on %s and diverge on %d, the recommendation included.", protocol.Plural(len(f.Agreed), "point"), len(f.Diverged)),
			"Nobody voted: the choice is yours.",
		},
		Sections: []record.Section{
			f.Under(c, "The answers", record.TheAnswer, "RECOMMENDATION"),
			f.Rows("Where plans diverge", f.Diverged),
			f.Rows("What all agreed on before seeing each other", f.Agreed),
			f.Under(c, "What would change them", "", "DECISION CRITERIA"),
			questions,
		},
		Appendix: f.Base(),
	}
}
