// Package snapshot makes what seats read: a copy of the project without its secrets, and throwaway copies of that.
// It also watches a directory for writes, and removes the snapshots of launches that died.
package snapshot

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"council/internal/durable"
	"council/internal/git"
	"council/internal/secret"
	"council/internal/worktree"

	"golang.org/x/sync/errgroup"
)

const (
	snapshots      = "snapshots"
	snapshotPrefix = "council-"

	// Inert is added to the name of a project's agent settings in a snapshot, so that no CLI finds them.
	Inert = ".inert"
)

// A Spec says what to copy of a project. The copy has no .git and nothing ignored, and shares no file with the original.
type Spec struct {
	Project  string // its top
	Tree     git.Tree
	Changes  []worktree.Edit   // earlier builds, to merge into it
	Launch   string            // the ID of the launch's Pending
	Settings []string          // names at its top that a CLI would act on
	Changed  []string          // the files of a diff, which it holds even outside a sparse checkout
	Named    []string          // untracked files that the user named, which it holds as they are
	OldNames map[string]string // of the files that a diff renames, by their new names
	Except   string            // a directory to leave out, if it is inside
}

// Take makes the snapshot, and returns its root and the paths that it had to leave out.
func (s Spec) Take() (root string, lacks []string, err error) {
	if err := os.MkdirAll(filepath.Join(durable.DataDir(), snapshots), 0o700); err != nil {
		return "", nil, err
	}
	data, err := filepath.EvalSymlinks(durable.DataDir()) // the CLIs and Herdr report real paths
	if err != nil {
		return "", nil, err
	}
	if root, err = os.MkdirTemp(filepath.Join(data, snapshots), snapshotPrefix+s.Launch); err != nil {
		return "", nil, err
	}
	d := &draft{root: root, named: s.Named}
	if s.Tree == (git.Tree{}) {
		if err = d.copy(s.Project, s.Except, data); err == nil {
			err = d.addSparse(git.Inherit(s.Project), s.Changed)
		}
	} else {
		err = d.checkOut(git.Inherit(s.Project), s.Tree, "")
	}
	if err == nil && len(s.Changes) > 0 { // first, since a build may bring links and settings of its own
		var changed []string
		changed, err = worktree.ApplyTo(root, s.Project, s.Changes)
		d.relink(changed)
	}
	if err == nil {
		lacks, err = s.maskTree(root)
		d.lacks = append(d.lacks, lacks...)
	}
	if err == nil {
		lacks, err = cutLinks(root, d.links)
	}
	for _, name := range append([]string{Extras}, s.Settings...) {
		err = cmp.Or(err, setAside(filepath.Join(root, filepath.Base(name))))
	}
	if err != nil {
		return "", nil, errors.Join(err, os.RemoveAll(root))
	}
	return root, slices.Compact(slices.Sorted(slices.Values(append(lacks, d.lacks...)))), nil
}

// A draft is a snapshot that is being filled. Its paths are relative to root.
type draft struct {
	root  string
	named []string
	mu    sync.Mutex
	links []string
	lacks []string
}

func (d *draft) add(list *[]string, path string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	*list = append(*list, path)
}

// relink brings the list of links up to date with paths that have changed.
func (d *draft) relink(changed []string) {
	d.links = slices.DeleteFunc(append(d.links, changed...), func(path string) bool {
		_, err := os.Readlink(filepath.Join(d.root, path))
		return err != nil
	})
}

// copy takes the working tree, less the directories in except.
func (d *draft) copy(project string, except ...string) error {
	var skip []string
	for _, dir := range except {
		if rel, err := filepath.Rel(project, dir); err == nil && filepath.IsLocal(rel) {
			skip = append(skip, rel+"/")
		}
	}
	group, failed := errgroup.WithContext(context.Background())
	group.SetLimit(runtime.GOMAXPROCS(0))
	var batch []git.Entry
	for _, path := range d.named { // git may ignore them
		if info, err := os.Lstat(filepath.Join(project, path)); err == nil {
			batch = append(batch, git.Entry{Path: path, Info: info})
		}
	}
	gate := secret.NewGate(project)
	flush := func() {
		entries := batch
		group.Go(func() error { return d.copyFiles(project, entries) })
		batch = nil
	}
	for e, err := range git.Files(project) {
		if err != nil || failed.Err() != nil {
			return cmp.Or(group.Wait(), err)
		}
		if slices.ContainsFunc(skip, func(dir string) bool { return strings.HasPrefix(e.Path, dir) }) {
			continue
		}
		if slices.Contains(d.named, e.Path) {
			continue
		}
		if !e.Tracked {
			if why := gate.Withheld(e.Path); why == secret.IsExport {
				continue
			} else if why != "" {
				d.add(&d.lacks, e.Path)
				continue
			}
		}
		if batch = append(batch, e); len(batch) == 512 {
			flush()
		}
	}
	flush()
	return group.Wait()
}

// addSparse takes from the index those of paths that a sparse checkout keeps out of the working tree.
func (d *draft) addSparse(repo git.Runner, paths []string) error {
	absent := map[string]bool{}
	for _, path := range paths {
		if _, err := os.Lstat(filepath.Join(d.root, path)); err != nil {
			absent[path] = true
		}
	}
	if len(absent) == 0 {
		return nil
	}
	var sparse []string
	err := repo.Each(func(item string) error {
		entry, skipped := strings.CutPrefix(item, "S ")
		if _, path, _ := strings.Cut(entry, "\t"); skipped && absent[path] {
			sparse = append(sparse, entry+"\x00")
		}
		return nil
	}, "ls-files", "-z", "-t", "--stage")
	if err != nil || len(sparse) == 0 {
		return err
	}
	return d.checkOutEntries(repo, sparse, "")
}

// copyFiles passes over a file that has gone, since the user may be editing.
func (d *draft) copyFiles(project string, entries []git.Entry) error {
	made := ""
	for _, e := range entries {
		dest := filepath.Join(d.root, e.Path)
		if dir := filepath.Dir(dest); dir != made {
			if err := os.MkdirAll(dir, 0o700); err != nil {
				return err
			}
			made = dir
		}
		switch err := copyEntry(filepath.Join(project, e.Path), dest, e.Info.Mode()); {
		case errors.Is(err, fs.ErrNotExist):
		case errors.Is(err, fs.ErrPermission), errors.Is(err, fs.ErrExist): // or it differs from another only in case
			d.add(&d.lacks, e.Path)
		case err != nil:
			return err
		case e.Info.Mode()&fs.ModeSymlink != 0:
			d.add(&d.links, e.Path)
		}
	}
	return nil
}

// checkOut puts a commit or the index of repo in the folder prefix, with the commits that it names of the submodules
// that are checked out.
func (d *draft) checkOut(repo git.Runner, tree git.Tree, prefix string) error {
	list := []string{"ls-tree", "-r", "-z", "--full-tree", "--end-of-options", tree.Commit}
	if tree.Index {
		list = []string{"ls-files", "-z", "--stage"}
	}
	entries, err := repo.Text(list...)
	if err != nil {
		return err
	}
	return d.checkOutEntries(repo, []string{entries}, prefix)
}

// checkOutEntries works from an index of its own, which knows no sparse checkout and leaves the user's untouched.
func (d *draft) checkOutEntries(repo git.Runner, entries []string, prefix string) error {
	scratch, err := os.MkdirTemp(d.root, "council-index-") // there it goes with the snapshot, if this process is killed
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	// An LFS file stays a pointer, since its content may be large or out of reach.
	own := repo.Config("filter.lfs.smudge=", "filter.lfs.process=", "filter.lfs.required=false").
		Env("GIT_INDEX_FILE=" + filepath.Join(scratch, "index"))
	if err := own.Input(entries...).Run("update-index", "-z", "--index-info"); err != nil {
		return err
	}
	if err := own.Run("checkout-index", "--all", "--force", "--prefix="+filepath.Join(d.root, prefix)+"/"); err != nil {
		return err
	}
	return own.Each(func(entry string) error {
		head, path, _ := strings.Cut(entry, "\t")
		mode, rest, _ := strings.Cut(head, " ")
		object, stage, _ := strings.Cut(rest, " ")
		switch {
		case stage != "0": // in conflict
			d.add(&d.lacks, prefix+path)
		case mode == "120000":
			d.add(&d.links, prefix+path)
		case mode == "160000":
			module := git.Nested(filepath.Join(repo.Dir, path))
			if err := module.Run("cat-file", "-e", object); err == nil {
				return d.checkOut(module, git.Tree{Commit: object}, prefix+path+"/")
			}
			d.add(&d.lacks, prefix+path+"/")
		}
		return nil
	}, "ls-files", "-z", "--stage")
}

// setAside adds Inert to a file's name, and first sets aside any file that has the new name.
// It asks the file system, which may ignore case.
func setAside(path string) error {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err := setAside(path + Inert); err != nil {
		return err
	}
	return os.Rename(path, path+Inert)
}

// Path returns the name under root of the file that the user knows as path, from the project's top.
// It does not check path: open the result with os.OpenInRoot.
func Path(root, path string) string {
	path = filepath.Clean(path)
	top, rest, _ := strings.Cut(path, "/")
	has := func(name string) bool {
		_, err := os.Lstat(filepath.Join(root, name))
		return err == nil
	}
	if top == Extras || !has(top) && has(top+Inert) {
		path = filepath.Join(top+Inert, rest)
	}
	if isInstructions(path) && !has(path) && has(path+Inert) {
		return path + Inert
	}
	return path
}

// Remove removes a run's snapshot. The path comes from a stored run, so
// one that is empty, or not where snapshots are kept, is left alone.
func Remove(root string) error {
	parent, name := filepath.Split(filepath.Clean(root))
	if !filepath.IsAbs(root) || filepath.Base(parent) != snapshots || !strings.HasPrefix(name, snapshotPrefix) {
		return nil
	}
	return os.RemoveAll(root)
}
