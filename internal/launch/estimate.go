package launch

import (
	"fmt"
	"unicode/utf8"

	"council/internal/record"
	"council/internal/report"
)

// An Estimate is what council sends to the seats, in tokens: the user's material, the instructions, and the replies
// that later prompts carry. What a CLI adds, and what a researcher looks up, come on top.
type Estimate struct {
	Material int `json:"material_tokens"` // the task and all that is attached
	Least    int `json:"least_tokens"`    // if each seat is asked once
	Most     int `json:"most_tokens"`     // if every call that is allowed is made, to seats that remember nothing
}

// These sizes, in tokens, are from the upper end of real runs.
const (
	instructionTokens = 750  // in one prompt
	replyTokens       = 1200 // of one reply, unless --words asks for longer ones
	imageTokens       = 1600
	tokensPerWord     = 2
)

// Estimate counts four ASCII characters, or one other, as a token.
func (p *Plan) Estimate() Estimate {
	text := p.files[record.TaskFile] + p.files[record.PlanFile] + p.files[record.EarlierFindingsFile] + p.files[record.DismissedFile]
	quarters := quarterTokens(text)
	for _, h := range p.Start.Handouts {
		if h.Image != "" {
			quarters += 4 * imageTokens
		}
	}
	for _, a := range p.Start.Attachments {
		quarters += quarterTokens(p.files[a.Path])
	}
	patches := 0
	for _, path := range p.parts() {
		patches += quarterTokens(p.files[path])
	}
	// Every call has the instructions, one part, and all of the rest. After the first of each seat, it also has a reply of each.
	parts, calls := max(len(p.parts()), 1), p.callsPerPart()
	first := min(len(p.Launch.Seats), calls)
	pass := (quarters*parts+patches+3)/4 + parts*instructionTokens
	replies := parts * first * max(replyTokens, tokensPerWord*p.Start.Settings.Words)
	return Estimate{Material: (quarters + patches + 3) / 4, Least: pass * first, Most: pass*calls + replies*(calls-first)}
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
	return fmt.Sprintf("Input: about %s to start, and about %s if every call is made, with instructions and replies.",
		report.Tokens(e.Least), report.Tokens(e.Most))
}
