package report

import (
	"strings"
	"time"

	"council/fusion"
	"council/internal/record"
)

// FirstAnswer is the whole answer of the researcher who finished first, or nil if there is none.
func FirstAnswer(run *record.Run, load Loader) (first *record.Quote) {
	if run.Settings.Pattern != "council" && run.Settings.Pattern != "opinion" {
		return nil
	}
	steps := "plan"
	if run.Files[record.ProjectFile] != "" { // the earlier answers were written without the project
		steps = "plan-2/"
	}
	var earliest time.Time
	for _, t := range run.Ordered() {
		if !t.Usable() || !strings.HasPrefix(t.ID, steps) {
			continue
		}
		plan, ended := fusion.Plan{Text: load(t.Reply)}, t.Since.Add(time.Duration(t.Millis)*time.Millisecond)
		if _, lacks := plan.Needs(); !lacks && (first == nil || ended.Before(earliest)) {
			first, earliest = &record.Quote{By: t.Seat, Turn: t.ID, Text: plan.Answer(run.Settings.Sections)}, ended
		}
	}
	return first
}

// FirstStage says how little a first answer stands for.
func FirstStage(by string) string {
	return "This is one researcher's answer, that of " + by + ". Nobody has checked it, and it is not the council's."
}
