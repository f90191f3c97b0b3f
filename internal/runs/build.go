package runs

import (
	"encoding/json"
	"os"
	"path/filepath"

	"council/internal/durable"
	"council/internal/journal"
	"council/internal/record"
	"council/internal/workdir"
)

// appliedFile holds the hash of the change that was applied. It is no part of the
// journal, whose head the user may have noted, and no copy of the run needs it.
const appliedFile = journal.Private + "applied"

// Target returns where the run's build works, if it has come that far.
// It has a Branch only for a worktree, which may be not yet made, or gone.
func (r *Run) Target() (t workdir.Target, ok bool) {
	err := json.Unmarshal(r.Steps["target"], &t)
	return t, err == nil
}

// Applied reports whether council apply has brought the build's change into the user's files.
func (r *Run) Applied() bool {
	hash, err := os.ReadFile(filepath.Join(r.Dir, appliedFile))
	return err == nil && string(hash) == r.Files[record.DiffFile]
}

// MarkApplied records that it has.
func (r *Run) MarkApplied() error {
	path := filepath.Join(r.Dir, appliedFile)
	return durable.WriteFile(path, r.Files[record.DiffFile], 0o600, filepath.Dir(path))
}
