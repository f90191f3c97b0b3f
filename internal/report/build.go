package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"council/internal/diff"
	"council/internal/inert"
	"council/internal/prose"
	"council/internal/record"
)

const graveTitle = "What is wrong with the change"

// inspection adds what the reviewers of a build said of it. In a fix, the state of each finding that it was to mend is the answer.
func (d *Digest) inspection(run *record.Run, r record.Review, load Loader) {
	// A finding's Earlier does not tell these apart, since it also marks what was found in an earlier attempt.
	demanded := map[string]bool{}
	for _, id := range gjson.Get(load(record.EarlierFindingsFile), "findings.#.id").Array() {
		demanded[id.Str] = true
	}
	states := record.Section{Title: "The findings", Role: record.TheAnswer}
	table := record.Table{Head: []string{"Finding", "State", "What"}}
	grave := record.Section{Title: graveTitle, Role: record.Dissent}
	lesser := record.Section{Title: "Lesser findings in the change", Role: record.Open}
	older := record.Section{Title: OlderTitle, Role: record.Open}
	for _, stored := range slices.Concat(r.Fixed, r.Findings) {
		f := newFinding(run.Start, stored)
		if demanded[f.ID] {
			table.Add("", f.ID, state(stored), inert.Line(f.Title))
		}
		text := fmt.Sprintf("%s (%s, %s)", inert.Line(f.Title), f.Severity, placed(f.Report))
		switch {
		case !f.Stands():
		case demanded[f.ID] || f.Fails(run.Settings.FailOn):
			if unchecked(stored) {
				text += "\n\nNobody checked whether this is fixed."
			}
			for _, q := range slices.Concat(f.Case, f.Checked) {
				text += "\n\n" + q.By + ": " + q.Text
			}
			grave.Quote(f.ID, f.Turn, text)
		case f.Origin == record.Older:
			older.Quote(f.ID, f.Turn, text+": "+inert.Line(f.Why))
		default:
			lesser.Quote(f.ID, f.Turn, text+": "+inert.Line(f.Why))
		}
	}
	for _, gap := range r.Gaps {
		grave.Quote(gap.By, gap.Turn, gap.Text)
	}
	states.Table(table)
	for _, s := range filled([]record.Section{states, grave, lesser, older}) {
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
	case unchecked(f):
		return "not checked"
	}
	return "not fixed"
}

// unchecked reports whether no reviewer answered about an earlier finding, and no proof shows that it is still there.
func unchecked(f record.Finding) bool {
	return f.Earlier && len(f.Checks) == 0 && !f.BestProof().StillFails()
}

// judgeBuild makes the verdict one about the finished diff.
func (d *Digest) judgeBuild(run *record.Run, o record.Outcome) {
	d.Objections = ""
	if slices.ContainsFunc(o.Sections, func(s record.Section) bool { return s.Role == record.Dissent && len(s.Blocks) > 0 }) {
		d.Objections = notAllAgree + " "
	}
	switch o.Inspection.Verdict {
	case record.Fail:
		d.Objections += "The seats that reviewed the finished diff found it wanting: see “" + graveTitle + "”."
		d.Tone, d.Label = Bad, "The change fails its review"
	case record.Incomplete:
		d.Objections += "Not every reviewer read all of the finished diff."
		o.Short = o.Unfinished // a run that is bad apart from its review keeps that label
		if tone, _ := d.tone(run, o, o.Status); tone != Bad {
			d.Tone, d.Label = Mixed, "The change is not fully reviewed"
		}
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
