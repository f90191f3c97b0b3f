package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"council/internal/hint"
	"council/internal/journal"
	"council/internal/record"
	"council/internal/runs"
	"council/internal/snapshot"
)

// A Removal says how far Remove and Prune may go.
type Removal struct {
	Force  bool // also a build that is unapplied or was worked on, or a damaged run, and for Prune a paused one; never one under way
	DryRun bool // only say what would go
}

// A refusal is the reason why a run stays.
type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

func refuse(why, try string) error { return refusal{hint.With(errors.New(why), try)} }

// Remove deletes a run with its workspace, snapshot, worktree and branch, and says so.
func (d Driver) Remove(ctx context.Context, run string, how Removal) (said string, err error) {
	if link, stale := runs.StaleLink(run); stale {
		if how.DryRun {
			return "Would forget " + run + ", whose directory no longer holds it.", nil
		}
		return "Forgot " + run + ", whose directory no longer holds it.", Failed(os.Remove(link))
	}
	dir, err := runs.Find(d.Dir, run)
	if err != nil {
		return "", err
	}
	id, own := runs.Filed(dir)
	if !own { // its launch names the workspace and the worktree of the original
		return "", hint.With(fmt.Errorf("%s is not among your runs: it was copied or moved there", dir),
			"delete it as you would any directory")
	}
	said, err = remove(ctx, id, dir, how)
	if err != nil && !errors.As(err, new(refusal)) {
		return said, Failed(fmt.Errorf("%s: %w", id, err))
	} else if err != nil {
		return "", fmt.Errorf("%s stays: %w", id, err)
	}
	return said, nil
}

// Prune removes the runs in which nothing has happened for age, and says what became of each. It returns how many were that old.
func (d Driver) Prune(ctx context.Context, age time.Duration, how Removal, say func(string)) (int, error) {
	old := slices.DeleteFunc(runs.List(), func(s runs.Summary) bool { return s.Updated.IsZero() || time.Since(s.Updated) < age })
	orphans := removeOrphans(how.DryRun, say)
	failures := forEach(ctx, old, func(s runs.Summary) error {
		if s.Status == record.Paused && !how.Force {
			say("Kept " + s.Run + ": it is paused, and waits for you.")
			return nil
		}
		said, err := remove(ctx, s.Run, s.Dir, how)
		if errors.As(err, new(refusal)) {
			said, err = fmt.Sprintf("Kept %s: %v.", s.Run, err), nil
		}
		if err == nil {
			say(said)
		}
		return err
	})
	return len(old), cmp.Or(failures, orphans)
}

// removeOrphans removes the snapshots that killed launches left behind, and names each.
func removeOrphans(dryRun bool, say func(string)) error {
	verb := "Removed "
	if dryRun {
		verb = "Would remove "
	}
	roots, err := snapshot.RemoveOrphans(dryRun)
	for _, root := range roots {
		say(verb + root + ", the snapshot of a run that never started.")
	}
	return Failed(err)
}

// remove deletes the run that is listed as id. Its directory goes last, since only that says where the rest is.
func remove(ctx context.Context, id, dir string, how Removal) (said string, err error) {
	lock, err := journal.Lock(dir)
	if errors.Is(err, journal.ErrBusy) {
		return "", refuse("it is still under way", "council close --force "+id+" interrupts it")
	} else if err != nil && !errors.Is(err, os.ErrNotExist) {
		return "", err
	}
	defer lock.Close()
	r, damage := runs.Read(dir)
	if damage == nil {
		_, damage = r.Launch()
	}
	var more, caches string
	if damage == nil && !how.Force {
		more, caches = extraWork(r)
	}
	switch {
	case damage != nil && !how.Force:
		return "", refuse("it cannot be read ("+damage.Error()+")", "--force removes the files that it still names")
	case damage == nil && r.Unapplied() && !how.Force:
		return "", refuse("its build has not been applied", "council apply "+id+" brings it over, and --force discards it")
	case more != "":
		return "", refuse(more, "take from there what you want to keep; --force discards it")
	case how.DryRun:
		return "Would remove " + id + caches + ".", nil
	case damage == nil:
		if err := removeOutside(ctx, r, how.Force); err != nil {
			return "", err
		}
	}
	stays, err := journal.Remove(dir, recorded(dir))
	if err != nil {
		return "", err
	}
	if link, stale := runs.StaleLink(id); stale {
		err = os.Remove(link)
	}
	if stays {
		return fmt.Sprintf("Removed %s%s. %s stays, since it holds other files.", id, caches, dir), err
	}
	return "Removed " + id + caches + ".", err
}

// removeOutside removes what a run has outside its directory.
func removeOutside(ctx context.Context, r *runs.Run, force bool) error {
	l, err := r.Launch()
	if err != nil {
		return err
	}
	_, err = closeWorkspace(ctx, r)
	if err != nil && !errors.As(err, new(Exit)) { // there is no Herdr to ask
		if !force {
			return refuse("its workspace may still be open",
				"remove it from a pane of the Herdr that it ran in; --force leaves the workspace to you")
		}
		err = r.RemoveLeftovers()
	}
	if err == nil {
		err = r.RemoveBuild()
	}
	if err != nil {
		return err
	}
	return snapshot.Remove(l.Snapshot)
}

// recorded lists the run's files, as far as its journal can be read.
func recorded(dir string) []string {
	files := []string{record.ReportFile}
	events, _, _ := journal.Read(dir)
	for _, e := range events {
		files = slices.AppendSeq(files, maps.Keys(e.Files))
	}
	return files
}
