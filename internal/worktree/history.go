package worktree

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"council/internal/durable"
	"council/internal/git"
)

// A History takes snapshots of a directory's contents as git trees. It keeps
// them in a repository of its own, so the user's index and refs are untouched.
// A submodule's files, and a nested clone's, are files like any other in it.
type History struct {
	Dir   string
	Store string
}

func (h History) git() git.Runner {
	return git.At(h.Dir).Env("GIT_DIR="+h.Store, "GIT_WORK_TREE="+h.Dir)
}

// open makes the store, unless it is there.
func (h History) open() error {
	if _, err := os.Stat(filepath.Join(h.Store, "index")); err == nil {
		_ = os.Remove(filepath.Join(h.Store, "index.lock")) // left by a driver that was killed
		return nil
	}
	if err := os.RemoveAll(h.Store); err != nil {
		return err
	}
	if err := h.git().Run("init", "--quiet"); err != nil {
		return err
	}
	// Files are taken byte for byte: what a filter made of one would be lost with the store.
	return h.write("info/attributes", "* -text -filter -ident -working-tree-encoding\n")
}

func (h History) write(name, content string) error {
	path := filepath.Join(h.Store, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return durable.WriteFile(path, content, 0o600, h.Store)
}

// Snapshot records the project's files, and returns the tree's id. Whatever a builder does to the
// ignore rules, a file that the first snapshot held stays in, and one that it found ignored stays out.
func (h History) Snapshot() (string, error) {
	if err := h.open(); err != nil {
		return "", err
	}
	withheld, err := h.withheld()
	if err != nil {
		return "", err
	}
	held, err := h.git().List("ls-files", "-z")
	if err != nil {
		return "", err
	}
	files, err := h.list("", false)
	if err != nil {
		return "", err
	}
	return h.tree(append(held, slices.DeleteFunc(files, func(path string) bool { return withheld[path] })...))
}

// withheld returns the files that were ignored when it was first called.
func (h History) withheld() (map[string]bool, error) {
	stored, err := os.ReadFile(filepath.Join(h.Store, "withheld"))
	paths := strings.Split(string(stored), "\x00")
	if errors.Is(err, fs.ErrNotExist) {
		if paths, err = h.list("", true); err == nil {
			err = h.write("withheld", strings.Join(paths, "\x00"))
		}
	}
	set := map[string]bool{}
	for _, path := range paths {
		set[path] = true
	}
	return set, err
}

// tree brings the store's index up to date for paths, and returns its id.
func (h History) tree(paths []string) (string, error) {
	var there, gone strings.Builder
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		if h.isFile(path) {
			there.WriteString(path + "\x00")
		} else {
			gone.WriteString(path + "\x00")
		}
	}
	if err := h.git().Input(gone.String()).Run("update-index", "--force-remove", "-z", "--stdin"); err != nil {
		return "", err
	}
	if err := h.git().Input(there.String()).Run("update-index", "--add", "--remove", "--replace", "-z", "--stdin"); err != nil {
		return "", err
	}
	return h.git().Text("write-tree")
}

// isFile reports whether path is a file or a link, and lies behind no link.
func (h History) isFile(path string) bool {
	info, err := os.Lstat(filepath.Join(h.Dir, path))
	if err != nil || info.Mode().Type()&^fs.ModeSymlink != 0 {
		return false
	}
	for dir := filepath.Dir(path); dir != "."; dir = filepath.Dir(dir) {
		if info, err := os.Lstat(filepath.Join(h.Dir, dir)); err != nil || !info.IsDir() {
			return false
		}
	}
	return true
}

// whollyIgnored reports whether the checkout around dir ignores all of it.
func whollyIgnored(dir string) bool {
	return git.At(filepath.Dir(dir)).Run("check-ignore", "--quiet", "./"+filepath.Base(dir)) == nil
}

// list asks each repository at and below a folder of h.Dir for its files: the ignored ones, or all others.
// Unlike git.Files, it enters hidden folders outside git, where a builder may write too.
func (h History) list(folder string, wantIgnored bool) (paths []string, err error) {
	dir := filepath.Join(h.Dir, folder)
	repository := git.At(dir)
	if _, isGit := git.Top(dir); !git.IsTop(dir) && (!isGit || whollyIgnored(dir)) {
		// No repository covers it, so list it through the store, with an empty index.
		repository = repository.Env("GIT_DIR="+h.Store, "GIT_WORK_TREE=.", "GIT_INDEX_FILE="+filepath.Join(h.Store, "none"))
	}
	names, err := repository.List("ls-files", "-z", "--exclude-standard", "--others", "--cached")
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	for _, name := range names {
		path := filepath.Join(folder, name)
		if info, err := os.Lstat(filepath.Join(h.Dir, path)); err == nil && info.IsDir() && git.IsTop(filepath.Join(h.Dir, path)) {
			inner, err := h.list(path, wantIgnored)
			if err != nil {
				return nil, err
			}
			paths = append(paths, inner...)
		} else if !wantIgnored {
			paths = append(paths, path)
		}
	}
	if wantIgnored {
		names, err = repository.List("ls-files", "-z", "--exclude-standard", "--others", "--ignored")
		for _, name := range names {
			paths = append(paths, filepath.Join(folder, name))
		}
	}
	return paths, err
}

// scratch calls use with a History of dir that is then thrown away.
func scratch(dir string, use func(History) error) error {
	store, err := os.MkdirTemp("", "council-history-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(store)
	h := History{Dir: dir, Store: filepath.Join(store, "git")}
	if err := h.open(); err != nil {
		return err
	}
	return use(h)
}

// recordable fails if a snapshot of dir would.
func recordable(dir string) error {
	return scratch(dir, func(h History) error {
		files, err := h.list("", false)
		for _, path := range files {
			full := filepath.Join(dir, path)
			if info, err := os.Lstat(full); err == nil && info.Mode().IsRegular() && unix.Access(full, unix.R_OK) != nil {
				return fmt.Errorf("%s cannot be read, so changes cannot be recorded; have git ignore it", path)
			}
		}
		return err
	})
}

// Diff returns the patch from one snapshot to another.
func (h History) Diff(from, to string) (string, error) {
	return h.git().Output("diff-tree", "-p", "--binary", "--full-index", from, to)
}

// Paths lists the files that differ between two snapshots. filter is git's: A
// for added, M for modified, D for deleted.
func (h History) Paths(from, to, filter string) ([]string, error) {
	return h.git().List("diff-tree", "-r", "-z", "--name-only", "--diff-filter="+filter, from, to)
}

// OnlyAddedTo lists the text files that have gained lines between two snapshots, and lost none.
func (h History) OnlyAddedTo(from, to string) (paths []string, err error) {
	stats, err := h.git().List("diff-tree", "-r", "-z", "--numstat", "--diff-filter=M", from, to)
	for _, stat := range stats {
		if added, path, none := strings.Cut(stat, "\t0\t"); none && added != "0" {
			paths = append(paths, path)
		}
	}
	return paths, err
}
