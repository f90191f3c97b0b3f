package snapshot

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"council/internal/git"
)

// HoldsHome reports whether dir is the user's home directory or above it, and so no project.
func HoldsHome(dir string) bool {
	dir, err := filepath.EvalSymlinks(dir)
	home, _ := filepath.EvalSymlinks(os.Getenv("HOME")) // without one, only the root holds it
	return err == nil && (dir == "/" || strings.HasPrefix(home+"/", dir+"/"))
}

// IsProject reports whether a snapshot taken from dir would be of a project, and not of all the user's files.
func IsProject(dir string) bool {
	top, _ := git.Top(dir)
	return !HoldsHome(top)
}

// Use takes the snapshot for as long as use runs.
func (s Spec) Use(use func(root string) error) error {
	pending, err := BeginLaunch()
	if err != nil {
		return err
	}
	defer pending.End()
	s.Launch = pending.ID
	root, _, err := s.Take()
	if err != nil {
		return err
	}
	return errors.Join(use(root), Remove(root))
}
