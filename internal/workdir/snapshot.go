package workdir

import (
	"os"
	"path/filepath"
	"strings"
)

const (
	snapshots      = "snapshots"
	snapshotPrefix = "council-"
)

// RemoveSnapshot removes a run's snapshot. The path comes from a stored run, so
// one that is empty, or not where snapshots are kept, is left alone.
func RemoveSnapshot(root string) error {
	parent, name := filepath.Split(filepath.Clean(root))
	if !filepath.IsAbs(root) || filepath.Base(parent) != snapshots || !strings.HasPrefix(name, snapshotPrefix) {
		return nil
	}
	return os.RemoveAll(root)
}
