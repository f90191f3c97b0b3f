package review

import (
	"fmt"
	"slices"
	"strings"

	"council/fusion"
	"council/internal/chamber"
	"council/internal/inert"
	"council/internal/record"
)

// merge is step 2: it groups reports, by their numbers from 1, that are the same defect.
func merge(c *chamber.Chamber, reports []record.Report) [][]int {
	several := slices.ContainsFunc(reports, func(r record.Report) bool { return r.By != reports[0].By })
	if !several || c.Settings.Align != "clerk" {
		return byLine(reports)
	}
	var list strings.Builder
	for i, r := range reports {
		fmt.Fprintf(&list, "%d. %s:%d - %s (%s)\n", i+1, inert.Line(r.Path), r.Line, inert.Line(r.Title), inert.Clip(r.Why, 400))
	}
	for _, a := range chamber.Ask(c, chamber.Round[[][]int]{
		Step: mergeStep, Seats: chamber.Shuffled(c, "clerk", c.Live())[:1], Optional: true, Bare: true,
		Prompt: chamber.ToAll(prompt(c, "merge", chamber.Vars{"Findings": list.String()})),
		Form: chamber.Form[[][]int]{End: "END-OF-ALIGNMENT", Read: func(_ *chamber.Seat, reply string, _ func(string)) ([][]int, error) {
			return readGroups(reply, len(reports))
		}},
	}) {
		return a.Value
	}
	c.Note(mergeStep, "The clerk failed, so only findings on one line were merged.")
	return byLine(reports)
}

// readGroups puts each of n reports in exactly one group: the first that the clerk gives it, or its own.
func readGroups(reply string, n int) (groups [][]int, err error) {
	topics, err := fusion.ParseAlignment(reply, make([]fusion.Decision, n))
	var positions [][]int
	for _, t := range topics {
		positions = append(positions, t.Positions...)
	}
	for number := range n {
		positions = append(positions, []int{number + 1})
	}
	placed := map[int]bool{}
	for _, position := range positions {
		var group []int
		for _, number := range position {
			if !placed[number] {
				group, placed[number] = append(group, number), true
			}
		}
		if group != nil {
			groups = append(groups, group)
		}
	}
	return groups, err
}

// byLine merges different reviewers' reports on one line. Two by one reviewer are two defects.
func byLine(reports []record.Report) (groups [][]int) {
	for i, r := range reports {
		at := slices.IndexFunc(groups, func(group []int) bool {
			first := reports[group[0]-1]
			return first.Path == r.Path && first.Line == r.Line && r.Line > 0 && !slices.ContainsFunc(group, func(n int) bool { return reports[n-1].By == r.By })
		})
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], i+1)
	}
	return groups
}
