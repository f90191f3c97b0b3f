package driver

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"council/herdr"
	"council/internal/hint"
	"council/internal/journal"
	"council/internal/runs"
)

// Close closes a run's workspace and removes its temporary directory. With force, it first interrupts the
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

func closeRun(ctx context.Context, r *runs.Run) (said string, err error) {
	client, outside := herdr.FromEnv()
	workspace, l, err := r.Workspace(client)
	if err != nil {
		return "", Failed(err)
	}
	said = "This run has no open workspace."
	if workspace.State.ID != "" {
		if outside != nil {
			return "", hint.With(outside, "close the run from a pane of the Herdr that it ran in")
		}
		if closed, err := workspace.Close(ctx); err != nil {
			return "", Failed(err)
		} else if closed {
			said = "Closed the workspace " + workspace.Label() + "."
		}
	}
	if !strings.HasPrefix(filepath.Base(l.Scratch), "council-") {
		return said, nil // not a directory that council made
	}
	return said, Failed(os.RemoveAll(l.Scratch))
}
