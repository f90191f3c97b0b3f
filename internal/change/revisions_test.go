package change

import (
	"strings"
	"testing"

	"council/internal/git"
	"council/internal/rig"
)

func TestWhatAReviewIsOf(t *testing.T) {
	const (
		tools   = "c() { echo $1 >$1; git add $1; git commit -qm $1; }\n"
		own     = "git init -q -b main; c a; "
		remote  = "git init -q -b ${B:-main} ../r; (cd ../r; c a; git checkout -qb feature; c f; git checkout -q -; c b); "
		clone   = remote + "git clone -q ../r .; "
		shallow = remote + `git clone -q --depth 1 "file://$PWD/../r" . `
	)
	for _, c := range []struct{ name, script, revisions, want string }{
		{"no commit", "git init -q", "", "new"},
		{"on main", own, "", "new"},
		{"on main, ahead of origin", clone + "c mine", "", "mine new"},
		{"detached", own + "git checkout -q --detach; c mine", "", "mine new"},
		{"master", "git init -q -b master; c a; git checkout -qb x; c mine", "", "mine new"},
		{"origin/HEAD", "B=stable; " + clone + "git checkout -q feature", "", "f new"},
		{"origin is behind", clone + "c theirs; git checkout -qb x; c mine", "", "mine new"},
		{"a remote of another name", "B=stable; " + clone + "git remote rename origin hub; git checkout -q feature", "", "f new"},
		{"one branch of any name", "git init -q -b work; c a", "", "new"},
		{"two of them", "git init -q -b work; c a; git checkout -qb x", "", "error: no default branch"},
		{"a base that has moved on", clone + "git checkout -q feature", "main", "f new"},
		{"shallow", shallow + "; git checkout -qb x; c mine", "", "mine new"},
		{"shallow, of one branch", shallow + "-b feature", "", "error: shallow clone does not have the default branch"},
		{"shallow, of all", shallow + "-b feature --no-single-branch", "", "error: in this shallow clone"},
		{"shallow, the last commit", shallow, "HEAD^!", "error: lacks the commit before HEAD"},
	} {
		t.Run(c.name, func(t *testing.T) {
			change, err := Read(Request{Dir: rig.Project(t, tools+c.script+"\necho new >new"), Range: c.revisions, Forked: true})
			if cause, fails := strings.CutPrefix(c.want, "error: "); fails || err != nil {
				if !fails || err == nil || !strings.Contains(err.Error(), cause) {
					t.Fatalf("got %v, want %s", err, c.want)
				}
				return
			}
			var got []string
			for _, f := range change.Files {
				got = append(got, f.Path)
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("got %q, want %s", got, c.want)
			}
		})
	}
}

func TestARangeIsOfTheCurrentBranchOnlyIfItNamesHEAD(t *testing.T) {
	g := git.At(rig.Project(t, "repo ."))
	for revisions, want := range map[string]string{"HEAD~2..abc": "work", "abc..@~": "work", "origin/HEAD...abc": "", "HEADER..abc": ""} {
		if got := branchAt(g, revisions, "abc", "work"); got != want {
			t.Errorf("%s is of %q", revisions, got)
		}
	}
}
