package record

import (
	"fmt"
	"strings"
)

// An Experiment is a seat's script, and what came of it when code ran it in the sandbox.
type Experiment struct {
	By      string `json:"by"`
	Turn    string `json:"turn,omitempty"`    // in which it was written; empty if that is in an earlier run
	Purpose string `json:"purpose,omitempty"` // what the seat says it tests; empty for a proof
	Script  string `json:"script"`

	Before *ScriptRun `json:"before,omitempty"` // in a review: without the change
	After  ScriptRun  `json:"after"`
}

// A ScriptRun is how one run of a script ended.
type ScriptRun struct {
	Exit    int    `json:"exit"`              // -1 if it was stopped
	Stopped string `json:"stopped,omitempty"` // why it did not come to its end
	Output  string `json:"output"`            // the end of it
	Millis  int64  `json:"millis"`
}

// Ending says in a few words how it ended.
func (r ScriptRun) Ending() string {
	if r.Stopped != "" {
		return r.Stopped
	}
	return fmt.Sprint("exit ", r.Exit)
}

// Briefly is the run with only the last lines of its output.
func (r ScriptRun) Briefly() ScriptRun {
	const mostLines, mostBytes = 12, 1200
	lines := strings.Split(strings.TrimRight(r.Output, "\n"), "\n")
	end := strings.Join(lines[max(len(lines)-mostLines, 0):], "\n")
	if end = strings.ToValidUTF8(end[max(len(end)-mostBytes, 0):], ""); len(lines) > mostLines || len(r.Output) > mostBytes+1 {
		end = "…\n" + end
	}
	r.Output = end
	return r
}

// A Proof is a reviewer's script that exits 0 where the behaviour is right, and 1 where the defect shows.
type Proof struct {
	Script string     `json:"script"`
	Result string     `json:"result,omitempty"` // empty if it was not run
	Before *ScriptRun `json:"before,omitempty"`
	After  *ScriptRun `json:"after,omitempty"`
	Again  *ScriptRun `json:"again,omitempty"` // in a follow-up: on the change as it is now
}

// The results of a proof, the strongest first.
const (
	Reproduced  = "reproduced"
	FailsOnBoth = "fails-on-both"
	NotShown    = "not-shown" // which refutes nothing
)

// Proof is the experiment as a finding's proof.
func (e Experiment) Proof() *Proof {
	p := &Proof{Script: e.Script, Result: NotShown, Before: e.Before, After: &e.After}
	switch {
	case e.Before == nil || e.After.Exit != 1:
	case e.Before.Exit == 0:
		p.Result = Reproduced
	case e.Before.Exit == 1:
		p.Result = FailsOnBoth
	}
	return p
}

// Strength orders proofs by what they show. It is 0 for none.
func (p *Proof) Strength() int {
	switch {
	case p == nil:
		return 0
	case p.After == nil:
		return 1
	case p.After.Exit != 1:
		return 2
	}
	return 3 + map[string]int{FailsOnBoth: 1, Reproduced: 2}[p.Result]
}

// StillFails reports whether the proof showed its defect, and does so again in a follow-up. One that failed before the change too
// may be one that cannot pass, and does not count.
func (p *Proof) StillFails() bool {
	return p.endsAgain(1) && p.Before != nil && p.Before.Exit != 1
}

// PassesNow reports whether the proof failed on the change, and passes in a follow-up.
func (p *Proof) PassesNow() bool { return p.endsAgain(0) }

func (p *Proof) endsAgain(exit int) bool {
	return p != nil && p.After != nil && p.After.Exit == 1 && p.Again != nil && p.Again.Exit == exit
}

// BestProof is the strongest proof among the finding's reports, or nil.
func (f Finding) BestProof() (best *Proof) {
	for _, r := range f.Reports {
		if r.Proof.StillFails() {
			return r.Proof
		} else if r.Proof.Strength() > best.Strength() {
			best = r.Proof
		}
	}
	return best
}
