package panes

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"council/herdr"
)

func TestOpenWorkspacesAreListedAndClosedTogether(t *testing.T) {
	u := newUser(t, plain(2)...)
	listed := func(field, want string) {
		t.Helper()
		if got := gjson.Get(u.start("list", "--json").exits(0), "#."+field).Raw; got != want {
			t.Errorf("%s is %s, want %s", field, got, want)
		}
	}
	mine, _, err := u.Client.CreateWorkspace(t.Context(), "council-cache-2", u.home)
	ok(t, err)
	for _, idle := range []string{"1 finished run left 2 idle agents", "2 finished runs left 4 idle agents", "3 finished runs left 6 idle agents"} {
		c := u.start(u.run("--yes", "--pattern", "opinion")...)
		if c.exits(0); !strings.Contains(c.stderr.String(), idle) {
			t.Errorf("the run does not say %q:\n%s", idle, &c.stderr)
		}
	}
	listed("workspace_label", `["council-cache-4","council-cache-3","council-cache"]`)
	listed("agents", `[2,2,2]`)

	u.start("rm", "last").exits(0)
	listed("workspace", `["open","open"]`)
	if out := u.start("close", "--all").exits(0); strings.Count(out, "Closed the workspace") != 2 || !strings.Contains(out, "council-cache-3.") {
		t.Errorf("close printed %q", out)
	}
	listed("workspace", `["closed","closed"]`)
	if left := workspaces(t, u.Server); len(left) != 1 || left[0].ID != mine.ID {
		t.Errorf("%+v is left", left)
	}
}

func TestAFollowupClosesTheEarlierRunsPanes(t *testing.T) {
	u := newUser(t, plain(2)...)
	u.start(u.run("--yes", "--pattern", "opinion")...).exits(0)
	first, _ := u.workspace()
	tab := herdr.Tab{Workspace: first, Panes: []herdr.Launch{{Dir: u.home, Command: []string{"/bin/cat"}}}}
	mine, err := u.Client.OpenTab(t.Context(), tab)
	ok(t, err)

	u.start("followup", "last", "--dry-run", "And for sessions?").exits(0)
	u.start("followup", "last", "--agents", "nobody,else", "And for sessions?").exits(2)
	if left := panes(t, u.Server, first); len(left) != 3 {
		t.Errorf("no run started, and %+v is left", left)
	}
	for range 2 {
		u.start("followup", "last", "--yes", "And for sessions?").exits(0)
	}
	if left := panes(t, u.Server, first); len(left) != 1 || left[0].ID != mine[0] {
		t.Errorf("%+v is left of the first run", left)
	}
	if left := workspaces(t, u.Server); len(left) != 2 {
		t.Errorf("want the user's pane and the last run, but %+v is left", left)
	}
}
