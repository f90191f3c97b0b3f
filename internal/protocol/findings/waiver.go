package findings

import (
	"slices"
	"strings"

	"council/internal/form"
	"council/internal/record"
)

// findWaivers keeps those of the user's dismissals whose lines are still as they were.
func (r *review) findWaivers(p part, dismissed []record.Finding) {
	for i, f := range r.anchoredAgain(p, "anchors-dismissed", dismissed) {
		if was := dismissed[i]; f.Anchored == was.Anchored && sameCode(f.Report, was.Report) {
			f.ID, f.Status, f.Checks, f.Earlier = "", record.Dismissed, nil, false
			r.waivers = append(r.waivers, f)
		}
	}
}

// sameCode reports whether two reports are at one line. Its neighbours, on one side at least, tell it from others with its text.
// Where the line was not found, the whole file has to be the same.
func sameCode(a, b record.Report) bool {
	aboveA, belowA := neighbours(a)
	aboveB, belowB := neighbours(b)
	return a.Path == b.Path && a.Old == b.Old && (a.FileTag == b.FileTag || a.FileTag == "" || b.FileTag == "") && sameText(a.Code, b.Code) &&
		(len(a.Hunk) == 0 || len(b.Hunk) == 0 || startAlike(aboveA, aboveB) || startAlike(belowA, belowB))
}

func sameText(a, b string) bool { return slices.Equal(strings.Fields(a), strings.Fields(b)) }

// neighbours returns the lines above and below a report's that are not removed, the nearest first.
func neighbours(r record.Report) (above, below []string) {
	passed := false
	for _, l := range r.Hunk {
		switch {
		case number(l) == r.Line && r.Old == (l.New == 0):
			passed = true
		case l.New == 0:
		case passed:
			below = append(below, l.Text)
		default:
			above = slices.Insert(above, 0, l.Text)
		}
	}
	return above, below
}

// alike counts the lines with which both lists start.
func alike(a, b []string) (n int) {
	for n < min(len(a), len(b)) && sameText(a[n], b[n]) {
		n++
	}
	return n
}

// startAlike compares as many lines as both have. No lines are like no others.
func startAlike(a, b []string) bool {
	n := min(len(a), len(b))
	return (n > 0 || len(a) == len(b)) && alike(a, b) == n
}

func sharedNeighbours(a, b record.Report) int {
	aboveA, belowA := neighbours(a)
	aboveB, belowB := neighbours(b)
	return alike(aboveA, aboveB) + alike(belowA, belowB)
}

// Dismisses reports whether the user's dismissal holds for f, one of all the findings of a finished review.
// Of several that are alike, it holds for the one with the most of its neighbours, and then for the nearest.
func Dismisses(dismissed, f record.Finding, all []record.Finding) bool {
	holds := func(f record.Finding) bool { // in a follow-up, only the leading report is of the code as it is now
		return covers(dismissed, f, false) && covers(dismissed, record.Finding{Report: f.Report}, true)
	}
	fit := func(f record.Finding) []int {
		return []int{sharedNeighbours(dismissed.Report, f.Report), -distance(f.Line, dismissed.Line)}
	}
	better := func(other record.Finding) bool { return holds(other) && slices.Compare(fit(other), fit(f)) > 0 }
	return holds(f) && !slices.ContainsFunc(all, better)
}

// covers reports whether each report of f is at the code of one of the waiver's and, unless anyTitle, has its title.
// Of a finding that is dismissed already, only the leading report counts: the clerk may have added others.
func covers(waiver, f record.Finding, anyTitle bool) bool {
	reports := f.Reports
	if f.Status == record.Dismissed || len(reports) == 0 {
		reports = []record.Report{f.Report}
	}
	return !slices.ContainsFunc(reports, func(report record.Report) bool {
		return !slices.ContainsFunc(append([]record.Report{waiver.Report}, waiver.Reports...), func(w record.Report) bool {
			return sameCode(w, report) && (anyTitle || form.Same(w.Title, report.Title))
		})
	})
}

// waives is covers for a waiver and a finding that were anchored in the same tree, where another line with the same text is other code.
func waives(waiver, f record.Finding, anyTitle bool) bool {
	twin := f.Anchored && sameCode(waiver.Report, f.Report) && f.Line != waiver.Line
	return !twin && covers(waiver, f, anyTitle)
}

// absorb lists f under a waiver, which takes its id if it has one.
func absorb(waiver *record.Finding, f record.Finding) {
	if f.ID != "" {
		waiver.ID, waiver.Earlier = f.ID, true
	} else {
		waiver.Reports = append(slices.Clip(waiver.Reports), f.Reports...)
	}
}

// unwaived returns findings less those that repeat a dismissed one word for word.
func (r *review) unwaived(findings []record.Finding) []record.Finding {
	return slices.DeleteFunc(findings, func(f record.Finding) bool {
		at := slices.IndexFunc(r.waivers, func(w record.Finding) bool { return waives(w, f, false) })
		if at >= 0 {
			absorb(&r.waivers[at], f)
		}
		return at >= 0
	})
}

// regrouped returns findings less those at a dismissed one's code that the clerk takes for the same defect.
// Without a clerk they all stay, since a line may have two defects.
func (r *review) regrouped(step string, findings []record.Finding) []record.Finding {
	var near []int
	all := slices.Clone(r.waivers)
	for i, f := range findings {
		if slices.ContainsFunc(r.waivers, func(w record.Finding) bool { return waives(w, f, true) }) {
			near, all = append(near, i), append(all, f)
		}
	}
	if len(near) == 0 || r.settings.Align != "clerk" {
		return findings
	}
	for _, group := range r.from.group(step, all) {
		for _, n := range group {
			if first := slices.Min(group); first <= len(r.waivers) && n > len(r.waivers) && waives(all[first-1], all[n-1], true) {
				absorb(&r.waivers[first-1], all[n-1])
				findings[near[n-1-len(r.waivers)]].Status = record.Dismissed
			}
		}
	}
	return slices.DeleteFunc(findings, func(f record.Finding) bool { return f.Status == record.Dismissed })
}

// waived returns the waivers that bear on this change: those in its files, and those that somebody has reported again.
func (r *review) waived() []record.Finding {
	return slices.DeleteFunc(slices.Clone(r.waivers), func(w record.Finding) bool {
		changed := slices.ContainsFunc(r.change.Files, func(f record.ChangedFile) bool { return f.Path == w.Path })
		return !changed && !w.Earlier && !slices.ContainsFunc(w.Reports, func(report record.Report) bool { return report.Turn != "" })
	})
}
