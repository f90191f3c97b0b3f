package record

import "testing"

func TestWhatAProofSaysInAFollowUp(t *testing.T) {
	for _, c := range []struct {
		before, after, again int
		fails, passes        bool
	}{{0, 1, 1, true, false}, {2, 1, 1, true, false}, {1, 1, 1, false, false}, {0, 1, 0, false, true}, {0, 0, 0, false, false}} {
		p := Experiment{Before: &ScriptRun{Exit: c.before}, After: ScriptRun{Exit: c.after}}.Proof()
		if p.Again = (&ScriptRun{Exit: c.again}); p.StillFails() != c.fails || p.PassesNow() != c.passes {
			t.Errorf("%+v: it still fails: %t, it passes: %t", c, p.StillFails(), p.PassesNow())
		}
	}
	if first := (&Proof{Again: &ScriptRun{}}); first.StillFails() || first.PassesNow() {
		t.Error("a proof that had never run says something")
	}
}
