package hook

import (
	"fmt"
	"slices"
	"strings"

	"council/internal/git"
)

// An Update is what a push changes in one ref.
type Update struct {
	Ref   string // on the remote
	Range string // as a review takes it
}

// Pushed reads the lines that git gives a pre-push hook, and returns the updates that change files.
// remote is the name or the address that is pushed to.
func Pushed(dir, remote, lines string) (updates []Update, err error) {
	g := git.Inherit(dir)
	for line := range strings.Lines(lines) {
		words := strings.Fields(line)
		n := len(words)
		if n < 4 { // the first of the four is as the user typed it, and may have spaces
			return nil, fmt.Errorf("%q is not a line that git gives a pre-push hook", line)
		}
		local, head, ref, old := words[0], words[n-3], words[n-2], words[n-1]
		if strings.Trim(head, "0") == "" || strings.HasPrefix(ref, "refs/tags/") || strings.HasPrefix(ref, "refs/notes/") {
			continue
		}
		base, err := pushBase(g, remote, old, head)
		if err != nil {
			return nil, err
		}
		if sameTree(g, old, head) || sameTree(g, base, head) {
			continue
		}
		if strings.HasPrefix(local, "refs/heads/") && resolve(g, local) == head {
			head = local // so that the review is listed under its branch
		}
		updates = append(updates, Update{ref, base + ".." + head})
	}
	return updates, nil
}

// resolve returns the id that rev names, or "".
func resolve(g git.Runner, rev string) string {
	id, _ := g.Text("rev-parse", "--verify", "--quiet", "--end-of-options", rev)
	return id
}

func sameTree(g git.Runner, a, b string) bool {
	tree := resolve(g, a+"^{tree}")
	return tree != "" && tree == resolve(g, b+"^{tree}")
}

func emptyTree(g git.Runner) (string, error) { return g.Text("hash-object", "-t", "tree", "--stdin") }

// pushBase is where head leaves the ref's old history, or else all that the remote is known to have.
func pushBase(g git.Runner, remote, old, head string) (string, error) {
	if base, err := g.Text("merge-base", old, head); err == nil { // it fails if old is absent, not fetched or unrelated
		return base, nil
	}
	listed, err := g.Text(slices.Concat([]string{"rev-list", "--boundary", head, "--not"}, tracking(g, remote), []string{"--"})...)
	if err != nil || listed == "" {
		return head, err
	}
	var known []string
	for id := range strings.FieldsSeq(listed) {
		if id, isBoundary := strings.CutPrefix(id, "-"); isBoundary {
			known = append(known, id)
		}
	}
	if known == nil {
		return emptyTree(g)
	}
	return g.Text(append([]string{"merge-base", head}, known...)...)
}

// tracking returns the options of rev-list that name the remote's branches.
func tracking(g git.Runner, remote string) (options []string) {
	names, _ := g.Text("remote") // without any, all of the history is reviewed
	for name := range strings.FieldsSeq(names) {
		if url, _ := g.Text("remote", "get-url", "--", name); name == remote || url == remote {
			options = append(options, "--remotes="+name)
		}
	}
	return options
}

// Committed returns the range of the commit that was just made. It is empty if the commit changes no file, or a rebase replays it.
func Committed(dir string) (string, error) {
	g := git.Inherit(dir)
	rebase, err := g.Text("rev-parse", "--path-format=absolute", "--git-path", "rebase-merge")
	if err != nil || exists(rebase) {
		return "", err
	}
	head := resolve(g, "HEAD")
	if sameTree(g, head+"^", head) {
		return "", nil
	}
	return head + "^!", nil
}
