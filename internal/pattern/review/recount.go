package review

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"council/internal/chamber"
	"council/internal/prose"
	"council/internal/protocol"
	"council/internal/record"
)

// recount gathers the evidence again from the raw replies, and judges it again.
func recount(a *protocol.Audit) string {
	if a.Verdict == nil {
		if a.Outcome != nil {
			a.Fail("the review has ended without a verdict")
		}
		return ""
	}
	var e evidence
	if e.follow(a.Content[record.EarlierFindingsFile]) != nil {
		a.Fail("%s cannot be read", record.EarlierFindingsFile)
	}
	for _, d := range a.Drops {
		e.dropped = append(e.dropped, d.Seat)
	}
	e.finds = refind(a, e)
	if !reanchor(a, &e) {
		return ""
	}
	e.groups = regroup(a, e.reports())
	e.exams = reexamine(a, e)

	now := e.judge(a.Settings.FailOn)
	if now.Verdict != a.Verdict.Verdict {
		a.Fail("the findings add up to %s, not %s", now.Verdict, a.Verdict.Verdict)
	}
	if a.Outcome != nil && (!record.Same(&now, a.Outcome.Review) || a.Outcome.Short != (now.Verdict != record.Pass)) {
		a.Fail("the outcome does not have the findings and statuses that the replies give")
	}
	return fmt.Sprintf("%s recomputed from the raw replies, which add up to %s", prose.Plural(len(now.Findings), "finding"), now.Verdict)
}

// turnsOf returns a step's turns in a state, less the clarifications.
func turnsOf(a *protocol.Audit, step string, state record.TurnState) []*record.Turn {
	return slices.DeleteFunc(a.Ordered(), func(t *record.Turn) bool {
		return !strings.HasPrefix(t.ID, step+"/") || t.State() != state || strings.HasSuffix(t.ID, chamber.Clarified(""))
	})
}

func refind(a *protocol.Audit, e evidence) (finds []find) {
	usable := turnsOf(a, findStep, record.Replied)
	for _, seat := range a.Seats() {
		if i := slices.IndexFunc(usable, func(t *record.Turn) bool { return t.Seat == seat }); i >= 0 {
			_, f := protocol.Reread(a, usable[i].ID, findForm(e.earlier))
			finds = append(finds, f.of(seat, usable[i].ID))
			continue
		}
		if !slices.Contains(e.dropped, seat) {
			a.Fail("%s gave no findings, and was never dropped", seat)
		}
		if f, ok := salvaged(turnsOf(a, findStep, record.Faulted), seat, func(path string) string { return a.Content[path] }); ok {
			finds = append(finds, f)
		}
	}
	return finds
}

// reanchor takes the recorded anchors. The tree is gone by now, so each is only held to its quote.
func reanchor(a *protocol.Audit, e *evidence) bool {
	written := e.unplaced()
	if json.Unmarshal(a.Steps[anchorStep], &e.places) != nil || len(e.places) != len(written) {
		a.Fail("the recorded anchors are not those of the findings")
		return false
	}
	for i, p := range e.places {
		if p.Anchored && likeness(written[i].Code, p.Code) == unlike {
			a.Fail("%s:%d is not the line that was quoted", p.Path, p.Line)
		}
	}
	return true
}

func regroup(a *protocol.Audit, reports []record.Report) [][]int {
	usable := turnsOf(a, mergeStep, record.Replied)
	if len(usable) == 0 {
		return byLine(reports)
	}
	groups, err := readGroups(a.Content[usable[0].Reply], len(reports))
	if err != nil {
		a.Fail("%s does not read as it was recorded", usable[0].Reply)
	}
	return groups
}

func reexamine(a *protocol.Audit, e evidence) (exams []exam) {
	findings, usable := e.fresh(), turnsOf(a, examineStep, record.Replied)
	for _, seat := range a.Seats() {
		i := slices.IndexFunc(usable, func(t *record.Turn) bool { return t.Seat == seat })
		if i < 0 {
			if len(notBy(seat, findings)) > 0 && !slices.Contains(e.dropped, seat) {
				a.Fail("%s examined nothing, and was never dropped", seat)
			}
			continue
		}
		t, lines := protocol.Reread(a, usable[i].ID, examForm(findings))
		a.Acknowledged("the list of findings", listed(findings), []string{t.ID})
		exams = append(exams, exam{lines, seat, t.ID})
	}
	return exams
}
