package worktree

import (
	"errors"
	"io/fs"
	"os"
	"strings"

	"council/internal/git"
)

// WorkedOn reports whether Remove would lose more than the build: whether the worktree's files differ from
// built, the History's last snapshot, or it or its branch has commits of its own. dir is where the run was started.
func (t Target) WorkedOn(dir, built string) (bool, error) {
	if t.Branch == "" {
		return false, nil
	}
	top, _ := git.Top(dir)
	if tip := t.Tip(top); tip != "" {
		if own, err := t.ownCommits(top, tip); own || err != nil {
			return own, err
		}
	}
	if _, err := os.Lstat(t.Root); errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if own, err := t.ownCommits(t.Root, "HEAD"); own || err != nil { // it may have left the branch
		return own, err
	}
	var now string
	err := scratch(t.Recorded(), func(h History) (err error) {
		now, err = h.Snapshot()
		return err
	})
	return now != built, err
}

// ownCommits reports whether tip has commits since the branch was made that no other branch, tag or remote has.
// Other builds' branches do not count, since they go with their runs.
func (t Target) ownCommits(dir, tip string) (bool, error) {
	repo := git.At(dir)
	// If the reflog lacks the start, more commits count.
	start, _ := repo.Text("log", "--walk-reflogs", "--format=%H", "--grep-reflog=^branch: Created from", "refs/heads/"+t.Branch, "--")
	args := []string{"rev-list", "-1", tip, "--not", "--exclude=council/*", "--branches", "--tags", "--remotes"}
	own, err := repo.Text(append(args, strings.Fields(start)...)...)
	return own != "", err
}
