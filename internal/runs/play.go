package runs

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"council/internal/chamber"
	"council/internal/journal"
	"council/internal/pattern"
	"council/internal/record"
	"council/internal/report"
	"council/internal/secret"
	"council/internal/snapshot"
)

// DriverLog is the spool file that holds a background driver's output.
const DriverLog = "driver.log"

// Play runs the protocol of a locked run until it ends or pauses. The
// record says where it ended; the error is the cause of a failure.
func (r *Run) Play(ctx context.Context, s chamber.Setup) error {
	p, current := pattern.ProtocolOf(r.Start)
	if !current {
		return fmt.Errorf("this council does not have the protocol %s", r.Protocol)
	}
	s.Seated = func(phase string) { post(ctx, s, phase) }
	err := chamber.Run(ctx, s, p.Run, func(step string, o record.Outcome) error { return finish(r, s, step, o) })
	if q, paused := r.Pending(); paused {
		post(ctx, s, "paused: "+q.ID)
	} else if r.Outcome != nil {
		post(ctx, s, r.Outcome.Status.Words())
	}
	return err
}

// finish writes the report. It journals the end last, so a finished run has always been copied and tidied.
func finish(r *Run, s chamber.Setup, step string, o record.Outcome) error {
	n, finished := len(r.Reports)+1, *r.Run
	finished.Outcome = &o
	d := report.NewDigest(&finished, o.Status, r.Load)
	path, details := fmt.Sprintf("reports/report-%d.md", n), fmt.Sprintf("reports/details-%d.md", n)
	text := report.Markdown(r.Run, d, r.Load, details)
	sweep(r, s, o)
	if err := s.Log.Journal.Write(record.ReportFile, text); err != nil {
		return err
	}
	if s.Launch.Output != "" {
		run, digest, load := report.Masked(&finished, o.Status, r.Load)
		if err := os.WriteFile(s.Launch.Output, []byte(secret.MaskedPatch(report.Markdown(run, digest, load, ""))), 0o600); err != nil {
			s.User.Show(chamber.Event{Notice: "The report could not be copied: " + err.Error()})
		}
	}
	files := journal.Files{path: text, details: report.Details(r.Run, d, r.Load)}
	return s.Log.Append(record.Finished, step, record.Finish{Status: o.Status, Report: path, Gist: d.Gist(&finished)}, files)
}

// sweep removes what only a run in progress needs. Whatever stays, `council close` removes.
func sweep(r *Run, s chamber.Setup, o record.Outcome) {
	if s.Workspace.State.ID == "" {
		_ = os.RemoveAll(s.Launch.Scratch)
		if l, err := r.Launch(); err == nil && o.Final() { // it may have been given a snapshot since it began
			_ = snapshot.Remove(l.Snapshot)
		}
	}
	spool := filepath.Join(r.Dir, journal.Spool)
	entries, _ := os.ReadDir(spool)
	for _, e := range entries {
		if e.Name() != DriverLog {
			_ = os.RemoveAll(filepath.Join(spool, e.Name()))
		}
	}
}

// post puts the phase and the last votes in Herdr's sidebar.
func post(ctx context.Context, s chamber.Setup, phase string) {
	if s.Workspace.Herdr == nil {
		return
	}
	s.Log.Lock()
	last := s.Log.LastCount().Tally
	s.Log.Unlock()
	tokens := map[string]string{"council_phase": phase}
	if len(last.Votes) > 0 {
		approved, questioning, rejected := report.Marks(last)
		tokens["council_votes"] = fmt.Sprint("round ", last.Round, " ", approved, questioning, rejected)
	}
	s.Workspace.Post(ctx, tokens)
}
