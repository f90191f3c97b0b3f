package hook

import (
	"fmt"
	"strings"

	"council/internal/git"
)

// An Update is what a push changes in one ref.
type Update struct {
	Ref    string // on the remote
	Branch string // the local one, or else the remote one
	Range  string // as a review takes it; by ids, since a branch may move while another is reviewed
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
		head, ref, old := words[n-3], words[n-2], words[n-1]
		if strings.Trim(head, "0") == "" || strings.HasPrefix(ref, "refs/tags/") || strings.HasPrefix(ref, "refs/notes/") {
			continue
		}
		base, err := pushBase(g, remote, ref, old, head)
		if err != nil {
			return nil, err
		}
		if sameTree(g, old, head) || sameTree(g, base, head) {
			continue
		}
		local := words[0]
		if local == "HEAD" || local == "@" {
			local, _ = g.Text("symbolic-ref", "--quiet", "HEAD") // it is empty when detached
		}
		branch, isLocal := strings.CutPrefix(local, "refs/heads/")
		if !isLocal {
			branch = strings.TrimPrefix(ref, "refs/heads/")
		}
		updates = append(updates, Update{Ref: ref, Branch: branch, Range: base + ".." + head})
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
func pushBase(g git.Runner, remote, ref, old, head string) (string, error) {
	if base, err := g.Text("merge-base", old, head); err == nil { // it fails if old is absent, not fetched or unrelated
		return pastDefault(g, remote, ref, base, head), nil
	}
	args := []string{"rev-list", "--boundary", head, "--not"}
	for _, name := range remoteNames(g, remote) {
		args = append(args, "--remotes="+name)
	}
	listed, err := g.Text(append(args, "--")...)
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

// pastDefault moves base to where head leaves the remote's default branch, if a merge or a rebase has brought in more of that.
// Other branches do not count: one may have been pushed without a review.
func pastDefault(g git.Runner, remote, ref, base, head string) string {
	for _, name := range remoteNames(g, remote) {
		prefix := "refs/remotes/" + name + "/"
		for _, branch := range []string{"HEAD", "main", "master", "trunk"} {
			full, err := g.Text("rev-parse", "--verify", "--quiet", "--symbolic-full-name", prefix+branch)
			if err != nil {
				continue
			}
			fork, err := g.Text("merge-base", full, head)
			if err != nil || ref == "refs/heads/"+strings.TrimPrefix(full, prefix) || g.Run("merge-base", "--is-ancestor", fork, base) == nil {
				return base
			}
			return fork
		}
	}
	return base
}

// remoteNames returns the configured remotes that have remote as their name or address.
func remoteNames(g git.Runner, remote string) (matching []string) {
	names, _ := g.Text("remote") // without any, all of the history is reviewed
	for name := range strings.FieldsSeq(names) {
		if url, _ := g.Text("remote", "get-url", "--", name); name == remote || url == remote {
			matching = append(matching, name)
		}
	}
	return matching
}

// Committed returns the range of the commit that was just made. It is empty if the commit changes no file, or a rebase replays it.
func Committed(dir string) (string, error) {
	g := git.Inherit(dir)
	rebase, err := g.Text("rev-parse", "--path-format=absolute", "--git-path", "rebase-merge")
	action, _ := g.Text("reflog", "-1", "--format=%gs") // without a reflog, all commits during a rebase count as replayed
	if err != nil || exists(rebase) && !strings.HasPrefix(action, "commit") {
		return "", err
	}
	head := resolve(g, "HEAD")
	if sameTree(g, head+"^", head) {
		return "", nil
	}
	return head + "^!", nil
}
