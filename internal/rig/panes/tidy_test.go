package panes

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"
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
