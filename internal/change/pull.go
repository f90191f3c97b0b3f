package change

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"council/internal/hint"
	"council/internal/lazy"
	"council/internal/record"
)

// A pull is a pull request, in the names of gh's JSON fields.
type pull struct {
	Title, Body, URL, BaseRefName, HeadRefOid string
	MergeCommit                               struct{ Oid string }
}

// pullFields are all in gh 2.23, which has no baseRefOid.
const pullFields = "title,body,url,baseRefName,headRefOid,mergeCommit"

var (
	pullName = lazy.Regexp(`^(?:#?([1-9]\d*)|(https://[^\s/]+/[^\s/]+/[^\s/]+/pull/\d+)(?:[/?#]\S*)?)$`)
	pullURL  = lazy.Regexp(`^(\w+://.+)/pull/\d+$`)
)

// viewPull asks gh about a pull request of the repository at dir.
func viewPull(dir, name string) (p pull, err error) {
	m := pullName().FindStringSubmatch(name)
	if m == nil {
		return p, fmt.Errorf("--pr takes a pull request's number or address, not %q", name)
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(context.Background(), "gh", "pr", "view", m[1]+m[2], "--json", pullFields)
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = append(cmd.Environ(), "CLICOLOR_FORCE=0", "GH_FORCE_TTY=") // either would colour the JSON
	out, err := cmd.Output()
	const needsLogin = 4 // see gh help exit-codes
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return p, hint.With(errors.New("--pr needs gh, which is not on the PATH"),
			"install the GitHub CLI, or fetch the branch and give a range such as main...BRANCH")
	case cmd.ProcessState.ExitCode() == needsLogin:
		return p, hint.With(errors.New("gh is not logged in"), "run gh auth login, or set GH_TOKEN")
	case err != nil:
		return p, fmt.Errorf("gh cannot show pull request %s: %s", name,
			cmp.Or(strings.Join(strings.Fields(stderr.String()), " "), err.Error()))
	}
	if err := json.Unmarshal(out, &p); err != nil || !pullURL().MatchString(p.URL) || p.HeadRefOid == "" {
		return p, fmt.Errorf("gh gave no address and head for pull request %s: %.200q", name, out)
	}
	return p, nil
}

// resolvePull fetches both ends from the repository that the pull request is made to, which has a fork's commits too.
// It stores objects, and moves no ref.
func (d *differ) resolvePull() error {
	if d.Range != "" || d.Staged {
		return errors.New("--pr names the whole change, so it goes with neither a range nor --staged")
	}
	p, err := viewPull(d.Dir, d.PR)
	if err != nil {
		return err
	}
	repository := pullURL().FindStringSubmatch(p.URL)[1]
	remote := d.git.Env("GIT_TERMINAL_PROMPT=0").Config("credential.helper=", "credential.helper=!gh auth git-credential")
	tip, target := p.MergeCommit.Oid, p.MergeCommit.Oid+"^" // once merged, the base branch has the head
	switch tip {
	case p.HeadRefOid:
		return hint.With(fmt.Errorf("pull request %s was merged by fast-forward, so git cannot tell where it starts", d.PR),
			"give its commits as a range, such as FIRST^.."+p.HeadRefOid)
	case "":
		listed, err := remote.Text("ls-remote", "--", repository, "refs/heads/"+p.BaseRefName)
		if err != nil {
			return fmt.Errorf("cannot reach %s: %w", repository, err)
		}
		for line := range strings.SplitSeq(listed, "\n") { // git also lists a ref that only ends in that name
			if id, exact := strings.CutSuffix(line, "\trefs/heads/"+p.BaseRefName); exact {
				tip = id
			}
		}
		if tip == "" {
			return fmt.Errorf("pull request %s is made to the branch %s, which is gone", d.PR, p.BaseRefName)
		}
		target = tip
	}
	if err := remote.Run("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc", "--",
		repository, p.HeadRefOid, tip); err != nil {
		return fmt.Errorf("cannot fetch pull request %s: %w", d.PR, err)
	}
	c := &d.change
	c.Head, c.Of, c.Description = p.HeadRefOid, record.OfCommit, strings.TrimSpace(p.Title+"\n\n"+p.Body)
	c.Subject = p.Title
	if c.Base, err = d.git.Text("merge-base", "--", target, c.Head); err != nil {
		return unrelated(d.git, "pull request "+d.PR, p.BaseRefName)
	}
	return nil
}
