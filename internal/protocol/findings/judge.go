package findings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"council/internal/diff"
	"council/internal/record"
)

func bySeverity(a, b record.Report) int {
	return slices.Index(record.Severities, a.Severity) - slices.Index(record.Severities, b.Severity)
}

func inOrder(a, b record.Finding) int {
	return cmp.Or(bySeverity(a.Report, b.Report), strings.Compare(a.Path, b.Path), a.Line-b.Line)
}

// judged gives a finding the report that stands for all, its origin and its status.
func judged(f record.Finding) record.Finding {
	slices.SortStableFunc(f.Reports, bySeverity)
	f.Report = f.Reports[0]
	for _, r := range f.Reports {
		if r.Anchored && !f.Anchored && r.Severity == f.Severity {
			f.Report = r
		}
	}
	f.Proof = f.BestProof()
	var said []string
	for _, r := range f.Reports {
		said = append(said, r.Origin)
	}
	for _, c := range f.Checks {
		said = append(said, c.Origin)
	}
	f.Origin, f.Status = worstOrigin(said...), status(f, len(f.Finders()))
	return f
}

// worstOrigin is the one that counts most against the change. So a finding is older only if all who speak of it say so.
func worstOrigin(said ...string) string {
	return origins[max(slices.IndexFunc(origins, func(origin string) bool { return slices.Contains(said, origin) }), 0)]
}

// status is that of a finding that so many reviewers of this run reported.
func status(f record.Finding, finders int) record.Standing {
	upholding, denying := f.Sides()
	switch {
	case denying == 0 && finders+upholding >= 2:
		return record.Confirmed
	case denying >= 2 && finders == 1 && upholding == 0:
		return record.Refuted
	case denying > 0:
		return record.Disputed
	}
	return record.Unconfirmed
}

func addChecks(findings []record.Finding, heard []hearing) {
	for i, f := range findings {
		for _, h := range heard {
			if c, ok := h.answer(f.ID, h.Checks); ok {
				f.Checks = append(f.Checks, c)
			}
		}
		findings[i] = judged(f)
	}
}

// merged joins each group of findings, which are numbered from 1 through known and then fresh.
// A known finding takes in fresh ones, but no other known one. A refuted one joins nothing, so that no report shares its fate.
func merged(known, fresh []record.Finding, groups [][]int) (out []record.Finding) {
	all, joined := slices.Concat(known, fresh), map[int]bool{}
	for _, group := range groups {
		members := slices.DeleteFunc(slices.Sorted(slices.Values(group)), func(n int) bool { return all[n-1].Status == record.Refuted })
		for i, n := range members {
			if i > 0 && n > len(known) {
				all[members[0]-1], joined[n] = join(all[members[0]-1], all[n-1]), true
			}
		}
	}
	for i, f := range all {
		if !joined[i+1] {
			out = append(out, f)
		}
	}
	return out
}

// join makes one finding of two that both stand. Each reviewer is counted once on each side.
func join(a, b record.Finding) record.Finding {
	f := record.Finding{ID: cmp.Or(a.ID, b.ID), Reports: slices.Concat(a.Reports, b.Reports)}
	for _, c := range slices.Concat(a.Checks, b.Checks) {
		repeats := slices.ContainsFunc(f.Checks, func(had record.Check) bool { return had.By == c.By && had.Says == c.Says })
		if !repeats && (c.Denies() || !slices.Contains(f.Finders(), c.By)) {
			f.Checks = append(f.Checks, c)
		}
	}
	f = judged(f)
	f.Origin = worstOrigin(a.Origin, b.Origin) // a check that was left out may have had a say in it
	if f.Status == record.Refuted {            // neither was, and denials of different reports do not add up
		f.Status = record.Disputed
	}
	return f
}

// byLine groups different reviewers' findings on one line. Two by one reviewer are two defects.
func byLine(findings []record.Finding) (groups [][]int) {
	for i, f := range findings {
		at := slices.IndexFunc(groups, func(group []int) bool {
			first := findings[group[0]-1]
			sameFinder := func(n int) bool { return slices.Contains(findings[n-1].Finders(), f.By) }
			return first.Path == f.Path && first.Line == f.Line && first.Old == f.Old && f.Line > 0 && !slices.ContainsFunc(group, sameFinder)
		})
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], i+1)
	}
	return groups
}

// followUp sorts the earlier findings by what this run's reviewers say of them.
func (r *review) followUp(earlier []record.Finding, heard []hearing) {
	for _, f := range earlier {
		f.Earlier, f.Checks = true, nil
		f.Turn, f.Proof = "", f.BestProof() // its turn is in another run
		for _, h := range heard {
			if c, ok := h.answer(f.ID, h.Earlier); ok {
				f.Checks = append(f.Checks, c)
			}
		}
		// It takes two to call a finding fixed, or the only one who answered, and nobody who says that it is there.
		// A proof that still fails outweighs them all.
		if upholding, denying := f.Sides(); upholding == 0 && denying > 0 && denying >= min(2, len(f.Checks)) && !f.Proof.StillFails() {
			f.Status = record.Fixed
			r.Fixed = append(r.Fixed, f)
		} else {
			f.Status = status(f, 0)
			r.Findings = append(r.Findings, f)
		}
	}
}

// byPart gives each earlier finding to the first part that has its file, or else to the first of all.
func byPart(earlier []record.Finding, patches []string) [][]record.Finding {
	parts, partOf := make([][]record.Finding, len(patches)), map[string]int{}
	if len(earlier) == 0 || len(patches) == 0 {
		return parts
	}
	for i, patch := range slices.Backward(patches) {
		for path := range diff.Parse(patch) {
			partOf[path] = i
		}
	}
	for _, f := range earlier {
		parts[partOf[f.Path]] = append(parts[partOf[f.Path]], f)
	}
	return parts
}

// unseen names the changed files that nobody was shown, and that somebody should have read.
func unseen(c record.Change, parts int) (gaps []record.Quote) {
	const by = "council"
	for _, f := range c.LeftOut {
		if f.Unseen() {
			gaps = append(gaps, record.Quote{By: by, Text: fmt.Sprintf("Nobody was shown %q (%s).", f.Path, f.Reason)})
		}
	}
	if parts == 0 {
		gaps = append(gaps, record.Quote{By: by, Text: "The run has no diff."})
	}
	return gaps
}
