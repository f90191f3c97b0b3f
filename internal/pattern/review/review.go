// Package review finds the defects of a change. Each seat searches from its own angle; then each checks
// what the others found, and looks again for what they all missed. Code gives every finding its status.
package review

import (
	"fmt"
	"strings"

	"council/internal/chamber"
	"council/internal/prose"
	"council/internal/protocol"
	"council/internal/protocol/findings"
	"council/internal/record"
)

// Protocol is the pattern's. Its authors are the clerks, so that a merge can run beside the checks.
var Protocol = protocol.Protocol{ID: "review/2", Run: run, Tallies: findings.Recount, Authors: true, Turns: mostTurns}

// mostTurns is for one part of a change.
func mostTurns(s record.Settings, n int) int {
	looks, clerk := 2, 0
	if s.Quick {
		looks = 1
	}
	if s.Align == "clerk" {
		clerk = 1
	}
	return looks*(n+clerk) + n
}

// mostPartsUnasked is how many parts a review takes without asking.
const mostPartsUnasked = 5

func run(c *chamber.Chamber) record.Outcome {
	if parts := len(c.Change.Parts); parts > mostPartsUnasked {
		calls := parts * mostTurns(c.Settings, len(c.Bench()))
		c.Checkpoint(record.Question{
			ID: "budget", Step: "parts", Text: fmt.Sprintf("The change is so large that it takes %d parts, and up to %d model calls.", parts, calls),
			Choices: []record.Choice{{Name: "stop", Means: "pause here; name paths to review less"}, {Name: "proceed", Means: "review all of it"}},
		})
	}
	r := findings.Review(c)
	said := summary(r, c.Settings.FailOn)
	return record.Outcome{
		Status: record.Done, Short: r.Verdict != record.Pass, Review: &r, Summary: said,
		Headline: []string{"COUNCIL VERDICT: " + r.Verdict, said},
	}
}

// summary gives the verdict in words, and counts what stands.
func summary(r record.Review, failOn string) string {
	bySeverity, standing, older, refuted, dismissed := map[string]int{}, 0, 0, 0, 0
	for _, f := range r.Findings {
		switch {
		case f.Status == record.Refuted:
			refuted++
		case f.Status == record.Dismissed:
			dismissed++
		case f.Origin == record.Older:
			older++
		default:
			bySeverity[f.Severity]++
			standing++
		}
	}
	var counts []string
	for _, severity := range record.Severities {
		if n := bySeverity[severity]; n > 0 {
			counts = append(counts, fmt.Sprint(n, " ", severity))
		}
	}
	text := "No defect was found in the change"
	if standing > 0 {
		text = prose.Plural(standing, "finding") + ": " + strings.Join(counts, ", ")
	} else if r.Verdict == record.Incomplete {
		text = "No finding stands in what was read"
	}
	for _, more := range []struct {
		n     int
		words string
	}{{older, "older than the change"}, {refuted, "refuted"}, {dismissed, "dismissed by you"}, {len(r.Fixed), "fixed since the last review"}} {
		if more.n > 0 {
			text += fmt.Sprintf("; %d %s", more.n, more.words)
		}
	}
	switch {
	case r.Verdict == record.Fail:
		return "Do not merge this as it is. " + text + "."
	case r.Verdict == record.Incomplete:
		return "The review is incomplete, so it is no pass. " + text + "."
	case len(counts) > 0:
		return fmt.Sprintf("Nothing in the change is %s or worse. %s.", failOn, text)
	}
	return text + "."
}
