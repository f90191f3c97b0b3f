package runs

import (
	"encoding/json"
	"os"
	"path/filepath"

	"council/internal/durable"
	"council/internal/journal"
	"council/internal/record"
	"council/internal/worktree"
)

// appliedFile holds the hash of the change that was applied. It is no part of the
// journal, whose head the user may have noted, and no copy of the run needs it.
const appliedFile = journal.Private + "applied"

// Target returns where the run's build works, if it has come that far.
// It has a Branch only for a worktree, which may be not yet made, or gone.
func (r *Run) Target() (t worktree.Target, ok bool) {
	err := json.Unmarshal(r.Steps["target"], &t)
	return t, err == nil
}

// Changed reports whether the run's build, or one that it continues, changed a file.
func (r *Run) Changed() bool {
	l, _ := r.Launch() // a copy without private/ continues none
	diff, built := r.Documents[record.DiffFile]
	return built && (diff.Tag != record.Tag("") || len(l.Earlier.Changes) > 0)
}

// Changes returns what the builds that the run continues changed, and then what its own did.
func (r *Run) Changes() ([]worktree.Edit, error) {
	l, _ := r.Launch() // a copy without private/ has its own change only
	changes := l.Earlier.Changes
	for i, c := range changes {
		earlier, err := Read(filepath.Join(journal.Runs(), c.Run)) // it may have been removed
		changes[i].Applied = c.Applied || r.Applied() || err == nil && earlier.Applied()
	}
	if r.Files[record.DiffFile] == "" {
		return changes, nil
	}
	patch, err := journal.Load(r.Dir, record.DiffFile, r.Files[record.DiffFile], nil) // it need not be UTF-8
	if err != nil || patch == "" {
		return changes, err
	}
	t, _ := r.Target()
	own := t.Edit(r.Run.Run, patch)
	own.Applied = r.Applied()
	if r.Files[record.BaseFile] != "" && exists(filepath.Join(r.Dir, record.BaseFile)) {
		err = r.private(record.BaseFile, &own.Base)
	}
	return append(changes, own), err
}

// Applied reports whether council apply has brought the build's change into the user's files.
func (r *Run) Applied() bool {
	hash, err := os.ReadFile(filepath.Join(r.Dir, appliedFile))
	return err == nil && string(hash) == r.Files[record.DiffFile]
}

// MarkApplied records that it has.
func (r *Run) MarkApplied() error {
	path := filepath.Join(r.Dir, appliedFile)
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return nil //nolint:nilerr // a copy without private/ has no worktree, and would not verify with half a private/
	}
	return durable.WriteFile(path, r.Files[record.DiffFile], 0o600, filepath.Dir(path))
}
