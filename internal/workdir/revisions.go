package workdir

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"council/internal/hint"
	"council/internal/record"
)

const rangeHint = "give a range such as main...HEAD, or HEAD for uncommitted work; paths come after --, as in 'HEAD -- src'"

// peel returns the commit that rev names, or else its tree, or "".
func (c checkout) peel(rev string) string {
	for _, kind := range []string{"^{commit}", "^{tree}"} {
		if id, err := c.ask("rev-parse", "--verify", "--quiet", rev+kind); err == nil {
			return id
		}
	}
	return ""
}

// resolve finds the change's two ends.
func (d *differ) resolve() error {
	emptyTree, err := d.git.ask("hash-object", "-t", "tree", "--stdin")
	if err != nil {
		return err
	}
	c := &d.change
	c.Head, c.Of = d.git.peel("HEAD"), record.OfWorkingTree
	if d.Staged {
		c.Of = record.OfIndex
	}
	switch {
	case d.Range == "HEAD", d.Range == "" && (d.Staged || c.Head == ""):
		c.Base = cmp.Or(c.Head, emptyTree)
		return nil
	case d.Range == "":
		c.Base, err = d.git.forkPoint()
		return err
	}
	return hint.With(d.resolveRange(emptyTree), rangeHint)
}

func (d *differ) resolveRange(emptyTree string) error {
	if strings.HasPrefix(d.Range, "-") {
		return fmt.Errorf("%q is not a git range", d.Range)
	}
	out, err := d.git.ask("rev-parse", "--revs-only", d.Range, "--")
	if err != nil {
		return fmt.Errorf("this repository has no commit or range %q", d.Range)
	}
	var heads, bases []string
	for rev := range strings.FieldsSeq(out) {
		id, isBase := strings.CutPrefix(rev, "^")
		switch id = d.git.peel(id); {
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
	case d.Staged:
		return fmt.Errorf("--staged compares the index with one commit, not with the range %s", d.Range)
	default: // a first commit has no parent
		c.Base, c.Head, c.Of = append(bases, emptyTree)[0], heads[0], record.OfCommit
	}
	return nil
}

const shallowHint = "in a shallow clone, run git fetch --unshallow; or give a range with two dots"

// forkPoint is the merge base of HEAD and the default branch.
func (c checkout) forkPoint() (string, error) {
	configured, _ := c.ask("config", "init.defaultBranch") // it fails when unset
	refs := []string{"refs/remotes/origin/HEAD"}
	for _, name := range []string{"main", "master", cmp.Or(configured, "trunk"), "trunk"} {
		refs = append(refs, "refs/remotes/origin/"+name, "refs/heads/"+name)
	}
	for _, ref := range refs {
		if c.peel(ref) == "" {
			continue
		}
		base, err := c.ask("merge-base", ref, "HEAD")
		if err != nil {
			return "", hint.With(fmt.Errorf("HEAD has no commit in common with %s", ref), shallowHint)
		}
		return base, nil
	}
	return "", hint.With(errors.New("this repository has no default branch: no origin/HEAD, main, master or trunk"), rangeHint)
}
