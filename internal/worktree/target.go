// Package worktree manages where builds go. It makes and removes a run's worktree, records what a build
// changed in a repository of its own, and merges that into the user's files.
package worktree

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"council/internal/durable"
	"council/internal/git"

	"golang.org/x/sys/unix"
)

// A Target is where a run may write.
type Target struct {
	Dir    string `json:"dir"`
	Branch string `json:"branch,omitempty"` // set for a worktree of the run's own
	Root   string `json:"root,omitempty"`   // of that worktree
	// Up is the way from Dir to the top of what is recorded, such as "../..". Without it, only Dir is.
	Up string `json:"up,omitempty"`
}

// Recorded is the directory whose changes are recorded, and where the paths of a patch start.
func (t Target) Recorded() string { return filepath.Join(t.Dir, t.Up) }

// PlanTarget chooses the target for a run started in dir, and touches nothing:
// a new worktree and branch in a git checkout, unless inPlace.
func PlanTarget(dir, run string, inPlace bool) Target {
	top, isGit := git.Top(dir)
	t := Target{Dir: dir}
	if dir != top && !whollyIgnored(dir) {
		t.Up, _ = filepath.Rel(dir, top) // both are absolute
	}
	if isGit && !inPlace {
		t.Root, t.Branch = filepath.Join(durable.DataDir(), "worktrees", run), "council/"+strings.TrimPrefix(run, "council-")
		t.Dir = filepath.Join(t.Root, strings.TrimPrefix(dir, top))
	}
	return t
}

// Writable fails if a build could not start from dir.
func Writable(dir string, inPlace bool) error {
	if _, err := exec.LookPath("git"); err != nil {
		return errors.New("edit mode needs git, to record what is changed")
	}
	t := PlanTarget(dir, "", inPlace)
	if t.Branch == "" {
		return recordable(t.Recorded())
	}
	if err := git.At(dir).Run("rev-parse", "--verify", "HEAD"); err != nil {
		return errors.New("this repository has no commit to make a worktree from; commit first, or use --in-place")
	}
	if err := git.At(dir).Run("rev-parse", "--verify", "refs/heads/council"); err == nil {
		return errors.New("git cannot make a branch council/... beside your branch council; rename that, or use --in-place")
	}
	parent := t.Root
	for errors.Is(unix.Access(parent, unix.W_OK), fs.ErrNotExist) {
		parent = filepath.Dir(parent)
	}
	if err := unix.Access(parent, unix.W_OK); err != nil {
		return fmt.Errorf("no worktree can be made in %s: %w; set XDG_DATA_HOME, or use --in-place", parent, err)
	}
	return nil
}

// Make creates the worktree of the checkout in dir, and brings the earlier builds into the target.
// It may be repeated until the build starts.
func (t Target) Make(dir string, from Lineage) error {
	top, _ := git.Top(dir)
	if t.Branch == "" {
		return from.apply(top)
	}
	if from.Commit == "" && t.Tip(top) != "" { // an earlier try was cut short, and the user's files may have changed since
		if err := t.Remove(dir); err != nil {
			return err
		}
	}
	if !git.IsTop(t.Root) {
		args := []string{"worktree", "add", "--quiet", t.Root, t.Branch}
		if t.Tip(top) == "" { // a checkout that failed leaves its branch
			args = []string{"worktree", "add", "--quiet", "-b", t.Branch, t.Root, cmp.Or(from.Commit, "HEAD")}
		}
		if err := git.At(dir).WithHooks().Run(args...); err != nil { // post-checkout may set the worktree up
			return err
		}
	}
	if err := fillSubmodules(top, t.Root); err != nil {
		return err
	}
	if from.Commit == "" {
		if err := copyUncommitted(top, t.Root); err != nil {
			return fmt.Errorf("your uncommitted work could not be copied to the worktree: %w", err)
		}
	}
	return cmp.Or(from.apply(t.Root), os.MkdirAll(t.Dir, 0o750))
}

// fillSubmodules clones into a new checkout the submodules that the user's has, from there and not from the network.
func fillSubmodules(from, to string) error {
	index, err := git.At(to).List("ls-files", "-z", "--stage")
	if err != nil {
		return err
	}
	for _, entry := range index {
		about, path, _ := strings.Cut(entry, "\t")
		theirs, ours := filepath.Join(from, path), filepath.Join(to, path)
		if !strings.HasPrefix(about, "160000 ") || !git.IsTop(theirs) {
			continue
		}
		commit := strings.Fields(about)[1]
		if err := git.At(theirs).Run("cat-file", "-e", commit); err != nil {
			commit = "HEAD" // the user has not fetched it, and works with this one
		}
		if err := checkOutSubmodule(theirs, ours, commit); err != nil {
			return err
		}
	}
	return nil
}

// checkOutSubmodule makes to a clone of from, unless it is one, and moves it and its own submodules to commit.
func checkOutSubmodule(from, to, commit string) error {
	if !git.IsTop(to) {
		if err := git.At(from).Run("clone", "--quiet", "--no-checkout", from, to); err != nil {
			return err
		}
	}
	if err := git.At(to).WithHooks().Run("checkout", "--quiet", "--detach", commit); err != nil {
		return err
	}
	return fillSubmodules(from, to)
}

// Remove deletes the worktree, with whatever it holds, and its branch. dir is where the run was started.
// It does nothing to a target in place, and is safe to repeat.
func (t Target) Remove(dir string) error {
	if t.Branch == "" {
		return nil
	}
	// The target comes from a journal, which may be somebody else's.
	if !strings.HasPrefix(t.Branch, "council/") || !strings.HasSuffix(filepath.Dir(t.Root), "/council/worktrees") {
		return fmt.Errorf("%s is not a worktree that council made", t.Root)
	}
	if err := os.RemoveAll(t.Root); err != nil {
		return err
	}
	top, isGit := git.Top(dir)
	if !isGit {
		return nil // the branch went with its repository
	}
	_ = git.At(top).Run("worktree", "remove", "--force", t.Root) // git may have forgotten it; if not, the branch says why it stays
	if found, err := git.At(top).Output("branch", "--list", t.Branch); found == "" {
		return err
	}
	return git.At(top).Run("branch", "-D", t.Branch)
}
