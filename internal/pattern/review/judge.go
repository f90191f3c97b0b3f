package review

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"council/internal/record"
)

// evidence is all that a verdict follows from. A run gathers it by asking, and a recount from the record.
type evidence struct {
	earlier  []record.Finding
	numbered int // ids that earlier reviews gave out
	finds    []find
	places   []place // of unplaced, in order
	groups   [][]int // of reports
	exams    []exam
	dropped  []string
}

// follow takes in the review that this one follows up, if there is one.
func (e *evidence) follow(stored string) error {
	if stored == "" {
		return nil
	}
	var r record.Review
	err := json.Unmarshal([]byte(stored), &r)
	e.earlier, e.numbered = r.Findings, r.Numbered
	return err
}

// unplaced is everything that needs an anchor: every report as written, then the earlier findings.
func (e evidence) unplaced() (all []record.Report) {
	for _, f := range e.finds {
		for _, r := range f.Reports {
			r.By, r.Turn = f.by, f.turn
			all = append(all, r)
		}
	}
	for _, f := range e.earlier {
		all = append(all, f.Report)
	}
	return all
}

func (e evidence) placed() []record.Report {
	all := e.unplaced()
	for i, p := range e.places {
		all[i].Path, all[i].Line, all[i].Anchored, all[i].Code = p.Path, p.Line, p.Anchored, p.Code
	}
	return all
}

// reports are this run's, where code has anchored them.
func (e evidence) reports() []record.Report { return e.placed()[:len(e.places)-len(e.earlier)] }

func bySeverity(a, b record.Report) int {
	return slices.Index(record.Severities, a.Severity) - slices.Index(record.Severities, b.Severity)
}

func inOrder(a, b record.Finding) int {
	return cmp.Or(bySeverity(a.Report, b.Report), strings.Compare(a.Path, b.Path), a.Line-b.Line)
}

// fresh gives each group an id, after those of the earlier findings.
func (e evidence) fresh() (findings []record.Finding) {
	reports := e.reports()
	for _, group := range e.groups {
		var f record.Finding
		for _, n := range group {
			f.Reports = append(f.Reports, reports[n-1])
		}
		slices.SortStableFunc(f.Reports, bySeverity)
		f.Report = f.Reports[max(slices.IndexFunc(f.Reports, func(r record.Report) bool { return r.Anchored }), 0)]
		f.Severity = f.Reports[0].Severity
		findings = append(findings, f)
	}
	slices.SortStableFunc(findings, inOrder)
	for i := range findings {
		findings[i].ID = fmt.Sprint("F", e.numbered+i+1)
	}
	return findings
}

func checks(id string, exams []exam) (all []record.Check) {
	for _, x := range exams {
		if s, ok := x.lines[id]; ok {
			all = append(all, record.Check{By: x.by, Turn: x.turn, Says: s.Keyword, Evidence: s.Evidence})
		}
	}
	return all
}

// standing is step 4, for a finding that so many reviewers of this run reported.
func standing(f record.Finding, finders int) record.Standing {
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

// judge gives every finding its status, and the change its verdict.
func (e evidence) judge(failOn string) record.Review {
	r := record.Review{Findings: []record.Finding{}, Numbered: e.numbered + len(e.groups), Gaps: e.gaps()}
	for _, f := range e.fresh() {
		f.Checks = checks(f.ID, e.exams)
		f.Status = standing(f, len(f.Finders()))
		r.Findings = append(r.Findings, f)
	}
	for _, f := range e.again() {
		// It takes two to call a finding fixed, as it does to refute one, and nobody who says otherwise.
		if upholding, denying := f.Sides(); upholding == 0 && denying >= min(2, len(f.Checks)) && denying > 0 {
			f.Status = record.Fixed
			r.Fixed = append(r.Fixed, f)
		} else {
			f.Status = standing(f, 0)
			r.Findings = append(r.Findings, f)
		}
	}
	slices.SortStableFunc(r.Findings, inOrder)
	r.Verdict = r.Judge(failOn)
	return r
}

// again returns the earlier findings, anchored anew, with what this run's reviewers say of them.
func (e evidence) again() (findings []record.Finding) {
	var exams []exam
	for _, f := range e.finds {
		exams = append(exams, exam{f.Earlier, f.by, f.turn})
	}
	placed := e.placed()[len(e.reports()):]
	for i, f := range e.earlier {
		f.Report, f.Reports, f.Earlier, f.Checks = placed[i], slices.Clone(f.Reports), true, checks(f.ID, exams)
		f.Turn = ""
		for j := range f.Reports {
			f.Reports[j].Turn = ""
		}
		findings = append(findings, f)
	}
	return findings
}

func (e evidence) gaps() (gaps []record.Quote) {
	for _, f := range e.finds {
		if f.Read != "ALL" && !slices.Contains(e.dropped, f.by) {
			gaps = append(gaps, record.Quote{By: f.by, Turn: f.turn, Text: strings.TrimSpace("Did not confirm that it read and reported everything. " + f.Words)})
		}
	}
	for _, seat := range slices.Sorted(slices.Values(e.dropped)) {
		gaps = append(gaps, record.Quote{By: seat, Text: "Dropped out."})
	}
	return gaps
}

// turns are the replies in which the findings were reported.
func (e evidence) turns() (all []string) {
	for _, f := range e.finds {
		all = append(all, f.turn)
	}
	return all
}
