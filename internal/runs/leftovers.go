package runs

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"council/internal/snapshot"

	"github.com/tidwall/gjson"
)

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// HasScratch reports whether the run's temporary directory is still there.
func (r *Run) HasScratch() bool {
	l, err := r.Launch()
	return err == nil && exists(l.Scratch)
}

// Unapplied reports whether the run has built something in a worktree, or is in the middle of it, that council apply has not brought over.
func (r *Run) Unapplied() bool {
	t, _ := r.Target()
	if r.Outcome == nil {
		return t.Branch != "" && exists(t.Root)
	}
	return t.Branch != "" && r.Changed() && !r.Applied()
}

// WorkedOn reports whether the worktree or the branch of its build holds edits or commits that the run has no record of, or may.
func (r *Run) WorkedOn() bool {
	l, err := r.Launch()
	if err != nil {
		return false // a copy without private/ has no worktree
	}
	t, _ := r.Target()
	worked, err := t.WorkedOn(l.Cwd, gjson.ParseBytes(r.Steps["snapshot-end"]).Str)
	return worked || err != nil
}

// Unrecorded is worktree.Target.Unrecorded for the run's worktree.
func (r *Run) Unrecorded() (work, caches []string) {
	if _, err := r.Launch(); err != nil {
		return nil, nil // a copy without private/ has no worktree
	}
	t, _ := r.Target()
	work, caches, err := t.Unrecorded()
	if err != nil {
		return []string{"what could not be listed (" + err.Error() + ")"}, nil
	}
	return work, caches
}

// SpentWorktree reports whether the run's worktree is still there although its build was applied, or changed nothing.
func (r *Run) SpentWorktree() bool {
	t, _ := r.Target()
	return exists(t.Root) && !r.Unapplied()
}

// HasLeftovers reports whether RemoveLeftovers has anything to do.
func (r *Run) HasLeftovers() bool {
	l, err := r.Launch()
	return err == nil && (exists(l.Scratch) || r.Outcome.Final() && exists(l.Snapshot))
}

// RemoveLeftovers removes the run's temporary directory and, once the run needs it no more, its snapshot.
func (r *Run) RemoveLeftovers() error {
	l, err := r.Launch()
	if err != nil {
		return err
	}
	if strings.HasPrefix(filepath.Base(l.Scratch), "council-") { // or else council did not make it
		err = os.RemoveAll(l.Scratch)
	}
	if r.Outcome.Final() {
		err = errors.Join(err, snapshot.Remove(l.Snapshot))
	}
	return err
}

// RemoveBuild removes the run's worktree and branch, applied or not.
func (r *Run) RemoveBuild() error {
	l, err := r.Launch()
	if err != nil {
		return err
	}
	t, _ := r.Target()
	return t.Remove(l.Cwd)
}
