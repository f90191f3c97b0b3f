// Package dismissal keeps the findings that the user has waved away, for each project.
// They are kept outside the repository, so that a change cannot dismiss its own.
package dismissal

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"council/internal/durable"
	"council/internal/git"
	"council/internal/hint"
	"council/internal/record"
)

// A Dismissal is one finding, with the user's reason.
type Dismissal struct {
	Run  string    `json:"run"`
	Time time.Time `json:"time"`
	record.Finding
}

// A Store is the folder with a project's dismissals, one file for each.
type Store string

// Of returns the store of the project that holds dir. The worktrees of one repository share it.
func Of(dir string) Store {
	project, err := git.At(dir).Text("rev-parse", "--path-format=absolute", "--git-common-dir")
	if err != nil {
		project = dir
	}
	if resolved, err := filepath.EvalSymlinks(project); err == nil {
		project = resolved
	}
	return Store(filepath.Join(durable.DataDir(), "dismissed", record.Tag(project)))
}

func (s Store) file(run, id string) string {
	return filepath.Join(string(s), record.Tag(run+"/"+id)+".json")
}

// Add stores a dismissal, in place of an earlier one of that finding.
func (s Store) Add(run string, f record.Finding, reason string) error {
	f.Status, f.Reason, f.Checks, f.Turn, f.Reports = record.Dismissed, reason, nil, "", slices.Clone(f.Reports)
	for i := range f.Reports {
		f.Reports[i].Turn = "" // a later run has no such turn
	}
	text, err := json.Marshal(Dismissal{run, time.Now(), f})
	if err := cmp.Or(err, durable.MkdirAll(string(s), 0o700)); err != nil {
		return err
	}
	return durable.WriteFile(s.file(run, f.ID), string(text), 0o600, string(s))
}

// Remove takes a dismissal back.
func (s Store) Remove(d Dismissal) error { return durable.Remove(s.file(d.Run, d.ID)) }

// List returns them all, the oldest first.
func (s Store) List() (all []Dismissal, err error) {
	entries, err := os.ReadDir(string(s))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, e := range entries {
		if filepath.Ext(e.Name()) != ".json" {
			continue
		}
		var d Dismissal
		file := filepath.Join(string(s), e.Name())
		text, err := os.ReadFile(file)
		if err = cmp.Or(err, json.Unmarshal(text, &d)); err != nil {
			return nil, hint.With(fmt.Errorf("the dismissal in %s cannot be read: %w", file, err), "delete that file, and dismiss the finding again")
		}
		all = append(all, d)
	}
	slices.SortFunc(all, func(a, b Dismissal) int { return a.Time.Compare(b.Time) })
	return all, err
}
