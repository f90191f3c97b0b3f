package findings

import (
	"slices"
	"strings"

	"council/internal/form"
	"council/internal/record"
)

// findWaivers keeps those of the user's dismissals whose lines are still as they were.
func (r *review) findWaivers(p part, dismissed []record.Finding) {
	var leading []record.Report
	for _, f := range dismissed {
		leading = append(leading, f.Report)
	}
	for i, now := range r.anchored(p, "anchors-dismissed", leading) {
		if f := dismissed[i]; now.Anchored == f.Anchored && sameCode(now, f.Report) { //nolint:gosec // there is a report for each
			f.Report, f.ID, f.Status, f.Checks, f.Earlier = now, "", record.Dismissed, nil, false
			r.waivers = append(r.waivers, f)
		}
	}
}

func sameCode(a, b record.Report) bool {
	return a.Path == b.Path && a.Old == b.Old && slices.Equal(strings.Fields(a.Code), strings.Fields(b.Code))
}

// covers reports whether each report of f is at the code of one of the waiver's and, unless anyTitle, has its title.
func covers(waiver, f record.Finding, anyTitle bool) bool {
	return !slices.ContainsFunc(f.Reports, func(report record.Report) bool {
		return !slices.ContainsFunc(waiver.Reports, func(w record.Report) bool {
			return sameCode(w, report) && (anyTitle || form.Same(w.Title, report.Title))
		})
	})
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
		at := slices.IndexFunc(r.waivers, func(w record.Finding) bool { return covers(w, f, false) })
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
		if slices.ContainsFunc(r.waivers, func(w record.Finding) bool { return covers(w, f, true) }) {
			near, all = append(near, i), append(all, f)
		}
	}
	if len(near) == 0 || r.settings.Align != "clerk" {
		return findings
	}
	for _, group := range r.from.group(step, all) {
		for _, n := range group {
			if first := slices.Min(group); first <= len(r.waivers) && n > len(r.waivers) && covers(all[first-1], all[n-1], true) {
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
