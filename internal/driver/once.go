package driver

import (
	"context"
	"errors"
	"time"

	"council/internal/config"
	"council/internal/dismissal"
	"council/internal/journal"
	"council/internal/launch"
	"council/internal/record"
	"council/internal/runs"
)

// ReviewOnce reviews a range headless, with the user's config, unless a stored run has done the same. Its State is
// then Reused, and judged without the findings that were dismissed since. With nothing to review, the State has no Run.
func (d Driver) ReviewOnce(ctx context.Context, revisions string) (State, error) {
	r := Request{Options: config.Defaults(), reuse: true}
	if err := errors.Join(r.Options.Set("headless", "true"), r.Options.Set("diff", revisions)); err != nil {
		return State{}, err
	}
	s, err := d.Review(ctx, r, nil, nil)
	if errors.Is(err, launch.ErrNothingToReview) {
		return State{}, nil
	}
	return s, err
}

// reviewed finds the latest run that settles what plan asks. It waits for one that is under way, unless the caller cannot.
func (d Driver) reviewed(ctx context.Context, plan *launch.Plan) (State, error) {
	dismissed, err := dismissal.Of(d.Dir).List()
	if err != nil {
		return State{}, err
	}
	for _, listed := range runs.List() {
		if !listed.Reviews(plan.Start.Change.Files) {
			continue
		}
		s, err := readState(listed.Dir)
		if err != nil || !plan.Repeats(s.Run) {
			continue
		}
		if s.Result.Status == record.Running && d.Detach {
			return s, nil
		}
		for journal.Driven(listed.Dir) {
			select {
			case <-ctx.Done():
				return State{}, ctx.Err()
			case <-time.After(100 * time.Millisecond):
			}
		}
		if s, err = readState(listed.Dir); err != nil || s.Run.Outcome == nil || s.Run.Outcome.Review == nil {
			continue
		}
		if s.rejudge(dismissed); s.Result.Verdict != record.Incomplete {
			return s, nil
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
