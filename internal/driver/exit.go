package driver

import (
	"errors"
	"fmt"

	"council/internal/hint"
	"council/internal/record"
	"council/internal/report"
	"council/internal/runs"
)

// Exit codes.
const (
	ExitFailed      = 1
	ExitUsage       = 2 // nothing was started
	ExitShort       = 3 // a report, but no consensus, a block, or a dropped seat
	ExitUnfinished  = 4
	ExitFindings    = 5 // a review failed
	ExitInterrupted = 130
)

// An Exit is an error that picks the exit code. Without Err, everything has been said already.
type Exit struct {
	Code int
	Err  error
}

func (e Exit) Error() string { return fmt.Sprint(e.Err) }
func (e Exit) Unwrap() error { return e.Err }

// Failed marks an error that is not the caller's mistake. Any other error is wrong usage or a cancellation.
func Failed(err error) error {
	if err == nil {
		return nil
	}
	return Exit{ExitFailed, err}
}

// A State describes a run after a call. A failed run has one too, and State.Exit gives its error.
type State struct {
	Run    *runs.Run // no longer locked
	Result report.Result
	// Preview is all that a dry run returns.
	Preview *Preview
	// Reused is set if ReviewOnce found a stored review. Result.Verdict is then the one that holds now.
	Reused bool

	driven bool // by this call, and not by a successor or an earlier one
}

// readState reads a run's State from disk.
func readState(dir string) (State, error) {
	r, err := runs.Read(dir)
	if err != nil {
		return State{}, Failed(err)
	}
	return State{Run: r, Result: r.Result()}, nil
}

// Exit returns the Exit that matches s, or nil for a full success.
func (s State) Exit() error {
	if s.Preview != nil {
		return nil
	}
	switch status := s.Result.Status; status {
	case record.Failed:
		return Failed(hint.With(errors.New(s.Result.Error),
			"every finished turn is kept; mend the cause, then: council resume "+s.Result.Run))
	case record.Interrupted:
		return Exit{Code: ExitInterrupted}
	case record.Paused, record.Running:
		return Exit{Code: ExitUnfinished}
	default:
		if s.Result.Verdict == record.Fail {
			return Exit{Code: ExitFindings}
		}
		if status == record.NoConsensus || s.Run.Outcome.Short || len(s.Run.Drops) > 0 {
			return Exit{Code: ExitShort}
		}
		return nil
	}
}
