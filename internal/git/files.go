package git

import (
	"errors"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// Top returns the top of the git checkout that holds dir, or else dir.
func Top(dir string) (top string, isGit bool) {
	for d := dir; ; d = filepath.Dir(d) {
		if IsTop(d) {
			return d, true
		}
		if d == filepath.Dir(d) {
			return dir, false
		}
	}
}

// IsTop reports whether dir is the top of a git checkout.
func IsTop(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, ".git"))
	return err == nil
}

// A Tree is one state of a project's files. The zero Tree is the working tree.
type Tree struct {
	Commit string `json:"commit,omitempty"`
	Index  bool   `json:"index,omitempty"`
}

// An Entry is a file or a link that belongs to a project. No directory on its path is a link.
type Entry struct {
	Path    string // from the directory that was listed, with slashes
	Info    fs.FileInfo
	Tracked bool
}

var errEnough = errors.New("the caller stopped the listing")

// Files yields, in no fixed order, the tracked and the untracked, unignored
// files under dir. A submodule or a nested clone is listed by its own git. Outside
// git it yields what no .gitignore excludes, and enters no hidden directory.
// Hidden files are yielded, for the caller to judge. An error ends the sequence.
func Files(dir string) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		root, err := filepath.EvalSymlinks(dir)
		if err == nil {
			l := lister{root, yield}
			if _, isGit := Top(root); isGit {
				err = l.repository(At(root), "")
			} else {
				err = l.folder("")
			}
		}
		if err != nil && !errors.Is(err, errEnough) {
			yield(Entry{}, err)
		}
	}
}

type lister struct {
	root  string
	yield func(Entry, error) bool
}

func (l lister) has(rel, name string) bool {
	_, err := os.Lstat(filepath.Join(l.root, rel, name))
	return err == nil
}

// visit yields the file at rel, or the files of the repository there.
func (l lister) visit(rel string, tracked bool) error {
	full := filepath.Join(l.root, rel)
	info, err := os.Lstat(full)
	switch {
	case err != nil: // deleted, but still in the index
	case info.IsDir() && l.has(rel, ".git"):
		return l.repository(Nested(full), rel)
	case info.Mode().IsRegular() || info.Mode()&fs.ModeSymlink != 0:
		if !l.yield(Entry{rel, info, tracked}, nil) {
			return errEnough
		}
	}
	return nil //nolint:nilerr // a deleted file is no fault
}

func (l lister) repository(c Runner, under string, flags ...string) error {
	last, parent, direct := "", "", false
	return c.Each(func(item string) error {
		tag, name, _ := strings.Cut(item, " ")
		rel := path.Join(under, name)
		if rel == last || path.Clean(name) == "." { // a file in conflict is listed once for each side
			return nil
		}
		last = rel
		// The index may name a directory that has since become a link to somewhere else.
		if dir := filepath.Join(l.root, path.Dir(rel)); dir != parent {
			resolved, _ := filepath.EvalSymlinks(dir)
			parent, direct = dir, resolved == dir
		}
		if !direct {
			return nil
		}
		return l.visit(rel, tag != "?")
	}, append([]string{"ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard"}, flags...)...)
}

func (l lister) folder(rel string) error {
	if l.has(rel, ".gitignore") {
		return l.unversioned(rel)
	}
	entries, err := os.ReadDir(filepath.Join(l.root, rel))
	if err != nil && rel == "" { // further down, git too passes over what it cannot list
		return err
	}
	for _, e := range entries {
		var err error
		switch name := path.Join(rel, e.Name()); {
		case e.IsDir() && strings.HasPrefix(e.Name(), "."):
		case e.IsDir() && !l.has(name, ".git"):
			err = l.folder(name)
		default:
			err = l.visit(name, false)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// unversioned lists a folder outside git through a temporary repository, so that git reads its .gitignore files.
func (l lister) unversioned(rel string) error {
	store, err := os.MkdirTemp("", "council-list-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(store)
	c := At(filepath.Join(l.root, rel)).Env("GIT_DIR="+store, "GIT_WORK_TREE=.")
	if err := c.Run("init", "--quiet", "--template="); err != nil {
		return err
	}
	return l.repository(c, rel, "--exclude=.*/")
}
