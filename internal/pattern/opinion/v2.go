package opinion

import (
	"council/internal/chamber"
	"council/internal/pattern/council1"
	"council/internal/pattern/council2"
	"council/internal/protocol"
	"council/internal/record"
)

// V2 is the protocol opinion/2, whose table has only real differences, with each holder's words apart.
var V2 = protocol.Protocol{Name: "opinion", Version: 2, Turns: council1.FusingTurns, Run: func(c *chamber.Chamber) record.Outcome {
	f := council2.Fuse(c, council2.Plan(c))
	o := sideBySide(c, f.Fused, f.Questions)
	o.Independent = &f.Independent
	return o
}}
