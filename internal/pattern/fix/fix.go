// Package fix has one seat mend the findings of a review. Code runs their proofs and the check, and the other seats review the mending.
package fix

import (
	"embed"
	"fmt"
	"slices"
	"strings"

	"council/internal/chamber"
	"council/internal/inert"
	"council/internal/prose"
	"council/internal/protocol"
	"council/internal/protocol/build"
	"council/internal/protocol/findings"
	"council/internal/record"
)

// Protocol is the pattern's.
var Protocol = protocol.Protocol{
	ID: "fix/1", Run: fix,
	Turns: func(s record.Settings, n int) int { return max(s.Rounds, 1) * (1 + findings.InspectionTurns(n-1)) },
}

//go:embed *.tmpl
var templates embed.FS

var prompt = chamber.Templates(templates)

func fix(c *chamber.Chamber) record.Outcome {
	bench, most := c.Bench(), max(c.Settings.Rounds, 1)
	job := build.Job{Owner: bench[slices.IndexFunc(bench, (*chamber.Seat).HasFiles)].Name, Write: true} // launch has seen to one
	given, err := findings.NewInspections(c.Load)
	c.Must(err)
	plan := fmt.Sprintf("\n%s mends these findings, in up to %s, and the others review each:", job.Owner, prose.Plural(most, "attempt"))
	for _, f := range given.Last.Findings {
		plan += "\n" + inert.Line(f.ID+" ("+f.Severity+"): "+f.Title)
	}
	b := build.Begin(c, plan)
	var fixed []record.Finding
	check, attempts := chamber.CheckRun{Passed: true}, 0
	for attempts < most && !check.Hung && (!check.Passed || len(b.Open(c.Settings.FailOn)) > 0) {
		attempts++
		v := chamber.Vars{"Findings": findings.Listed(b.Open(c.Settings.FailOn)), "Again": attempts > 1, "Check": c.Settings.Check, "Output": ""}
		if !check.Passed {
			v["Output"] = check.Output
		}
		b.Work(fmt.Sprint("mend-", attempts), job, prompt(c, "mend", v))
		if c.Settings.Check != "" {
			check = b.Check(fmt.Sprint("check-", attempts), c.Settings.Check)
		}
		if !b.Review(fmt.Sprint("mended-", attempts)) {
			fixed = nil
			break // its report says why it changed nothing
		}
		if fixed = b.Last.Fixed; check.Passed && b.Last.Verdict == record.Incomplete {
			break // nobody has said what else to mend
		}
	}
	o := record.Outcome{Status: record.Done, Summary: summary(given.Last.Findings, fixed, attempts)}
	o.Headline = []string{o.Summary}
	checks := record.Section{Title: "The check"}
	if c.Settings.Check != "" {
		checks.Code("$ " + c.Settings.Check + "\n" + check.Output)
		if check.Passed {
			o.Note("The check passes.")
		} else {
			o.Check, o.Short = record.CheckFails, true
			o.Note("The check fails.")
		}
	}
	b.Conclude(&o, checks, c.Settings.Check, "")
	return o
}

func summary(asked, fixed []record.Finding, attempts int) string {
	var left []string
	for _, f := range asked {
		if !slices.ContainsFunc(fixed, func(done record.Finding) bool { return done.ID == f.ID }) {
			left = append(left, f.ID)
		}
	}
	text := fmt.Sprintf("%d of %s fixed in %s.", len(asked)-len(left), prose.Plural(len(asked), "finding"), prose.Plural(attempts, "attempt"))
	if len(left) > 0 {
		text += " Not fixed: " + strings.Join(left, ", ") + "."
	}
	return text
}
