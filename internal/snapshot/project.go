package snapshot

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"council/internal/git"
)

// HoldsHome reports whether dir is the user's home directory or above it, and so no project.
func HoldsHome(dir string) bool {
	dir, err := filepath.EvalSymlinks(dir)
	home, _ := filepath.EvalSymlinks(os.Getenv("HOME")) // without one, only the root holds it
	return err == nil && (dir == "/" || strings.HasPrefix(home+"/", dir+"/"))
}

// projectMarks are the names that tell a project's top from any other folder.
var projectMarks = []string{
	".git", ".hg", ".jj", ".svn", "go.mod", "package.json", "Cargo.toml", "pyproject.toml", "setup.py", "requirements.txt", "Gemfile",
	"pom.xml", "build.gradle", "build.gradle.kts", "composer.json", "mix.exs", "Package.swift", "CMakeLists.txt", "Makefile",
}

// IsProject reports whether a snapshot taken from dir would be of a project, and not of the user's other files.
func IsProject(dir string) bool {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return false
	}
	for top, _ := git.Top(dir); !HoldsHome(top); top = filepath.Dir(top) {
		if slices.ContainsFunc(projectMarks, func(name string) bool {
			_, err := os.Lstat(filepath.Join(top, name))
			return err == nil
		}) {
			return true
		}
	}
	return false
}

// Hold takes the snapshot, which lasts until release is called.
func (s Spec) Hold() (root string, release func(), err error) {
	pending, err := BeginLaunch()
	if err != nil {
		return "", nil, err
	}
	s.Launch = pending.ID
	if root, _, err = s.Take(); err != nil {
		pending.End()
		return "", nil, err
	}
	return root, func() {
		if Remove(root) == nil {
			pending.End()
		} else {
			_ = pending.lock.Close() // the mark stays, so RemoveOrphans tries again
		}
	}, nil
}

// Use takes the snapshot for as long as use runs.
func (s Spec) Use(use func(root string) error) error {
	root, release, err := s.Hold()
	if err != nil {
		return err
	}
	defer release()
	return use(root)
}
