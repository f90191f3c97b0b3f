package runs

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"council/internal/record"
	"council/internal/workdir"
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

// Unapplied reports whether the run has built something in a worktree that council apply has not brought over.
func (r *Run) Unapplied() bool {
	t, _ := r.Target()
	return t.Branch != "" && !r.Applied() && (exists(t.Root) || r.Load(record.DiffFile) != "")
}

// HasLeftovers reports whether RemoveLeftovers has anything to do or, with anyBuild, RemoveBuild on a finished run.
func (r *Run) HasLeftovers(anyBuild bool) bool {
	l, err := r.Launch()
	t, _ := r.Target()
	return err == nil && (exists(l.Scratch) || r.Outcome.Final() && exists(l.Snapshot) ||
		r.Outcome != nil && exists(t.Root) && (anyBuild || r.Applied()))
}

// RemoveLeftovers removes the run's temporary directory and, once the run has finished and so needs
// them no more, its snapshot and the worktree of a build that was applied.
func (r *Run) RemoveLeftovers() error {
	l, err := r.Launch()
	if err != nil {
		return err
	}
	if strings.HasPrefix(filepath.Base(l.Scratch), "council-") { // or else council did not make it
		err = os.RemoveAll(l.Scratch)
	}
	if r.Outcome.Final() {
		err = errors.Join(err, workdir.RemoveSnapshot(l.Snapshot))
	}
	if r.Outcome != nil && r.Applied() {
		err = errors.Join(err, r.RemoveBuild())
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
