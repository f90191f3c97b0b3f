package driver

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"council/internal/config"
	"council/internal/dismissal"
	"council/internal/durable"
	"council/internal/journal"
	"council/internal/launch"
	"council/internal/record"
	"council/internal/runs"
)

// ReviewOnce reviews a range headless, with the user's config, unless a stored run has done the same. Its State is
// then Reused, and judged without the findings that were dismissed since. With nothing to review, the State has no Run.
// branch only labels the run.
func (d Driver) ReviewOnce(ctx context.Context, revisions, branch string) (State, error) {
	r := Request{Options: config.Defaults(), reuse: true}
	r.Options.Branch = branch
	if err := errors.Join(r.Options.Set("headless", "true"), r.Options.Set("diff", revisions)); err != nil {
		return State{}, err
	}
	s, err := d.Review(ctx, r, nil, nil)
	if errors.Is(err, launch.ErrNothingToReview) {
		return State{}, nil
	}
	return s, err
}

// reviewed returns the stored run that settles what plan asks. It waits for one that is under way, unless the caller cannot.
// If there is none, it returns unlock instead: until that is called, no other process decides to start the same review.
func (d Driver) reviewed(ctx context.Context, plan *launch.Plan) (found State, unlock func(), err error) {
	locks := filepath.Join(filepath.Dir(journal.Runs()), "locks")
	if err := durable.MkdirAll(locks, 0o700); err != nil {
		return State{}, nil, err
	}
	lock := flock.New(filepath.Join(locks, plan.Start.Project))
	unlock = func() { _ = lock.Unlock() } // nothing was written through it
	for {
		if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
			return State{}, nil, err
		}
		if found, err = d.sameReview(plan); err == nil && found.Run == nil {
			return State{}, unlock, nil
		}
		if unlock(); err != nil || found.Reused || d.Detach {
			return found, nil, err
		}
		d.warn("Waiting for " + found.Result.Run + ", which reviews the same change.")
		if err := awaitDriver(ctx, found.Run.Dir); err != nil {
			return State{}, nil, err
		}
	}
}

// sameReview finds the latest run that repeats plan and is under way or has a verdict, given the dismissals as they are now.
func (d Driver) sameReview(plan *launch.Plan) (State, error) {
	dismissed, err := dismissal.Of(d.Dir).List()
	if err = cmp.Or(err, plan.AttachDismissals()); err != nil {
		return State{}, err
	}
	for _, listed := range runs.List() {
		if !listed.Reviews(plan.Start.Change.Files) {
			continue
		}
		switch s, err := readState(listed.Dir); {
		case err != nil || !plan.Repeats(s.Run):
		case s.Result.Status == record.Running:
			return s, nil
		case s.Run.Outcome != nil && s.Run.Outcome.Review != nil:
			if s.rejudge(dismissed); s.Result.Verdict != record.Incomplete {
				return s, nil
			}
		}
	}
	return State{}, nil
}

// rejudge marks a finished review as reused, and applies the user's dismissals to it. The stored run is not changed.
func (s *State) rejudge(dismissed []dismissal.Dismissal) {
	review := s.Run.Outcome.Review
	for i, f := range review.Findings {
		if isDismissed(dismissed, f, review) {
			review.Findings[i].Status = record.Dismissed
		}
	}
	review.Verdict = review.Judge(s.Run.Settings.FailOn)
	s.Result.Verdict, s.Reused = review.Verdict, true
}
