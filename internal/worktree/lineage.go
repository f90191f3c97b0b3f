package worktree

import (
	"slices"
	"strings"

	"council/internal/git"
)

// A Lineage is what a build starts from, if that is not just the user's files as they are.
type Lineage struct {
	Commit  string `json:"commit,omitempty"`  // in place of those files
	Changes []Edit `json:"changes,omitempty"` // each on top of the one before
}

func (l Lineage) apply(top string) error {
	if len(l.Changes) == 0 {
		return nil
	}
	_, err := Apply(top, l.Changes)
	return err
}

// Tip returns the commit of the target's branch in the checkout that holds dir, or "" if it is gone.
func (t Target) Tip(dir string) string {
	commit, _ := git.At(dir).Text("rev-parse", "--verify", "--quiet", "refs/heads/"+t.Branch)
	return commit
}

// Committed reports whether the checkout at top has no uncommitted work in the files that changes touch.
func Committed(top string, changes []Edit) (bool, error) {
	dirty, err := uncommitted(top)
	if err != nil {
		return false, err
	}
	var paths []string
	err = scratch(top, func(h History) error {
		for _, c := range changes {
			more, err := h.touched(c)
			if err != nil {
				return err
			}
			paths = append(paths, more...)
		}
		return nil
	})
	return !slices.ContainsFunc(dirty, func(dirty string) bool { // it may be a submodule
		return slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(path+"/", dirty+"/") })
	}), err
}
