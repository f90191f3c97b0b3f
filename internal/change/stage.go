package change

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"council/internal/record"
	"council/internal/secret"
)

// stage gives git an index in scratch that stands for the change's head. Even
// git diff writes to an index, and it sees a new file only once that is in one.
func (d *differ) stage() error {
	own, err := d.git.Text("rev-parse", "--git-path", "index")
	if err != nil {
		return err
	}
	if !filepath.IsAbs(own) {
		own = filepath.Join(d.Dir, own)
	}
	index := filepath.Join(d.scratch, "index")
	d.git = d.git.Env("GIT_INDEX_FILE=" + index)
	if d.change.Of == record.OfCommit {
		return d.git.Run("read-tree", d.change.Head)
	}
	if err := copyIndex(own, index); err != nil || d.Staged {
		return err
	}
	return d.stageUntracked()
}

// copyIndex keeps the time, by which git knows that a file saved in the same instant must be read again.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) { // nothing was ever added
		return nil
	}
	if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(to, data, 0o600), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

func (d *differ) stageUntracked() error {
	paths := d.pathspecs()
	// An entry with no time never matches its file, so git reads the file and not the id. Unlike git add, this stores nothing.
	entry := func(path string) string { return "100644 " + d.change.Base + "\t" + path + "\x00" }
	var added []string
	gate := secret.NewGate(d.top)
	err := d.git.Each(func(path string) error {
		left := record.ChangedFile{Path: strings.TrimSuffix(path, "/"), Status: "added"}
		switch {
		case left.Path != path:
			left.Reason = record.LeftRepository
		case d.named(path):
			d.change.Named = append(d.change.Named, path)
		default:
			left.Reason = gate.Withheld(path)
		}
		if left.Reason == "" {
			added = append(added, entry(path))
		} else if left.Reason != secret.IsExport {
			d.change.LeftOut = append(d.change.LeftOut, left)
		}
		return nil
	}, append([]string{"ls-files", "-z", "--full-name", "--others", "--exclude-standard", "--"}, paths...)...)
	if err == nil && len(d.Paths) > 0 {
		err = d.git.Each(func(path string) error {
			if d.named(path) && !strings.HasSuffix(path, "/") {
				added, d.change.Named = append(added, entry(path)), append(d.change.Named, path)
			}
			return nil
		}, append([]string{"ls-files", "-z", "--full-name", "--others", "--ignored", "--exclude-standard", "--"}, paths...)...)
	}
	if err != nil || len(added) == 0 {
		return err
	}
	return d.atTop().Input(added...).Run("update-index", "-z", "--index-info")
}
