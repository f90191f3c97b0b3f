// Package change reads what changed in a repository: a range, the index, the working tree or a pull request.
package change

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"council/internal/git"
	"council/internal/hint"
	"council/internal/lazy"
	"council/internal/record"
	"council/internal/secret"
)

// Sizes of a patch.
const (
	MaxSize   = 512 << 10 // the largest that Read returns whole
	MaxParted = 8 << 20   // the largest that it returns in parts
	PartSize  = 100 << 10 // of a part, unless one line is longer

	longestLine = 2 * PartSize // that a part is stretched for
)

// ErrEmpty is wrapped by the error for a change that has no file.
var ErrEmpty = errors.New("nothing has changed")

// A Request names a change. With no Range, Staged or PR, it is all
// that differs from the merge base with the default branch, committed or not.
type Request struct {
	Dir    string   `json:"-"`
	Range  string   `json:"range,omitempty"`  // as git diff takes it; a lone commit is compared with the working tree
	Staged bool     `json:"staged,omitempty"` // the index, in place of the working tree
	PR     string   `json:"pr,omitempty"`     // a pull request's number or address
	Branch string   `json:"branch,omitempty"` // the name to record for a Range of commit ids
	Forked bool     `json:"-"`                // a lone commit stands for its merge base with HEAD
	Parted bool     `json:"-"`                // a large patch is split into parts
	Paths  []string `json:"paths,omitempty"`  // git's pathspecs, from Dir. A file named outright is left out only if it is binary
}

// String is the request in git's words.
func (r Request) String() string {
	words := []string{"git diff"}
	if r.Staged {
		words = append(words, "--staged")
	}
	switch {
	case r.PR != "":
		words = []string{"pull request", r.PR}
	case r.Range != "":
		words = append(words, r.Range)
	case !r.Staged:
		words = append(words, "since the default branch")
	}
	if len(r.Paths) > 0 {
		words = append(append(words, "--"), r.Paths...)
	}
	return strings.Join(words, " ")
}

// A Change is a diff as read at launch.
type Change struct {
	record.Change
	Patch       string   // of Files; empty if every file is left out
	Messages    string   // of the newest commits from Base to Head, oldest first, with no authors
	Description string   // a pull request's title and body
	Masked      []string // where Patch had a key, as path:line
	Named       []string // the untracked files that the user named, which are sent as they are
	Split       []Part   // Patch in parts, if it is Parted and does not fit one
	Stale       string   // a notice, if the base that the user named is behind its remote

	// Aside has the patch of each lock file and generated file that is left out, masked, by path.
	Aside map[string]string
}

// Tree is the state that the change leads to.
func (c *Change) Tree() git.Tree {
	if c.Of == record.OfCommit {
		return git.Tree{Commit: c.Head}
	}
	return git.Tree{Index: c.Of == record.OfIndex}
}

// Text is the change as a seat is given it. If it is split, a list of its files stands for the patch.
func (c *Change) Text() string {
	var b strings.Builder
	head := c.Head
	if c.Of != record.OfCommit {
		head = map[string]string{record.OfIndex: "the staged files", record.OfWorkingTree: "the working tree"}[c.Of]
	}
	fmt.Fprintf(&b, "Base: %s\nHead: %s\n\n", c.Base, head)
	if c.Description != "" { // indented, so that no line of it passes for one of the patch
		fmt.Fprintf(&b, "The pull request, in its author's words:\n  %s\n\n",
			strings.NewReplacer("\r\n", "\n  ", "\r", "\n  ", "\n", "\n  ").Replace(c.Description))
	}
	if c.Messages != "" {
		fmt.Fprintf(&b, "Commit messages:\n%s\n\n", c.Messages)
	}
	if len(c.LeftOut) > 0 {
		b.WriteString("Changed too, but not shown:\n")
		for _, f := range c.LeftOut[:min(len(c.LeftOut), mostListed)] {
			fmt.Fprintf(&b, "- %q (%s, %s)\n", f.Path, f.Status, f.Reason)
		}
		if more := len(c.LeftOut) - mostListed; more > 0 {
			fmt.Fprintf(&b, "- and %d more\n", more)
		}
		b.WriteString("\n")
	}
	if len(c.Masked) > 0 {
		b.WriteString("Where it says " + secret.Marker + ", the file has what looks like a key.\n\n")
	}
	patch := c.Patch
	if len(c.Split) > 0 {
		b.WriteString(c.contents())
		patch = ""
	}
	return strings.ToValidUTF8(secret.Masked(b.String()), "\ufffd") + patch
}

const mostListed = 200

// Read reads a change, and writes nothing to its repository. It refuses a patch over the limit.
func Read(r Request) (*Change, error) {
	dir, err := filepath.EvalSymlinks(r.Dir)
	if err != nil {
		return nil, err
	}
	r.Dir = dir
	top, isGit := git.Top(dir)
	if !isGit {
		return nil, hint.With(fmt.Errorf("%s is not in a git repository, so it has no diff", dir),
			"start in the repository, or attach files with --artifact")
	}
	d := &differ{Request: r, top: top, git: git.Inherit(dir).Config(diffSettings...)}
	if err := d.resolve(); err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "council-diff-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	d.scratch = scratch
	steps := []func() error{d.stage, d.checkPaths, d.list, d.leaveOut, d.patch, d.decode, d.fit, d.assemble, d.messages, d.describe}
	for _, step := range steps {
		if err := step(); err != nil {
			return nil, err
		}
	}
	if len(d.change.Files)+len(d.change.LeftOut) == 0 {
		return nil, hint.With(fmt.Errorf("%s is empty: %w", r, ErrEmpty),
			"HEAD is the uncommitted work, HEAD~1..HEAD the last commit, and main...HEAD a branch")
	}
	slices.SortFunc(d.change.LeftOut, func(a, b record.ChangedFile) int { return cmp.Compare(a.Path, b.Path) })
	return &d.change, nil
}

// A differ holds what is known so far while a change is read.
type differ struct {
	Request
	top     string
	scratch string // a directory that lasts as long as the reading
	git     git.Runner
	files   []*changed // in the order of git's patch
	change  Change
}

// atTop is for the commands that take paths as git prints them.
func (d *differ) atTop() git.Runner {
	c := d.git
	c.Dir = d.top
	return c
}

var exclusion = lazy.Regexp(`^:(/?[!^]|\([^)]*exclude)`)

// pathspecs start from the whole repository unless a path is asked for. Given only exclusions, git would keep to Dir.
func (d *differ) pathspecs() []string {
	if slices.ContainsFunc(d.Paths, func(p string) bool { return !exclusion().MatchString(p) }) {
		return d.Paths
	}
	return append([]string{":/"}, d.Paths...)
}

// checkPaths refuses a path that matches no file before the change or after it, which git diff would pass over.
func (d *differ) checkPaths() error {
	args := []string{"ls-files", "--error-unmatch", "--cached", "--with-tree=" + d.change.Base}
	if d.change.Of == record.OfWorkingTree {
		args = append(args, "--others")
	}
	unmatched := func(paths ...string) bool { return d.git.Run(slices.Concat(args, []string{"--"}, paths)...) != nil }
	paths := slices.DeleteFunc(slices.Clone(d.Paths), exclusion().MatchString)
	if len(paths) == 0 || !unmatched(paths...) {
		return nil
	}
	var names []string
	for _, path := range paths {
		if unmatched(path) {
			names = append(names, strconv.Quote(path))
		}
	}
	return hint.With(fmt.Errorf("no file matches %s, before the change or after it", strings.Join(names, " or ")),
		"check the spelling; a path starts from the current directory")
}

// named reports whether the user gave the very file at path, which starts at the top.
func (d *differ) named(path string) bool {
	return slices.ContainsFunc(d.Paths, func(p string) bool {
		if filepath.IsAbs(p) {
			dir, _ := filepath.EvalSymlinks(filepath.Dir(p)) // the change may have removed it
			return slices.Contains([]string{p, filepath.Join(dir, filepath.Base(p))}, filepath.Join(d.top, path))
		}
		return p == ":/"+path || filepath.Join(d.Dir, p) == filepath.Join(d.top, path)
	})
}

func (d *differ) messages() error {
	c := &d.change
	if c.Head == "" || c.Head == c.Base {
		return nil
	}
	args := []string{"log", "-z", "--no-show-signature", "--no-follow", "--encoding=UTF-8", "--format=%h %w(0,0,2)%B", "--reverse",
		"--max-count=100", c.Head, "^" + c.Base, "--"}
	if len(d.Paths) > 0 { // any pathspec drops merges and empty commits
		args = append(args, d.pathspecs()...)
	}
	messages, err := d.git.List(args...)
	const most = 32 << 10
	var kept []string
	size := 0
	for _, message := range slices.Backward(messages) {
		message = strings.TrimSpace(message[:min(len(message), most/4)])
		if size += len(message); size > most || len(kept) == 99 {
			kept = append(kept, "(earlier commits are not shown)")
			break
		}
		kept = append(kept, message)
	}
	slices.Reverse(kept)
	c.Messages = strings.ToValidUTF8(strings.Join(kept, "\n"), "\ufffd")
	return err
}

// IsRevision reports whether word names a commit in the repository at dir.
func IsRevision(dir, word string) bool {
	return git.Inherit(dir).Run("rev-parse", "--verify", "--quiet", "--end-of-options", word+"^{commit}") == nil
}
