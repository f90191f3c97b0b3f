// Package runs finds stored runs, and opens them for reading or for driving.
package runs

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"council/internal/hint"
	"council/internal/journal"
	"council/internal/record"
	"council/internal/report"
	"council/internal/textfile"
)

// A Run is a run directory and what its journal says.
type Run struct {
	*record.Run
	Dir    string
	Log    *record.Log // set while this process holds the run
	driven bool        // by another process, when it was read
}

// Create starts a run in dir, and holds it.
func Create(dir string, start record.Start, files journal.Files) (*Run, error) {
	j, first, err := journal.Create(dir, record.Started, start, files)
	if err != nil {
		return nil, err
	}
	return folded(j, []journal.Event{first})
}

// Hold takes the run in dir for driving.
func Hold(dir string) (*Run, error) {
	j, events, err := journal.Open(dir)
	if errors.Is(err, journal.ErrBusy) {
		return nil, hint.With(err, "follow it with: council wait "+filepath.Base(dir))
	} else if err != nil {
		return nil, err
	}
	return folded(j, events)
}

func folded(j *journal.Journal, events []journal.Event) (*Run, error) {
	run, err := record.Fold(events)
	if err != nil {
		return nil, errors.Join(err, j.Close())
	}
	return &Run{Run: run, Dir: j.Dir, Log: &record.Log{Run: run, Journal: j}}, nil
}

// Read opens the run in dir without holding it.
func Read(dir string) (*Run, error) {
	// The lock comes first: a driver that ends in between has then written its last event.
	r := &Run{Dir: dir, driven: journal.Driven(dir)}
	events, _, err := journal.Read(dir)
	if err == nil {
		r.Run, err = record.Fold(events)
	}
	return r, hint.With(err, "council verify names what is damaged")
}

// Close lets go of the run, if it is held.
func (r *Run) Close() error {
	if r.Log == nil {
		return nil
	}
	j := r.Log.Journal
	r.Log = nil
	return j.Close()
}

// Text returns a recorded file, and fails if it no longer has its hash.
func (r *Run) Text(path string) (string, error) {
	content, err := r.Stored(path)
	if err != nil {
		return "", err
	}
	return textfile.Decode(path, []byte(content))
}

// Stored is Text for a file that may be binary.
func (r *Run) Stored(path string) (string, error) {
	if r.Files[path] == "" {
		return "", fmt.Errorf("the run has no file %s", path)
	}
	salt, _ := os.ReadFile(filepath.Join(r.Dir, journal.Salt)) // public files need none
	return journal.Load(r.Dir, path, r.Files[path], salt)
}

// Load is for display: it returns a recorded file as it is now, or "".
func (r *Run) Load(path string) string {
	if r.Files[path] == "" {
		return ""
	}
	content, _ := journal.ReadFile(r.Dir, path) // verify reports one that is missing
	return string(content)
}

// private reads a recorded JSON file under private/.
func (r *Run) private(path string, into any) error {
	text, err := r.Text(path)
	if errors.Is(err, os.ErrNotExist) {
		return fmt.Errorf("this copy of the run has no %s", path)
	} else if err != nil {
		return err
	}
	return json.Unmarshal([]byte(text), into)
}

// State reads what was last saved under key, if anything was.
func (r *Run) State(key string, into any) error {
	if r.States[key] == "" {
		return nil
	}
	return r.private(r.States[key], into)
}

// Result sums the run up.
func (r *Run) Result() report.Result {
	result := report.NewResult(r.Dir, r.Run, r.Status(r.driven), r.Load)
	if t, _ := r.Target(); t.Branch != "" && result.Status.Over() && r.Changed() && !r.Applied() {
		result.Apply = "council apply " + r.Run.Run
	}
	return result
}

// Digest is the run as its views show it.
func (r *Run) Digest() report.Digest {
	return report.NewDigest(r.Run, r.Status(r.driven), r.Load)
}
