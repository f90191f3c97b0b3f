package change

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"council/internal/git"
	"council/internal/hint"
	"council/internal/lazy"
	"council/internal/record"
)

const rangeHint = "give a range such as main...HEAD, or HEAD for uncommitted work; paths come after --, as in 'HEAD -- src'"

// peel returns the commit that rev names, or else its tree, or "".
func peel(c git.Runner, rev string) string {
	for _, kind := range []string{"^{commit}", "^{tree}"} {
		if id, err := c.Text("rev-parse", "--verify", "--quiet", rev+kind); err == nil {
			return id
		}
	}
	return ""
}

// resolve finds the change's two ends.
func (d *differ) resolve() error {
	if err := d.git.Run("rev-parse", "--git-dir"); err != nil {
		return hint.With(err, "if it belongs to another user and you trust it: git config --global --add safe.directory "+d.top)
	}
	if d.PR != "" {
		return d.resolvePull()
	}
	emptyTree, err := d.git.Text("hash-object", "-t", "tree", "--stdin")
	if err != nil {
		return err
	}
	c := &d.change
	c.Head, c.Of = peel(d.git, "HEAD"), record.OfWorkingTree
	c.Branch, _ = d.git.Text("branch", "--show-current") // empty when detached
	if d.Staged {
		c.Of = record.OfIndex
	}
	switch {
	case d.Range == "HEAD", d.Range == "" && (d.Staged || c.Head == ""):
		c.Base = cmp.Or(c.Head, emptyTree)
		return nil
	case d.Range == "":
		c.Base, err = forkPoint(d.git, c.Branch)
		return err
	}
	return hint.With(d.resolveRange(emptyTree), rangeHint)
}

func (d *differ) resolveRange(emptyTree string) error {
	if strings.HasPrefix(d.Range, "-") {
		return fmt.Errorf("%q is not a git range", d.Range)
	}
	out, err := d.git.Text("rev-parse", "--revs-only", d.Range, "--")
	if err != nil {
		return fmt.Errorf("this repository has no commit or range %q", d.Range)
	}
	var heads, bases []string
	for rev := range strings.FieldsSeq(out) {
		id, isBase := strings.CutPrefix(rev, "^")
		switch id = peel(d.git, id); {
		case id == "":
			return fmt.Errorf("%q names no commit of this repository", d.Range)
		case isBase:
			bases = append(bases, id)
		default:
			heads = append(heads, id)
		}
	}
	c := &d.change
	switch {
	case len(heads) == 0:
		return fmt.Errorf("%q is not a git range", d.Range)
	case len(bases) == 0 && strings.Contains(d.Range, "..."):
		return hint.With(fmt.Errorf("the two ends of %s have no commit in common", d.Range), shallowHint)
	case len(bases) == 0 && !strings.HasSuffix(d.Range, "^!"):
		c.Base = heads[0]
		if fork, err := d.git.Text("merge-base", c.Base, "HEAD"); d.Forked && err == nil { // or its later commits would look reverted
			c.Base = fork
		}
	case d.Staged:
		return fmt.Errorf("--staged compares the index with one commit, not with the range %s", d.Range)
	case len(bases) == 0 && hasParent(d.git, heads[0]):
		return hint.With(fmt.Errorf("this shallow clone lacks the commit before %s", strings.TrimSuffix(d.Range, "^!")),
			"run git fetch --deepen=1")
	default: // a first commit has no parent
		c.Base, c.Head, c.Of = append(bases, emptyTree)[0], heads[0], record.OfCommit
		c.Branch = cmp.Or(d.Branch, branchAt(d.git, d.Range, c.Head, c.Branch))
	}
	return nil
}

var fromHead = lazy.Regexp(`(^|\.\.)(HEAD\b|@)`)

// branchAt names the branch that a range ends at: one that it names, or else the current one if it starts from HEAD.
func branchAt(c git.Runner, revisions, head, current string) string {
	names, _ := c.Text("rev-parse", "--symbolic-full-name", revisions) // a commit's id has no name
	for name := range strings.FieldsSeq(names) {
		if !strings.HasPrefix(name, "^") && name != "HEAD" && peel(c, name) == head {
			return strings.TrimPrefix(strings.TrimPrefix(name, "refs/heads/"), "refs/remotes/")
		}
	}
	if fromHead().MatchString(revisions) {
		return current
	}
	return ""
}

// HasCommit reports whether the repository at dir has a commit or tree.
func HasCommit(dir, id string) bool { return peel(git.Inherit(dir), id) != "" }

// Continues reports whether a change carries on an earlier one: it has that one's commits, and changes a file that it did.
func Continues(dir string, was, now *record.Change) bool {
	again := func(f record.ChangedFile) bool {
		return slices.ContainsFunc(now.Files, func(g record.ChangedFile) bool { return f.Path == g.Path || f.Path == g.From })
	}
	return slices.ContainsFunc(was.Files, again) &&
		git.At(dir).Run("merge-base", "--is-ancestor", "--end-of-options", was.Head, cmp.Or(now.Head, "HEAD")) == nil
}

// OtherBranch returns a branch that holds commit, unless HEAD holds it too.
func OtherBranch(dir, commit string) string {
	c := git.Inherit(dir)
	if err := c.Run("merge-base", "--is-ancestor", "--end-of-options", commit, "HEAD"); err == nil {
		return ""
	}
	// After a rebase, no branch has it.
	branch, _ := c.Text("for-each-ref", "--count=1", "--format=%(refname:short)", "--contains="+commit, "refs/heads", "refs/remotes")
	return branch
}

const shallowHint = "in a shallow clone, run git fetch --unshallow; or give a range with two dots"

// hasParent reads the commit itself, which names its parents even where a shallow clone hides them.
func hasParent(c git.Runner, commit string) bool {
	text, _ := c.Text("cat-file", "commit", commit) // a tree has none
	header, _, _ := strings.Cut(text, "\n\n")
	return strings.Contains(header, "\nparent ")
}

func shallow(c git.Runner) bool {
	is, _ := c.Text("rev-parse", "--is-shallow-repository") // the caller has an error to tell already
	return is == "true"
}

func unrelated(c git.Runner, head, base string) error {
	if shallow(c) {
		return hint.With(fmt.Errorf("in this shallow clone, %s has no commit in common with %s", head, base), "run git fetch --unshallow")
	}
	return hint.With(fmt.Errorf("%s has no commit in common with %s", head, base), rangeHint)
}

// defaultBranch returns the existing refs of the default branch: each remote's, then the local one.
func defaultBranch(c git.Runner) (refs []string) {
	listed, _ := c.Text("remote")                           // with none, the local branches are left
	configured, _ := c.Text("config", "init.defaultBranch") // it fails when unset
	remotes := strings.Fields(listed)
	if slices.Contains(remotes, "origin") || len(remotes) == 0 { // any other is a colleague's, or a place to deploy to
		remotes = []string{"origin", "upstream"}
	}
	var names []string
	for _, remote := range remotes {
		if ref, err := c.Text("symbolic-ref", "--quiet", "refs/remotes/"+remote+"/HEAD"); err == nil {
			names = append(names, strings.TrimPrefix(ref, "refs/remotes/"+remote+"/"))
		}
	}
	for _, name := range append(names, "main", "master", cmp.Or(configured, "trunk"), "trunk") {
		for _, remote := range remotes {
			refs = append(refs, "refs/remotes/"+remote+"/"+name)
		}
		refs = append(refs, "refs/heads/"+name)
		existing, _ := c.Text(append([]string{"for-each-ref", "--format=%(refname)"}, refs...)...) // an odd name matches none
		if refs = slices.DeleteFunc(refs, func(ref string) bool { return !slices.Contains(strings.Fields(existing), ref) }); len(refs) > 0 {
			break
		}
	}
	return refs
}

// forkPoint is the newest merge base of HEAD and the default branch, any copy of which may be behind.
// On that branch itself, it is the last commit that was pushed.
func forkPoint(c git.Runner, branch string) (string, error) {
	refs := defaultBranch(c)
	if len(refs) > 1 {
		refs = slices.DeleteFunc(refs, func(ref string) bool { return ref == "refs/heads/"+branch })
	}
	if len(refs) == 0 {
		switch all, _ := c.Text("for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes"); {
		case shallow(c):
			return "", hint.With(errors.New("this shallow clone does not have the default branch"),
				"run git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'; or give HEAD for uncommitted work")
		case all == "" || strings.Contains(all, "\n") || !strings.HasPrefix(all, "refs/heads/"):
			return "", hint.With(errors.New("this repository has no default branch: no origin/HEAD, main, master or trunk"), rangeHint)
		default: // the only branch, whatever its name
			refs = []string{all}
		}
	}
	base, err := c.Text(append([]string{"merge-base", "HEAD"}, refs...)...)
	if err != nil {
		return "", unrelated(c, "HEAD", refs[0])
	}
	return base, nil
}
