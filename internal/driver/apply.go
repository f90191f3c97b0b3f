package driver

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"council/internal/git"
	"council/internal/hint"
	"council/internal/inert"
	"council/internal/runs"
	"council/internal/worktree"
)

// Apply brings a finished build, with those that it continues, into the caller's files, and says what it did.
func (d Driver) Apply(run string) (said string, err error) {
	r, err := d.Read(run)
	if err != nil {
		return "", err
	}
	if err := d.applicable(r); err != nil {
		return "", err
	}
	changes, err := r.Changes()
	if err != nil {
		return "", Failed(hint.With(err, "council verify names what is damaged"))
	}
	target, _ := r.Target()
	top, _ := git.Top(d.Dir)
	before := r.Applied() || target.Branch == "" && r.Project == runs.Project(d.Dir)
	for i := range changes {
		changes[i].Applied = changes[i].Applied || before
	}
	changed, err := worktree.Apply(top, changes)
	if rest := unapplied(changes); errors.As(err, new(worktree.ConflictError)) && len(rest) > 0 && len(rest) < len(changes) {
		changed, err = worktree.Apply(top, rest) // the user has worked on from what was applied
	}
	switch conflict := errors.As(err, new(worktree.ConflictError)); {
	case conflict && before:
		return "The change was applied before, and its files have changed since. Nothing was done.", nil
	case conflict:
		return "", Failed(hint.With(fmt.Errorf("nothing was changed: %w", err),
			"set your own change to those lines aside and apply again, or merge by hand from "+target.Dir))
	case err != nil:
		return "", Failed(err)
	}
	said = "Your files have this change already. Nothing was done."
	if len(changed) > 0 {
		for i, path := range changed {
			changed[i] = inert.Line(path)
		}
		said = fmt.Sprintf("Applied to %s, neither staged nor committed:\n  %s", top, strings.Join(changed, "\n  "))
	}
	if r.Outcome.Short {
		d.terminal().Warn("This build fell short of what was asked; council show " + r.Run.Run + " says how.")
	}
	if more, _ := extraWork(r); more != "" {
		d.terminal().Warn(more + ". Only the build was applied.")
	}
	err = r.MarkApplied()
	for _, c := range changes {
		if earlier, missing := d.Read(c.Run); missing == nil && earlier.Run.Run == c.Run && c.Run != r.Run.Run {
			err = errors.Join(err, earlier.MarkApplied())
		}
	}
	return said, Failed(err)
}

// unapplied returns the changes after the last one that was applied.
func unapplied(changes []worktree.Edit) []worktree.Edit {
	for i, c := range slices.Backward(changes) {
		if c.Applied {
			return changes[i+1:]
		}
	}
	return changes
}

// applicable fails unless r has a change for the project that the caller is in.
func (d Driver) applicable(r *runs.Run) error {
	target, _ := r.Target()
	l, _ := r.Launch() // a copy without private/ may be applied anywhere
	_, gone := os.Stat(l.Cwd)
	switch here := runs.Project(d.Dir); {
	case !r.Result().Status.Over():
		return hint.With(errors.New("the run has not finished"), "council resume "+r.Run.Run)
	case !r.Changed():
		return hint.With(errors.New("the run changed no file"), "a build comes from --mode edit or --pattern collaborate")
	case target.Branch == "": // its own project has it, so the caller means another copy
	case here != r.Project && (gone == nil || here == runs.Project(target.Root)):
		return hint.With(errors.New("the run was started in another checkout"), "apply it from "+l.Cwd)
	}
	return nil
}
