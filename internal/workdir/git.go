// Package workdir looks after the directories that researchers work in: it
// watches them, copies them, reads attachments from them, and makes worktrees.
package workdir

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func git(dir string, env []string, args ...string) (string, error) {
	cmd := exec.CommandContext(context.Background(), "git", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), append(env, "GIT_OPTIONAL_LOCKS=0")...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		cause, _, _ := strings.Cut(strings.TrimSpace(stderr.String()), "\n")
		return "", fmt.Errorf("git %s: %s", args[0], cmp.Or(cause, err.Error()))
	}
	return string(out), nil
}

// Project returns the top of the git checkout that holds dir, or else dir.
func Project(dir string) (top string, isGit bool) {
	for d := dir; ; d = filepath.Dir(d) {
		if _, err := os.Stat(filepath.Join(d, ".git")); err == nil {
			return d, true
		}
		if d == filepath.Dir(d) {
			return dir, false
		}
	}
}

// A Target is where a run may write.
type Target struct {
	Dir    string `json:"dir"`
	Branch string `json:"branch,omitempty"` // set for a worktree of the run's own
	Root   string `json:"root,omitempty"`   // of that worktree
}

// PlanTarget chooses the target for a run started in dir, and touches nothing:
// a new worktree and branch in a git checkout, unless inPlace.
func PlanTarget(dir, run string, inPlace bool) Target {
	top, isGit := Project(dir)
	if inPlace || !isGit {
		return Target{Dir: dir}
	}
	data := cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(os.Getenv("HOME"), ".local", "share"))
	root := filepath.Join(data, "council", "worktrees", run)
	return Target{Dir: filepath.Join(root, strings.TrimPrefix(dir, top)), Branch: "council/" + strings.TrimPrefix(run, "council-"), Root: root}
}

// Writable fails if a build could not start from dir, and reports whether its worktree would lack uncommitted work.
func Writable(dir string, inPlace bool) (dirty bool, err error) {
	if _, err := exec.LookPath("git"); err != nil {
		return false, errors.New("edit mode needs git, to record what is changed")
	}
	if PlanTarget(dir, "", inPlace).Branch == "" {
		return false, nil
	}
	if _, err := git(dir, nil, "rev-parse", "--verify", "HEAD"); err != nil {
		return false, errors.New("this repository has no commit to make a worktree from; commit first, or use --in-place")
	}
	status, err := git(dir, nil, "status", "--porcelain")
	return status != "", err
}

// Make creates the worktree from the HEAD of the checkout in dir, unless it is there.
func (t Target) Make(dir string) error {
	if t.Branch == "" {
		return nil
	}
	if _, err := os.Stat(filepath.Join(t.Root, ".git")); err != nil {
		if _, err := git(dir, nil, "worktree", "add", "--quiet", "-b", t.Branch, t.Root, "HEAD"); err != nil {
			return err
		}
	}
	return os.MkdirAll(t.Dir, 0o750)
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
	top, isGit := Project(dir)
	if !isGit {
		return nil // the branch went with its repository
	}
	_, _ = git(top, nil, "worktree", "remove", "--force", t.Root) // git may have forgotten it; if not, the branch says why it stays
	if found, err := git(top, nil, "branch", "--list", t.Branch); found == "" {
		return err
	}
	_, err := git(top, nil, "branch", "-D", t.Branch)
	return err
}

// A History takes snapshots of a directory's contents as git trees. It keeps
// them in a repository of its own, so the user's index and refs are untouched.
type History struct {
	Dir   string
	Store string
}

func (h History) git(args ...string) (string, error) {
	return git(h.Dir, []string{"GIT_DIR=" + h.Store, "GIT_WORK_TREE=" + h.Dir}, args...)
}

// Snapshot records every file that is not ignored, and returns the tree's id.
func (h History) Snapshot() (string, error) {
	if _, err := h.git("init", "--quiet"); err != nil {
		return "", err
	}
	_ = os.Remove(filepath.Join(h.Store, "index.lock")) // left by a driver that was killed
	if _, err := h.git("add", "--all"); err != nil {
		return "", err
	}
	tree, err := h.git("write-tree")
	return strings.TrimSpace(tree), err
}

// Diff returns the patch from one snapshot to another.
func (h History) Diff(from, to string) (string, error) {
	return h.git("diff-tree", "-p", "--binary", from, to)
}

// Paths lists the files that differ between two snapshots. filter is git's: A
// for added, M for modified, D for deleted.
func (h History) Paths(from, to, filter string) ([]string, error) {
	out, err := h.git("diff-tree", "-r", "-z", "--name-only", "--diff-filter="+filter, from, to)
	return splitNUL(out), err
}

func splitNUL(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return r == 0 })
}
