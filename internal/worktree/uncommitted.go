package worktree

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"council/internal/git"
	"council/internal/secret"
)

// copyUncommitted gives a new checkout of HEAD the user's edits and new files, those of submodules included.
// It leaves out those that LeftOut names.
func copyUncommitted(from, to string) error {
	status, err := git.At(from).List("status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=none")
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(to)
	if err != nil {
		return err
	}
	defer root.Close()
	// Deletions come first, since a link or a file may have taken the place of their folder.
	var present []string
	for _, line := range status {
		if deleted := line[:2] == "D " || line[1] == 'D' && line[0] != 'U'; !deleted {
			present = append(present, line)
		} else if err := removeFile(root, line[len("XY "):]); err != nil {
			return err
		}
	}
	gate := secret.NewGate(from)
	for _, line := range present {
		name, untracked := strings.TrimSuffix(line[len("XY "):], "/"), strings.HasPrefix(line, "??")
		theirs, ours := filepath.Join(from, name), filepath.Join(to, name)
		switch target, notLink := os.Readlink(theirs); {
		case untracked && staysBehind(gate, from, name):
		case notLink == nil:
			target, _ = linkTarget(from, name, target)
			err = errors.Join(makeRoom(root, name), root.Symlink(target, name))
		case !git.IsTop(theirs):
			err = copyFile(theirs, root, name)
		case !git.IsTop(ours): // it is staged, and HEAD lacks it
			if err = makeRoom(root, name); err == nil {
				err = copySubmodule(theirs, ours)
			}
		default:
			err = copySubmodule(theirs, ours)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// staysBehind reports whether an untracked file is withheld, unreadable, a repository, or a link that leads outside.
func staysBehind(gate secret.Gate, top, name string) bool {
	file := filepath.Join(top, name)
	if gate.Withheld(name) != "" {
		return true
	}
	if target, err := os.Readlink(file); err == nil {
		_, inside := linkTarget(top, name, target)
		return !inside
	}
	return git.IsTop(file) || errors.Is(unix.Access(file, unix.R_OK), fs.ErrPermission)
}

// LeftOut names the untracked files of the checkout at top and its submodules that a worktree does not get.
// What council wrote itself is not named.
func LeftOut(top string) (names []string, err error) {
	entries, err := git.At(top).List("ls-files", "-z", "-t", "--stage", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	gate := secret.NewGate(top)
	for _, entry := range entries {
		if name, untracked := strings.CutPrefix(strings.TrimSuffix(entry, "/"), "? "); untracked {
			if staysBehind(gate, top, name) && gate.Withheld(name) != secret.IsExport {
				names = append(names, name)
			}
			continue
		}
		about, name, _ := strings.Cut(entry, "\t")
		if module := filepath.Join(top, name); strings.Contains(about, " 160000 ") && git.IsTop(module) {
			inner, err := LeftOut(module)
			if err != nil {
				return nil, err
			}
			for _, file := range inner {
				names = append(names, path.Join(name, file))
			}
		}
	}
	return names, nil
}

// copySubmodule moves a submodule's clone to the commit that the user's is at, and copies what is uncommitted there.
func copySubmodule(from, to string) error {
	head, err := git.At(from).Text("rev-parse", "HEAD")
	if err != nil {
		return err
	}
	if err := checkOutSubmodule(from, to, head); err != nil {
		return err
	}
	return copyUncommitted(from, to)
}

// linkTarget returns what a copy of the link name points to, and whether that is inside the checkout.
// An absolute path into the checkout at top becomes relative, so that the copy does not lead back to the user's files.
func linkTarget(top, name, target string) (copied string, inside bool) {
	if !filepath.IsAbs(target) {
		spelled := path.Join(path.Dir(name), target)
		fromTop, err := filepath.Rel(resolved(top), resolved(filepath.Join(top, spelled)))
		return target, err == nil && filepath.IsLocal(spelled) && filepath.IsLocal(fromTop)
	}
	fromTop, err := filepath.Rel(resolved(top), resolved(target))
	if err != nil || !filepath.IsLocal(fromTop) {
		return target, false
	}
	copied, err = filepath.Rel(path.Dir(name), fromTop)
	return copied, err == nil
}

// resolved follows the links in as much of an absolute path as exists.
func resolved(file string) string {
	if found, err := filepath.EvalSymlinks(file); err == nil {
		return found
	}
	return filepath.Join(resolved(filepath.Dir(file)), filepath.Base(file))
}

// copyFile makes name in root a copy of the file at from, or removes it if that is no file any more.
func copyFile(from string, root *os.Root, name string) error {
	info, err := os.Lstat(from)
	if err != nil || !info.Mode().IsRegular() { // the files of a folder that has taken its place follow
		return removeFile(root, name)
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	if err := makeRoom(root, name); err != nil {
		return err
	}
	dest, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(dest, source)
	return errors.Join(err, dest.Close())
}

// makeRoom removes whatever is at name, and makes its folder.
func makeRoom(root *os.Root, name string) error {
	return errors.Join(root.RemoveAll(name), root.MkdirAll(path.Dir(name), 0o777))
}

// removeFile removes name if it is a file or a link.
func removeFile(root *os.Root, name string) error {
	if now, _ := root.Lstat(name); now != nil && !now.IsDir() {
		return root.Remove(name)
	}
	return nil
}
