package report

import (
	"fmt"
	"strings"

	"council/internal/inert"
	"council/internal/prose"
	"council/internal/record"
	"council/internal/secret"
)

// proofStanding opens what is said of a finding's support. It is empty unless code ran a proof that showed something.
func proofStanding(f record.Finding) string {
	switch p := f.BestProof(); {
	case p == nil:
	case p.StillFails():
		return "Its proof still fails, so it is not fixed. "
	case p.PassesNow():
		return "Its proof passes now. "
	case p.Result == record.Reproduced:
		return "Reproduced: its proof passes before the change and fails after it. "
	case p.Result == record.FailsOnBoth:
		return "Its proof fails both before the change and after it. "
	case p.Before != nil && p.After != nil && p.After.Exit == 1: // as when the code that it runs is wholly new
		return "Its proof fails after the change, and could not tell before it. "
	}
	return ""
}

// proofText is a proof's script and results, as Markdown.
func proofText(p *record.Proof) string {
	text := prose.Fenced(p.Script, "sh")
	for _, run := range []struct {
		when string
		*record.ScriptRun
	}{{"Before the change", p.Before}, {"After it", p.After}, {"Now", p.Again}} {
		if run.ScriptRun != nil {
			text += ranText(run.when, run.Briefly())
		}
	}
	return text
}

func ranText(when string, r record.ScriptRun) string {
	if strings.TrimSpace(r.Output) == "" {
		return fmt.Sprintf("\n%s: %s.\n", when, r.Ending())
	}
	return fmt.Sprintf("\n%s: %s.\n\n%s", when, r.Ending(), prose.Fenced(r.Output, ""))
}

// mostTried is how many experiments a short view names.
const mostTried = 6

// tried lists the run's experiments from the journal: in a few lines, and whole.
func tried(run *record.Run) (lines []string, whole record.Section) {
	whole.Title = "What was tried"
	for _, step := range run.Path {
		e, ran := run.Scripts[step]
		if !ran || e.Purpose == "" {
			continue
		}
		text := e.Purpose + "\n\n" + prose.Fenced(e.Script, "sh")
		if e.Before != nil {
			text += ranText("Before the change", *e.Before)
		}
		whole.Quote(e.By, e.Turn, text+ranText("Result", e.After))
		lines = append(lines, fmt.Sprintf("Tried (%s): %s", e.After.Ending(), inert.Clip(secret.Masked(e.Purpose), 160)))
	}
	switch n := len(lines); {
	case n > 0 && run.Verdict != nil:
		lines = []string{"The reviewers had " + prose.Plural(n, "experiment") + " run in a sandbox."}
	case n > mostTried: // the last are on the text itself
		lines = append(lines[n-mostTried:], "Before those, "+prose.Plural(n-mostTried, "more experiment")+" ran.")
	}
	return lines, whole
}
