package driver

import (
	"context"
	"errors"
	"time"

	"council/internal/journal"
	"council/internal/runs"
)

// Wait returns once a run ends, pauses or loses its driver, or at ctx's deadline with the run as it then stands.
func (d Driver) Wait(ctx context.Context, run string) (State, error) {
	dir, err := runs.Find(d.Dir, run)
	if err != nil {
		return State{}, err
	}
	if err := awaitDriver(ctx, dir); errors.Is(err, context.Canceled) {
		return State{}, err
	}
	return readState(dir)
}

// awaitDriver returns once nobody drives the run in dir.
func awaitDriver(ctx context.Context, dir string) error {
	for journal.Driven(dir) {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(50 * time.Millisecond):
		}
	}
	return nil
}
