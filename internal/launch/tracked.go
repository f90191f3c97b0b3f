package launch

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"council/internal/git"
	"council/internal/textfile"
)

// tracks reports whether the checkout at top, or a submodule of it, tracks the file or link at rel.
// The file system may have found it under a name in another letter case.
func tracks(top, rel string) (bool, error) {
	names, err := git.At(top).List("ls-files", "-z", "--recurse-submodules", "--", ":(literal,icase)"+rel)
	named, _ := os.Lstat(filepath.Join(top, rel)) // a missing file is the same as no other
	return slices.ContainsFunc(names, func(name string) bool {
		listed, _ := os.Lstat(filepath.Join(top, name))
		return os.SameFile(named, listed)
	}), err
}

// isTracked is tracks where doubt means no.
func isTracked(top, rel string) bool {
	tracked, _ := tracks(top, rel)
	return tracked
}

// mayBeTracked asks the repository nearest to a file or link, whose folder is given with links followed. Doubt means yes.
func mayBeTracked(file string) bool {
	top, isGit := git.Top(filepath.Dir(file))
	if !isGit {
		return false
	}
	rel, err := filepath.Rel(top, file)
	tracked, err2 := tracks(top, rel)
	return tracked || err != nil || err2 != nil
}

// hasTrackedLink reports whether path, or a folder that it spells out, is a link that a repository supplied.
func hasTrackedLink(from textfile.Source, path string) bool {
	for path != "" {
		dir, base := filepath.Split(path)
		if _, notLink := os.Readlink(from.Path(path)); notLink == nil {
			folder, err := filepath.EvalSymlinks(from.Path(dir + "."))
			if err != nil || mayBeTracked(filepath.Join(folder, base)) {
				return true
			}
		}
		path = strings.TrimRight(dir, "/")
	}
	return false
}
