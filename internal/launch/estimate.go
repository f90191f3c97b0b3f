package launch

import (
	"fmt"
	"unicode/utf8"

	"council/internal/record"
	"council/internal/report"
)

// An Estimate is the input that the user's own material causes, in tokens. Instructions, replies and
// whatever a researcher looks up come on top, and cannot be known before the run.
type Estimate struct {
	Material int `json:"material_tokens"` // the task and all that is attached
	Least    int `json:"least_tokens"`    // if each seat reads it once
	Most     int `json:"most_tokens"`     // if every call that is allowed is made, and reads it again
}

// Estimate counts four ASCII characters, or one other, as a token.
func (p *Plan) Estimate() Estimate {
	text := p.files[record.TaskFile] + p.files[record.PlanFile]
	quarters := quarterTokens(text)
	for _, a := range p.Start.Attachments {
		quarters += quarterTokens(p.files[a.Path])
	}
	patches := 0
	for _, path := range p.parts() {
		patches += quarterTokens(p.files[path])
	}
	// A call reads one part, and all of the rest.
	pass, calls := (quarters*max(len(p.parts()), 1)+patches+3)/4, p.callsPerPart()
	return Estimate{Material: (quarters + patches + 3) / 4, Least: pass * min(len(p.Launch.Seats), calls), Most: pass * calls}
}

func quarterTokens(text string) (n int) {
	for _, r := range text {
		if n++; r >= utf8.RuneSelf {
			n += 3
		}
	}
	return n
}

// String is the estimate as the launch shows it.
func (e Estimate) String() string {
	return fmt.Sprintf("Input: about %s of task and attachments, up to %s over all calls, plus instructions and replies.",
		report.Tokens(e.Material), report.Tokens(e.Most))
}
