package findings

import (
	"slices"
	"testing"

	"council/internal/record"
)

// runner is a source in which every script fails after the change.
type runner struct{ source }

func (runner) prove(_ []string, scripts []record.Experiment, _ bool) []record.Experiment {
	for i := range scripts {
		scripts[i].Before, scripts[i].After.Exit = &record.ScriptRun{}, 1
	}
	return scripts
}

func TestOnlySoManyProofsRunAndTheGravestFirst(t *testing.T) {
	var findings []record.Finding
	for _, severity := range append(slices.Repeat([]string{"medium"}, mostProofs), "critical") {
		findings = append(findings, record.Finding{Reports: []record.Report{{Severity: severity, Proof: &record.Proof{Script: "false"}}}})
	}
	r := review{from: runner{}, subject: subject{settings: record.Settings{Experiments: "on"}}}
	for i, f := range r.proved("proofs", findings) {
		if ran := f.Proof.Result == record.Reproduced; ran != (i != mostProofs-1) {
			t.Errorf("of finding %d, the proof is %+v", i, f.Proof)
		}
	}
}

func TestAProofOfNewCodeOutranksOneThatShowsNothing(t *testing.T) {
	ran := func(after int) record.Report {
		return record.Report{Proof: record.Experiment{Before: &record.ScriptRun{Exit: 2}, After: record.ScriptRun{Exit: after}}.Proof()}
	}
	if best := (record.Finding{Reports: []record.Report{ran(0), ran(1), ran(2)}}).BestProof(); best.After.Exit != 1 {
		t.Errorf("the best exits %d", best.After.Exit)
	}
}
