package findings

import (
	"fmt"
	"slices"

	"council/internal/record"
)

// mostProofs bounds the time of one step, since each script may take minutes. The gravest findings come first.
const mostProofs = 40

// proved returns findings, which have one report each, with their proofs run.
func (r *review) proved(step string, findings []record.Finding) []record.Finding {
	if r.inspection != "" { // there is no tree from before the build to run them on
		return findings
	}
	proved := slices.Clone(findings)
	var all []*record.Report
	for i := range proved {
		proved[i].Reports = slices.Clone(proved[i].Reports)
		all = append(all, &proved[i].Reports[0])
	}
	r.runProofs(step, all, true, func(report *record.Report, e record.Experiment) { report.Proof = e.Proof() })
	for i, f := range proved {
		proved[i] = judged(f)
	}
	return proved
}

// provedAgain runs the proofs of an earlier review's findings on the change as it is now.
func (r *review) provedAgain(p part, earlier []record.Finding) []record.Finding {
	var all []*record.Report
	for i := range earlier {
		earlier[i].Reports = slices.Clone(earlier[i].Reports)
		for j := range earlier[i].Reports {
			report := &earlier[i].Reports[j]
			report.Turn = "" // it is in another run
			if report.Proof != nil {
				report.Proof = new(*report.Proof)
				report.Proof.Again = nil
			}
			all = append(all, report)
		}
	}
	r.runProofs(p.step("proofs-earlier"), all, false, func(report *record.Report, e record.Experiment) { report.Proof.Again = &e.After })
	return earlier
}

func (r *review) runProofs(step string, reports []*record.Report, before bool, take func(*record.Report, record.Experiment)) {
	reports = slices.DeleteFunc(reports, func(report *record.Report) bool { return report.Proof == nil || r.settings.Experiments != "on" })
	if len(reports) > mostProofs {
		slices.SortStableFunc(reports, func(a, b *record.Report) int { return bySeverity(*a, *b) })
		reports = reports[:mostProofs]
	}
	var steps []string
	var scripts []record.Experiment
	for i, report := range reports {
		steps = append(steps, fmt.Sprint(step, "/", i+1))
		scripts = append(scripts, record.Experiment{By: report.By, Turn: report.Turn, Script: report.Proof.Script})
	}
	for i, e := range r.from.prove(steps, scripts, before) {
		take(reports[i], e)
	}
}
