package driver

import (
	"context"
	"errors"
	"fmt"

	"council/herdr"
	"council/internal/hint"
	"council/internal/journal"
	"council/internal/runs"
)

// Close closes a run's workspace and removes its leftovers. With force, it first interrupts the
// process that drives the run. It says what became of the workspace, even if the directory then fails to go.
func (d Driver) Close(ctx context.Context, run string, force bool) (said string, err error) {
	dir, err := runs.Find(d.Dir, run)
	if err != nil {
		return "", err
	}
	if journal.Driven(dir) && !force {
		return "", hint.With(errors.New("the run is still under way"), "council wait follows it, and council close --force interrupts it")
	}
	if err := journal.Interrupt(dir); err != nil {
		return "", Failed(err)
	}
	if err := awaitDriver(ctx, dir); err != nil {
		return "", err
	}
	r, err := runs.Read(dir)
	if err != nil {
		return "", Failed(err)
	}
	return closeRun(ctx, r)
}

// CloseAll is Close for every run that has left anything, and says what became of each. It passes over
// those under way unless force is set, which also removes the worktrees of finished builds that were not applied.
func (d Driver) CloseAll(ctx context.Context, force bool, say func(string)) error {
	all := runs.List()
	survey(ctx, all)
	return forEach(ctx, all, func(s runs.Summary) error {
		r, err := runs.Read(s.Dir)
		if err != nil || s.Workspace != runs.Open && !r.HasLeftovers(force) {
			return nil //nolint:nilerr // a damaged run cannot say what it has left
		}
		if journal.Driven(s.Dir) && !force {
			say(s.Run + ": still under way, so it stays open.")
			return nil
		}
		said, err := d.Close(ctx, s.Dir, force)
		if err == nil && force && s.Status.Over() {
			err = r.RemoveBuild()
		}
		if err == nil && s.Workspace != runs.Open {
			said = "Removed what it had left outside its directory."
		}
		if said != "" {
			say(s.Run + ": " + said)
		}
		return err
	})
}

// forEach goes on after a run that fails, and names each in its error.
func forEach(ctx context.Context, all []runs.Summary, act func(runs.Summary) error) (failures error) {
	for _, s := range all {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := act(s); err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", s.Run, err))
		}
	}
	return Failed(failures)
}

func closeRun(ctx context.Context, r *runs.Run) (said string, err error) {
	client, outside := herdr.FromEnv()
	workspace, _, err := r.Workspace(client)
	if err != nil {
		return "", Failed(err)
	}
	said = "This run has no open workspace."
	if workspace.State.ID != "" && (outside == nil || r.HasScratch()) { // without its scratch, it has been closed before
		if outside != nil {
			return "", hint.With(outside, "close the run from a pane of the Herdr that it ran in")
		}
		if closed, err := workspace.Close(ctx); err != nil {
			return "", Failed(err)
		} else if closed {
			said = "Closed the workspace " + workspace.Label() + "."
		}
	}
	return said, Failed(r.RemoveLeftovers())
}
