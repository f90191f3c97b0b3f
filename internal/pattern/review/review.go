// Package review finds defects in a change widely, and then checks each: code
// anchors it to a line, and the reviewers who did not report it try to refute it.
package review

import (
	"embed"
	"fmt"
	"slices"
	"strings"

	"council/internal/chamber"
	"council/internal/prose"
	"council/internal/protocol"
	"council/internal/protocol/plans"
	"council/internal/record"
)

// Protocol is the pattern's.
var Protocol = protocol.Protocol{
	ID: "review/1", Run: review, Tallies: recount,
	Turns: func(s record.Settings, n int) int { return plans.Turns(s, n) + n },
}

//go:embed *.tmpl
var templates embed.FS

var prompt = chamber.Templates(templates)

// Steps whose results a recount reads.
const (
	findStep    = "find"
	anchorStep  = "anchors"
	mergeStep   = "merge"
	examineStep = "examine"
)

func review(c *chamber.Chamber) record.Outcome {
	var e evidence
	c.Must(e.follow(c.Load(record.EarlierFindingsFile)))
	e.finds = findAll(c, e.earlier)
	e.places = chamber.Step(c, anchorStep, func() []place { return anchorAll(c, e.unplaced()) })
	e.groups = merge(c, e.reports())
	e.exams = examine(c, e.fresh())
	for _, s := range c.Bench() {
		if !slices.Contains(c.Live(), s) {
			e.dropped = append(e.dropped, s.Name)
		}
	}

	r := e.judge(c.Settings.FailOn)
	chamber.Derived(c, record.Judged, "verdict", record.Verdict{Reviews: e.turns(), Verdict: r.Verdict})
	said := summary(r, c.Settings.FailOn)
	return record.Outcome{
		Status: record.Done, Short: r.Verdict != record.Pass, Review: &r, Summary: said,
		Headline: []string{"COUNCIL VERDICT: " + r.Verdict, said},
	}
}

// summary says in a sentence or two what stands.
func summary(r record.Review, failOn string) string {
	var counts []string
	refuted := 0
	for _, severity := range record.Severities {
		n := 0
		for _, f := range r.Findings {
			if f.Severity == severity && f.Status == record.Refuted {
				refuted++
			} else if f.Severity == severity {
				n++
			}
		}
		if n > 0 {
			counts = append(counts, fmt.Sprint(n, " ", severity))
		}
	}
	text := "No defect was found"
	if standing := len(r.Findings) - refuted; standing > 0 {
		text = fmt.Sprintf("%s: %s", prose.Plural(standing, "finding"), strings.Join(counts, ", "))
	} else if refuted > 0 {
		text = "No finding stands"
	}
	if refuted > 0 {
		text += fmt.Sprintf(" (%d more refuted)", refuted)
	}
	if len(r.Fixed) > 0 {
		text += fmt.Sprintf("; %d of the earlier ones fixed", len(r.Fixed))
	}
	switch {
	case r.Verdict == record.Fail:
		return "Do not merge this as it is. " + text + "."
	case r.Verdict == record.Incomplete:
		return "The review is incomplete, so it is no pass. " + text + "."
	case len(counts) > 0:
		return fmt.Sprintf("Nothing is %s or worse. %s.", failOn, text)
	}
	return text + "."
}
