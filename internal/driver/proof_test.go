package driver

import (
	"testing"

	"council/internal/dismissal"
	"council/internal/record"
	"council/internal/runs"
)

func TestProofsAreChosenOnceAndWithoutTheDismissed(t *testing.T) {
	proved := func(id string) record.Finding {
		proof := &record.Proof{Script: "false", After: &record.ScriptRun{Exit: 1}, Result: record.Reproduced}
		r := record.Report{Code: id, Title: id, Proof: proof}
		return record.Finding{ID: id, Report: r, Reports: []record.Report{r}}
	}
	r := &runs.Run{Run: &record.Run{}}
	r.Outcome = &record.Outcome{Review: &record.Review{Findings: []record.Finding{proved("F1"), proved("F2")}}}
	dismissed := []dismissal.Dismissal{{Finding: proved("F1")}}
	if got, err := withProofs(r, nil, dismissed); len(got) != 1 || got[0].ID != "F2" {
		t.Errorf("with no ids: %v, %v", got, err)
	}
	if got, err := withProofs(r, []string{"F1", "F2", "f1"}, dismissed); len(got) != 2 {
		t.Errorf("with one named twice: %v, %v", got, err)
	}
}
