package runs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"council/internal/hint"
	"council/internal/journal"
)

// Origin reads the run that r follows. Its directory, and even its id, may have gone to a later run since.
func (r *Run) Origin() (*Run, error) {
	l, err := r.Launch()
	if err != nil {
		return nil, err
	}
	removed := hint.With(fmt.Errorf("%s is about the run %s, which has been removed", r.Run.Run, r.Follows),
		"council list shows the runs that there are")
	if _, err := os.Stat(filepath.Join(l.Origin, journal.Name)); errors.Is(err, fs.ErrNotExist) {
		return nil, removed
	}
	earlier, err := Read(l.Origin)
	if err != nil {
		return nil, fmt.Errorf("reading the run that %s is about: %w", r.Run.Run, err)
	}
	if earlier.Run.Run != r.Follows || !earlier.Began.Before(r.Began) {
		return nil, removed
	}
	return earlier, nil
}
