package report

import (
	"slices"

	"council/internal/record"
)

// A Step is something that the user can do next.
type Step struct {
	To      string `json:"to"`
	Command string `json:"command"`
}

// nextSteps says what to do about a review, the likeliest first.
func nextSteps(run *record.Run, r record.Review) []Step {
	id := run.Run
	at := slices.IndexFunc(r.Findings, func(f record.Finding) bool { return f.Fails(run.Settings.FailOn) })
	if at < 0 && r.Verdict == record.Incomplete {
		return []Step{{"review again, once the gaps are mended", "council followup " + id}}
	}
	mend := Step{"have them mended", "council fix " + id}
	if at < 0 {
		if at = slices.IndexFunc(r.Findings, record.Finding.Stands); at < 0 {
			return []Step{{"merge it, or review what you change next", "council followup " + id}}
		}
		mend = Step{"merge it, or have one mended first", "council fix " + id + " " + r.Findings[at].ID}
	}
	one := id + " " + r.Findings[at].ID
	return []Step{
		mend, {"ask about one", "council explain " + one + " QUESTION"}, {"wave one away", "council dismiss " + one + " REASON"},
		{"review again, after a fix", "council followup " + id},
	}
}
