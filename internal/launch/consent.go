package launch

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"council/internal/git"
	"council/internal/hint"
	"council/internal/secret"
	"council/internal/textfile"
)

// placeIn returns the top of the project, and the way from there to what path leads to, with links followed.
// inside is false if that is missing or outside the project.
func placeIn(from textfile.Source, path string) (top, rel string, inside bool) {
	dir, err := filepath.EvalSymlinks(from.Dir)
	file, err2 := filepath.EvalSymlinks(from.Path(path))
	top, _ = git.Top(dir)
	rel, err3 := filepath.Rel(top, file)
	return top, rel, cmp.Or(err, err2, err3) == nil && filepath.IsLocal(rel)
}

// maskedAs returns the name under which the keys of a named file are masked. It is empty for an untracked file that the
// user named, which is sent as it is. Neither a model nor a tracked link can send a file that would be withheld.
func maskedAs(from textfile.Source, path string, byModel bool) (string, error) {
	file, err := filepath.EvalSymlinks(from.Path(path))
	info, err2 := os.Stat(file)
	if isPipe := cmp.Or(err, err2) != nil || !info.Mode().IsRegular(); isPipe { // it has been read, so it is not missing
		return path, nil
	}
	top, rel, inside := placeIn(from, path)
	if !inside {
		top, rel = "/", strings.TrimPrefix(file, "/")
	}
	switch {
	case byModel:
		if !inside || isPrivate(top, rel) && !isTracked(top, rel) {
			return "", onlyTheUsers(path)
		}
	case mayBeTracked(file):
	case !hasTrackedLink(from, path):
		return "", nil
	case isPrivate(top, rel):
		return "", hint.With(fmt.Errorf("%q leads through a tracked link to %q, which may hold a secret", path, file),
			"to send that file, name it by its own path")
	}
	return secret.StricterName(strings.TrimPrefix(path, top+"/"), rel), nil
}

// isPrivate reports whether a file would be withheld if it were untracked. What council exported in plain view is not.
func isPrivate(top, rel string) bool {
	why := secret.NewGate(top).Withheld(rel)
	return why != "" && (why != secret.IsExport || secret.Hidden(rel))
}

// checkNamedByModel refuses the untracked files that a diff would send as they are, if any would be withheld.
// It takes them as the diff found them, so it does not matter how their paths were spelled.
func checkNamedByModel(from textfile.Source, named []string) error {
	top, _, _ := placeIn(from, ".")
	gate := secret.NewGate(top)
	for _, path := range named {
		if gate.Withheld(path) != "" {
			return onlyTheUsers(path)
		}
	}
	return nil
}

func onlyTheUsers(path string) error {
	return fmt.Errorf("only the user can send %q, which may hold a secret", path)
}
