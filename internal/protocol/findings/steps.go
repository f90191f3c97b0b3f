// Package findings has seats review a change, and code judge what they report. It serves the review
// pattern, and the inspection of a finished build.
package findings

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"

	"council/internal/record"
)

// A source is where a review gets what it does not compute: from the seats in a run, and from the record in a recount.
type source interface {
	// hear puts a question to the reviewers, and returns what came of it for each, in the order of their names.
	hear(q question) []hearing
	// anchor finds the line of each report.
	anchor(step string, reports []record.Report) []place
	// prove runs scripts, each as a step. With before, they also run without the change.
	prove(steps []string, scripts []record.Experiment, before bool) []record.Experiment
	// group returns the clerk's groups of findings, by their numbers from 1, or nil if it gave none.
	group(step string, findings []record.Finding) [][]int
	// beside does two things at the same time. Their steps are named in order.
	beside(steps []string, a, b func())
	// dropped names the reviewers who have left.
	dropped() []string
}

// A subject is what is reviewed, and how.
type subject struct {
	settings  record.Settings
	change    record.Change
	patches   []string
	earlier   record.Review    // which this one follows up
	dismissed []record.Finding // by the user, anywhere in the project
	// inspection is the step under which a build's diff is reviewed; it is empty for a review of the user's change.
	inspection string
}

// stored reads a review that a run was given, if it was.
func stored(load func(string) string, file string) (r record.Review, err error) {
	if text := load(file); text != "" {
		if err := json.Unmarshal([]byte(text), &r); err != nil {
			return r, fmt.Errorf("%s cannot be read: %w", file, err)
		}
	}
	return r, nil
}

// usersChange is the subject of the review pattern.
func usersChange(start record.Start, load func(string) string) (subject, error) {
	earlier, err := stored(load, record.EarlierFindingsFile)
	dismissed, err2 := stored(load, record.DismissedFile)
	return subject{start.Settings, *start.Change, start.Patches(load), earlier, dismissed.Findings, ""}, cmp.Or(err, err2)
}

// A review is the findings so far.
type review struct {
	record.Review
	subject
	from    source
	finds   []string         // the turns in which the reviewers first searched
	waivers []record.Finding // the dismissed findings whose code is unchanged
}

// A part is as much of the change as the seats take at once.
type part struct {
	number, of int
	patch      string
	inspection string
}

// step names one of the part's steps.
func (p part) step(name string) string {
	if p.of == 1 {
		return path.Join(p.inspection, name)
	}
	return fmt.Sprintf("part-%d/%s", p.number, name)
}

// conduct takes every part of a change through the steps, and judges the whole.
func conduct(from source, s subject) *review {
	r := &review{Review: record.Review{Findings: []record.Finding{}, Numbered: s.earlier.Numbered}, subject: s, from: from}
	partAt := func(i int) part { return part{i + 1, len(s.patches), s.patches[i], s.inspection} }
	for i, own := range byPart(s.dismissed, s.patches) { // first, since a reviewer of one part may report a defect in another
		r.findWaivers(partAt(i), own)
	}
	for i, own := range byPart(s.earlier.Findings, s.patches) {
		r.take(partAt(i), r.unwaived(r.anchoredAgain(partAt(i), "anchors-earlier", own)))
	}
	r.Findings = append(r.Findings, r.numbered(r.waived())...)
	for _, seat := range slices.Sorted(slices.Values(from.dropped())) {
		r.Gaps = append(r.Gaps, record.Quote{By: seat, Text: "Dropped out."})
	}
	r.Gaps = append(r.Gaps, unseen(s.change, len(s.patches))...)
	slices.SortStableFunc(r.Findings, inOrder)
	r.Verdict = r.Judge(r.settings.FailOn)
	return r
}

// take reviews one part. earlier are the findings in it of the review that this one follows up.
func (r *review) take(p part, earlier []record.Finding) {
	earlier = r.provedAgain(p, earlier)
	heard := r.from.hear(question{part: p, step: p.step("find"), stage: finding, ask: earlier, known: r.standing(), waivers: r.waived()})
	for _, h := range heard {
		if h.turn != "" {
			r.finds = append(r.finds, h.turn)
		}
	}
	r.followUp(earlier, heard)
	var known []record.Finding
	fresh, proofs := r.reported(p, "", heard), p.step("proofs")
	if !r.settings.Quick {
		known = r.numbered(r.provedAndMerged(p, fresh))
		heard = r.from.hear(question{part: p, step: p.step("examine"), stage: lookingAgain, ask: known, known: r.Findings, waivers: r.waived()})
		addChecks(known, heard)
		fresh, proofs = r.reported(p, "-2", heard), p.step("proofs-2")
	}
	r.Findings = append(r.Findings, r.settle(p, known, r.proved(proofs, fresh))...)
}

func (r *review) standing() []record.Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f record.Finding) bool { return !f.Stands() })
}

// provedAndMerged runs the proofs of the first reports while the clerk, who is shown no proof, groups them.
func (r *review) provedAndMerged(p part, fresh []record.Finding) []record.Finding {
	var proved []record.Finding
	var groups [][]int
	merge := p.step("merge")
	r.from.beside([]string{merge},
		func() { proved = r.proved(p.step("proofs"), fresh) },
		func() { groups = r.group(merge, fresh) })
	return merged(nil, proved, groups)
}

// settle is the last step. The clerk merges the fresh reports, while the seats check those that would fail the change.
func (r *review) settle(p part, known, fresh []record.Finding) []record.Finding {
	if len(fresh) == 0 {
		return known
	}
	fails := func(f record.Finding) bool { return f.Fails(r.settings.FailOn) }
	grave := r.numbered(slices.DeleteFunc(slices.Clone(fresh), func(f record.Finding) bool { return !fails(f) }))
	rest := slices.DeleteFunc(fresh, fails)
	var groups [][]int
	var heard []hearing
	merge, check := p.step("merge-2"), p.step("check")
	r.from.beside([]string{merge, check},
		func() { groups = r.group(merge, slices.Concat(known, grave, rest)) },
		func() { heard = r.from.hear(question{part: p, step: check, stage: checking, ask: grave}) })
	addChecks(grave, heard)
	late := r.proved(p.step("proofs-3"), r.reported(p, "-3", heard))
	return r.numbered(append(merged(known, slices.Concat(grave, rest), groups), late...))
}

// group asks the clerk, unless there is nothing to merge or the user has chosen to do without.
func (r *review) group(step string, findings []record.Finding) [][]int {
	switch {
	case len(findings) < 2:
		return nil
	case r.settings.Align != "clerk":
		return byLine(findings)
	}
	return r.from.group(step, findings)
}

// reported makes a finding of each report that was heard, and notes the gaps in the hearings. The suffix tells its steps from other rounds'.
func (r *review) reported(p part, suffix string, heard []hearing) (findings []record.Finding) {
	var reports []record.Report
	for _, h := range heard {
		said, gaps := h.sift(r.settings.FailOn)
		if r.inspection != "" && h.turn == "" && len(gaps) == 0 { // it is not dropped for that
			gaps = []record.Quote{{By: h.seat, Text: "Gave no reply."}}
		}
		reports, r.Gaps = append(reports, said...), append(r.Gaps, gaps...)
	}
	for _, report := range r.anchored(p, "anchors"+suffix, reports) {
		findings = append(findings, judged(record.Finding{Reports: []record.Report{report}}))
	}
	return r.regrouped(p.step("dismissed"+suffix), r.unwaived(findings))
}

func (r *review) anchored(p part, step string, reports []record.Report) []record.Report {
	if len(reports) == 0 {
		return nil
	}
	for i, at := range r.from.anchor(p.step(step), reports) {
		reports[i] = at.of(reports[i])
	}
	return reports
}

// anchoredAgain returns findings of another tree, each with its leading report where that now is.
func (r *review) anchoredAgain(p part, step string, findings []record.Finding) []record.Finding {
	var leading []record.Report
	for _, f := range findings {
		leading = append(leading, f.Report)
	}
	findings = slices.Clone(findings)
	for i, report := range r.anchored(p, step, leading) {
		findings[i].Report = report
	}
	return findings
}

// numbered puts findings in order, and gives an id to each that has none.
func (r *review) numbered(findings []record.Finding) []record.Finding {
	slices.SortStableFunc(findings, inOrder)
	for i := range findings {
		if findings[i].ID == "" {
			r.Numbered++
			findings[i].ID = fmt.Sprint("F", r.Numbered)
		}
	}
	return findings
}
