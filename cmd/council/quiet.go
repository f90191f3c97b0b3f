package main

import (
	"council/internal/driver"
	"council/internal/inert"
	"council/internal/record"
	"council/internal/report"
	"council/internal/ui"
)

// printQuiet gives a line to each standing finding of a review, and one to its verdict or to why it has none.
func printQuiet(out *ui.Terminal, s driver.State) {
	id := s.Result.Run
	if s.Run.Outcome == nil || s.Run.Outcome.Review == nil {
		next := either(s.Result.Status == record.Running, "wait", "resume")
		out.Printf("No verdict (%s). Next: council %s %s", s.Result.Status.Words(), next, id)
		return
	}
	review := s.Run.Outcome.Review
	for _, f := range review.Findings {
		if f.Stands() {
			older := either(f.Origin == record.Older, " (older than the change)", "")
			out.Printf("%s %s %s %s%s", f.ID, f.Severity, report.Place(f.Report), inert.Line(f.Title), older)
		}
	}
	verdict := review.Verdict + either(s.Reused, ", as reviewed before", "")
	out.Printf("%s. %s %s", verdict, either(review.Verdict == record.Fail, "Next: council fix", "In full: council show"), id)
}
