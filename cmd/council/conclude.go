package main

import (
	"context"
	"errors"

	"council/internal/agent"
	"council/internal/hint"
	"council/internal/record"
	"council/internal/report"
	"council/internal/runs"
)

// conclude prints where a run stands, and returns the exit that says the same.
func conclude(r *runs.Run, result report.Result, asJSON bool) error {
	if asJSON {
		if err := printJSON(result); err != nil {
			return err
		}
	} else if result.Status != record.Failed {
		stdout().Ending(r, result)
	}
	switch result.Status {
	case record.Failed:
		return failed(hint.With(errors.New(result.Error), "every finished turn is kept; mend the cause, then: council resume "+result.Run))
	case record.Interrupted:
		return exit{code: exitInterrupted}
	case record.Paused, record.Running:
		return exit{code: exitUnfinished}
	default:
		if result.Status == record.NoConsensus || r.Outcome.Short || len(r.Drops) > 0 {
			return exit{code: exitShort}
		}
		return nil
	}
}

// wrapUp is the last checkpoint. It is not journaled, so the head hash that was printed stays true.
func (d *driver) wrapUp(ctx context.Context, r *runs.Run) {
	var room agent.WorkspaceState
	out := stderr()
	err := r.State(agent.WorkspaceKey, &room)
	q := record.Question{ID: "wrap-up", Text: "The report is written.", Choices: []record.Choice{{Name: "keep", Means: "leave everything as it is"}}}
	if room.ID != "" {
		q.Choices = append(q.Choices, record.Choice{Name: "close", Means: "close this run's workspace"})
	}
	q.Choices = append(q.Choices, record.Choice{Name: "publish", Means: "export one HTML page that is safe to send"})
	var a record.Answer
	if d.present() && !d.yes && (room.ID != "" || !r.Scripted) {
		a, _ = out.Checkpoint(ctx, q) // leaving the question keeps everything
	}
	switch a.Choice {
	case "close":
		room.ID, err = "", closeRun(ctx, r, out)
	case "publish":
		err = export(r, "", out)
	}
	if err != nil {
		out.Warn(err.Error())
	}
	if room.ID != "" {
		out.Printf("The workspace and its temporary directory stay until:\n  council close %s", r.Run.Run)
	}
}
