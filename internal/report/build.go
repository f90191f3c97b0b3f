package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"council/internal/diff"
	"council/internal/inert"
	"council/internal/prose"
	"council/internal/record"
)

// inspection adds what the reviewers of a build said of it. In a fix, each finding's state is the answer.
func (d *Digest) inspection(run *record.Run, r record.Review) {
	states := record.Section{Title: "The findings", Role: record.TheAnswer}
	table := record.Table{Head: []string{"Finding", "State", "What"}}
	grave, lesser := record.Section{Title: "What is wrong with the change", Role: record.Dissent}, record.Section{Title: "Lesser findings in the change", Role: record.Open}
	for _, stored := range slices.Concat(r.Fixed, r.Findings) {
		f := newFinding(run.Start, stored)
		if f.Earlier && run.Settings.Pattern == "fix" {
			table.Add("", f.ID, state(stored), inert.Line(f.Title))
		}
		text := fmt.Sprintf("%s (%s, %s)", inert.Line(f.Title), f.Severity, placed(f.Report))
		switch {
		case !f.Stands():
		case f.Earlier || f.Fails(run.Settings.FailOn):
			for _, q := range slices.Concat(f.Case, f.Checked) {
				text += "\n\n" + q.By + ": " + q.Text
			}
			grave.Quote(f.ID, f.Turn, text)
		default:
			lesser.Quote(f.ID, f.Turn, text+": "+inert.Line(f.Why))
		}
	}
	for _, gap := range r.Gaps {
		grave.Quote(gap.By, gap.Turn, gap.Text)
	}
	states.Table(table)
	for _, s := range filled([]record.Section{states, grave, lesser}) {
		d.place(s)
	}
}

func state(f record.Finding) string {
	switch p := f.BestProof(); {
	case f.Status == record.Fixed && p.PassesNow():
		return "fixed, and its proof passes"
	case f.Status == record.Fixed:
		return "fixed"
	case p.StillFails():
		return "not fixed: its proof still fails"
	}
	return "not fixed"
}

// judgeBuild makes the verdict one about the finished diff.
func (d *Digest) judgeBuild(run *record.Run, o record.Outcome) {
	d.Objections = ""
	if slices.ContainsFunc(o.Sections, func(s record.Section) bool { return s.Role == record.Dissent && len(s.Blocks) > 0 }) {
		d.Objections = notAllAgree + " "
	}
	switch o.Inspection.Verdict {
	case record.Fail:
		d.Objections += "The seats that reviewed the finished diff found it wanting: their words are above."
		d.Tone, d.Label = Bad, "The change fails its review"
	case record.Incomplete:
		d.Objections += "Not every reviewer read all of the finished diff."
		d.Tone, d.Label = Mixed, "The change is not fully reviewed"
	default:
		d.Objections += "Those who reviewed the finished diff found nothing " + run.Settings.FailOn + " or worse in it."
		if run.Settings.Pattern == "fix" && d.Tone == Good {
			d.Label = "Fixed"
		}
	}
	if o.Check == record.CheckFails {
		d.Tone, d.Label = Bad, "The check fails"
	}
	if len(d.Reservations) > 0 {
		d.Objections += remaining
	}
}

// Diffstat has a line for each file that a build changed, with the total last.
func Diffstat(patch string) (lines []string) {
	files, added, removed := diff.Parse(patch), 0, 0
	for _, path := range slices.Sorted(maps.Keys(files)) {
		counts := map[string]int{}
		for _, l := range slices.Concat(files[path]...) {
			counts[l.Sign()]++
		}
		added, removed = added+counts["+"], removed+counts["-"]
		lines = append(lines, fmt.Sprintf("%s +%d −%d", inert.Line(path), counts["+"], counts["-"]))
	}
	n := strings.Count("\n"+patch, "\ndiff --git ")
	if n == 0 {
		return nil
	}
	const most = 12
	return append(lines[:min(len(lines), most)], fmt.Sprintf("%s in all, +%d −%d", prose.Plural(n, "file"), added, removed))
}
