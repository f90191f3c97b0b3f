package worktree

import (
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
