package worktree

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"council/internal/git"
	"council/internal/secret"
)

// copyUncommitted gives a new checkout of HEAD the user's edits and new files, those of submodules included, less the secret ones.
func copyUncommitted(from, to string) error {
	status, err := git.At(from).List("status", "--porcelain", "-z", "--untracked-files=all", "--no-renames")
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(to)
	if err != nil {
		return err
	}
	defer root.Close()
	gate := secret.NewGate(from)
	for _, line := range status {
		name, untracked := strings.TrimSuffix(line[len("XY "):], "/"), strings.HasPrefix(line, "??")
		switch theirs, ours := filepath.Join(from, name), filepath.Join(to, name); {
		case git.IsTop(theirs) && git.IsTop(ours):
			err = copyUncommitted(theirs, ours)
		case git.IsTop(theirs), untracked && gate.Withheld(name) != "":
		default:
			err = copyFile(theirs, root, name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// copyFile makes name in root what the file at from is: a file, a link, or gone.
func copyFile(from string, root *os.Root, name string) error {
	info, err := os.Lstat(from)
	if err != nil || info.IsDir() { // the files of a folder that has taken its place follow
		if now, _ := root.Lstat(name); now != nil && !now.IsDir() {
			return root.Remove(name)
		}
		return nil
	}
	if err := errors.Join(root.RemoveAll(name), root.MkdirAll(path.Dir(name), 0o777)); err != nil {
		return err
	}
	if info.Mode()&fs.ModeSymlink != 0 {
		target, err := os.Readlink(from)
		return cmp.Or(err, root.Symlink(target, name))
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return root.WriteFile(name, content, info.Mode().Perm())
}
