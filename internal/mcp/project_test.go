package mcp_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"council/internal/demo"
)

func TestTheHomeDirectoryIsNoProject(t *testing.T) {
	u := newUser(t, "context = 'repo'\n")
	must(t, demo.Change(u.home)) // a repository of dotfiles
	u.write(u.home+"/notes/private.txt", "private")
	link := filepath.Join(t.TempDir(), "link")
	must(t, os.Symlink(u.home, link))
	for _, u.dir = range []string{u.home, link, filepath.Dir(u.home), "/", u.home + "/notes"} {
		h := u.host()
		h.refuses("review", args{"range": "HEAD"}, "--dir")
		h.refuses("start", args{"task": task, "context": "repo"}, "--dir")
		if u.dir != u.home+"/notes" {
			h.refuses("start", args{"task": task, "artifacts": []string{u.home + "/notes/private.txt"}}, "--dir")
		}
	}
	u.dir = u.home
	if got := u.host().call("start", args{"task": task}); !strings.Contains(got.Get("notices").Str, "neutral") {
		t.Errorf("a question without files started as %s", got)
	}
}

func TestAServerStartedAtHomeServesTheHostsRoot(t *testing.T) {
	u := newUser(t, "")
	project := u.dir
	u.dir = u.home
	h := u.host(args{"uri": "file://" + u.home}, args{"uri": "file://" + project})
	if got := h.settle("finished", "review", args{"range": "HEAD"}); got.Get("findings.0.path").Str != "cache.conf" {
		t.Errorf("the review gave %s", got)
	}
}

func TestAnAnswerSnapshotsOnlyAProject(t *testing.T) {
	u := newUser(t, "")
	must(t, demo.Change(u.home))
	needy := args{"task": task, "context": "neutral", "agents": []string{"a", "needy"}}
	h := u.host()
	h.settle("paused", "start", needy)
	h.call("answer", args{"run": "last", "choice": "project"})

	u.write(u.home+"/notes/private.txt", "private")
	link := filepath.Join(t.TempDir(), "link")
	must(t, os.Symlink(u.home+"/notes", link))
	for _, u.dir = range []string{u.home, u.home + "/notes", link} {
		u.env = append(u.env, "PWD="+u.dir)
		h := u.host()
		h.settle("paused", "start", needy)
		h.refuses("answer", args{"run": "last", "choice": "project"}, "is not a project")
		h.refuses("answer", args{"run": "last", "choice": " Project"}, "does not answer")
	}
}
