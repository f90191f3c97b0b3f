package workdir

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ignored lists what git ignores in dir; a directory ends in a slash.
func ignored(dir string) []string {
	if _, isGit := Project(dir); !isGit {
		return nil
	}
	out, _ := git(dir, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	return splitNUL(out)
}

// walk visits the files under dir, less the directories in skip, which are
// relative and end in a slash. A directory is visited before its contents.
func walk(dir string, skip []string, visit func(path string, info fs.FileInfo) error) error {
	return fs.WalkDir(os.DirFS(dir), ".", func(path string, d fs.DirEntry, err error) error {
		if err != nil && path == "." {
			return err
		}
		if err != nil || path == "." {
			return nil //nolint:nilerr // what cannot be listed cannot be compared or copied
		}
		if d.IsDir() && slices.Contains(skip, path+"/") {
			return fs.SkipDir
		}
		if info, err := d.Info(); err == nil {
			return visit(path, info)
		}
		return nil
	})
}

// A Snapshot maps each path in a directory to its size, time and mode.
type Snapshot map[string]string

// Of .git, only what a writer could use is watched; the rest changes whenever the user runs git.
var watchedInGit = []string{"HEAD", "config", "hooks", "packed-refs", "refs", "worktrees"}

// Take looks at dir. It leaves out directories that git ignores, the project's
// memory, this program's own output, and the directory except, if that is inside.
func Take(dir, except string) (Snapshot, error) {
	skip := append(ignored(dir), ".council/", ".git/refs/remotes/")
	if rel, err := filepath.Rel(dir, except); err == nil {
		skip = append(skip, rel+"/")
	}
	s := Snapshot{}
	stdout, _ := os.Stdout.Stat() // nil is the same as no file
	stderr, _ := os.Stderr.Stat()
	err := walk(dir, skip, func(path string, info fs.FileInfo) error {
		name, inGit := strings.CutPrefix(path, ".git/")
		top, _, _ := strings.Cut(name, "/")
		switch {
		case inGit && !slices.Contains(watchedInGit, top) && info.IsDir():
			return fs.SkipDir
		case inGit && !slices.Contains(watchedInGit, top), os.SameFile(info, stdout), os.SameFile(info, stderr):
		case info.IsDir():
			s[path+"/"] = "directory"
			if inGit && top == "worktrees" && name != top {
				return fs.SkipDir
			}
		default:
			s[path] = fmt.Sprint(info.Size(), info.ModTime().UnixNano(), info.Mode())
		}
		return nil
	})
	if errors.Is(err, fs.ErrNotExist) {
		return Snapshot{"./": "removed"}, nil
	}
	return s, err
}

// Changes lists the paths that were added, changed or removed since before.
func (s Snapshot) Changes(before Snapshot) []string {
	var paths []string
	for path, stamp := range s {
		if before[path] != stamp {
			paths = append(paths, path)
		}
	}
	for path := range before {
		if _, ok := s[path]; !ok {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// Copy makes a throwaway copy of from at to, without .git or anything that git
// ignores. A link is kept only if it stays inside, since a write would follow it.
func Copy(from, to string) error {
	skip := append(ignored(from), ".git/", ".git")
	if rel, err := filepath.Rel(from, filepath.Dir(to)); err == nil {
		skip = append(skip, rel+"/")
	}
	return walk(from, skip, func(path string, info fs.FileInfo) error {
		source, dest := filepath.Join(from, path), filepath.Join(to, path)
		switch {
		case slices.Contains(skip, path):
		case info.IsDir():
			return os.MkdirAll(dest, 0o700)
		case info.Mode().IsRegular():
			return copyFile(source, dest, info.Mode())
		default:
			if link, err := os.Readlink(source); err == nil && !filepath.IsAbs(link) && filepath.IsLocal(filepath.Join(filepath.Dir(path), link)) {
				return os.Symlink(link, dest)
			}
		}
		return nil
	})
}

func copyFile(from, to string, mode fs.FileMode) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	dest, err := os.OpenFile(to, os.O_CREATE|os.O_WRONLY|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(dest, source)
	return errors.Join(err, dest.Close())
}
