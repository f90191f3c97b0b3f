package herdr_test

// These tests pass against both the double and real Herdr, which keeps the double true.

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"council/herdr"
	"council/internal/rig/herdrtest"
)

type room struct {
	*herdrtest.Server
	herdr.Workspace
	t   *testing.T
	dir string
}

func newRoom(t *testing.T) room {
	t.Helper()
	t.Parallel()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	ok(t, err)
	r := room{Server: herdrtest.Start(t, []string{"FROM_SERVER=server"}), t: t, dir: dir}
	r.Workspace, _, err = r.Client.CreateWorkspace(t.Context(), "council-cache", dir)
	ok(t, err)
	return r
}

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refused(t *testing.T, err error, code string) {
	t.Helper()
	if !herdr.HasCode(err, code) {
		t.Errorf("got %v, want %s", err, code)
	}
}

// run opens a pane with a script under a name, which decides whether Herdr takes it for an agent.
func (r room) run(name, script string) string {
	r.t.Helper()
	path := filepath.Join(r.dir, name)
	ok(r.t, os.WriteFile(path, []byte(script), 0o600))
	launch := herdr.Launch{Label: name, Dir: r.dir, Command: []string{"/bin/sh", path, "two words", ""}, Env: map[string]string{"GIVEN": "given", "HERDR_ENV": ""}}
	ids, err := r.Client.OpenTab(r.t.Context(), herdr.Tab{Workspace: r.ID, Label: name, Panes: []herdr.Launch{launch}})
	ok(r.t, err)
	return ids[0]
}

func (r room) pane(id string) herdr.Pane {
	r.t.Helper()
	p, err := r.Client.Pane(r.t.Context(), id)
	ok(r.t, err)
	return p
}

func (r room) becomes(id string, statuses ...string) {
	r.t.Helper()
	herdrtest.Eventually(r.t, fmt.Sprint("the agent is one of ", statuses), func() bool { return slices.Contains(statuses, r.pane(id).Status) })
}

func areas(node gjson.Result, area float64) []float64 {
	if node.Get("type").Str == "pane" {
		return []float64{area}
	}
	ratio := node.Get("ratio").Num
	return append(areas(node.Get("first"), area*ratio), areas(node.Get("second"), area*(1-ratio))...)
}

func TestATabIsABalancedGridOutOfFocus(t *testing.T) {
	r := newRoom(t)
	replace := r.TabID
	for n := 1; n <= 5; n++ {
		tab := herdr.Tab{Workspace: r.ID, Replace: replace, Label: fmt.Sprint("tab of ", n)}
		for i := range n {
			tab.Panes = append(tab.Panes, herdr.Launch{Label: fmt.Sprint("seat ", i), Dir: r.dir, Command: []string{"/bin/cat"}})
		}
		ids, err := r.Client.OpenTab(t.Context(), tab)
		ok(t, err)
		for i, area := range areas(r.Call("layout.export", map[string]any{"pane_id": ids[0]}).Get("layout.root"), 1) {
			if p := r.pane(ids[i]); math.Abs(area*float64(n)-1) > 0.01 || p.Label != tab.Panes[i].Label || p.Dir != r.dir || p.Workspace != r.ID {
				t.Errorf("pane %d of %d has the area %.2f and is %+v", i, n, area, p)
			}
		}
		replace = ""
	}
	if tabs := r.Call("tab.list", map[string]any{"workspace_id": r.ID}).Get("tabs.#.label").Raw; tabs != `["tab of 1","tab of 2","tab of 3","tab of 4","tab of 5"]` {
		t.Errorf("the tabs are %s", tabs)
	}
	all, err := r.Client.Workspaces(t.Context())
	if err != nil || len(all) != 2 || !all[0].Focused || all[1].Focused || all[1].Label != "council-cache" {
		t.Errorf("the workspaces are %+v, %v", all, err)
	}
}

func TestAClientFitsPanesToItsWindow(t *testing.T) {
	r := newRoom(t)
	if _, area, err := r.Client.Room(t.Context(), r.UserPane); err != nil || area != (herdr.Size{Columns: 94, Rows: 39}) {
		t.Errorf("with no client the area is %v, %v", area, err)
	}
	r.Attach(206, 51)
	measure := herdr.Launch{Dir: r.dir, Command: []string{"/bin/sh", "-c", `while sleep 0.2; do echo "[$(stty size)]"; done`}}
	ids, err := r.Client.OpenTab(t.Context(), herdr.Tab{Workspace: r.ID, Across: 3, Panes: slices.Repeat([]herdr.Launch{measure}, 5)})
	ok(t, err)
	for i, columns := range []int{60, 60, 60, 90, 90} {
		if size, area, err := r.Client.Room(t.Context(), ids[i]); err != nil || size != (herdr.Size{Columns: columns, Rows: 25}) || area != (herdr.Size{Columns: 180, Rows: 50}) {
			t.Errorf("pane %d has %v of %v, %v", i, size, area, err)
		}
		r.WaitFor(ids[i], fmt.Sprintf("[23 %d]", columns-3))
	}

	r.Attach(80, 24)
	r.WaitFor(ids[0], "[10 15]")
	before := r.pane(ids[0])
	ok(t, r.Client.MoveToNewTab(t.Context(), ids[0], "alone"))
	r.WaitFor(ids[0], "[23 53]")
	if after := r.pane(ids[0]); after != before {
		t.Errorf("%+v became %+v", before, after)
	}
	if all, err := r.Client.Workspaces(t.Context()); err != nil || !all[0].Focused {
		t.Errorf("the workspaces are %+v, %v", all, err)
	}
}

func TestAnAgentKeepsTheNameThatItWasGivenBeforeItWasSeen(t *testing.T) {
	r := newRoom(t)
	id := r.run("claude", "read line")
	ok(t, r.Client.NameAgent(t.Context(), id, "council", "Cache Goblin"))
	r.becomes(id, "idle", "done")
	if p := r.Call("pane.get", map[string]any{"pane_id": id}).Get("pane"); p.Get("display_agent").Str != "Cache Goblin" || p.Get("agent").Str != "claude" {
		t.Errorf("the pane is %s", p.Raw)
	}
}

func TestATabNeedsItsWorkspaceAndItsDirectory(t *testing.T) {
	r := newRoom(t)
	in := func(dir string) []herdr.Launch { return []herdr.Launch{{Dir: dir, Command: []string{"/bin/cat"}}} }
	for _, tab := range []herdr.Tab{{Panes: in(r.dir)}, {Workspace: r.ID}, {Workspace: r.ID, Panes: in(r.dir + "/missing")}} {
		if ids, err := r.Client.OpenTab(t.Context(), tab); err == nil {
			t.Errorf("%+v opened %v", tab, ids)
		}
	}
	_, err := r.Client.OpenTab(t.Context(), herdr.Tab{Workspace: r.ID, Replace: r.ID + ":t9", Panes: in(r.dir)})
	refused(t, err, "tab_not_found")
}

func TestAPaneRunsItsCommandAsGiven(t *testing.T) {
	r := newRoom(t)
	id := r.run("script", `echo "$1/$FROM_SERVER/$GIVEN/$HERDR_ENV/$HERDR_PANE_ID"; read line`)
	r.WaitFor(id, "two words/server/given/1/"+id)
	running, err := r.Client.Foreground(t.Context(), id)
	if err != nil || len(running) != 1 || !slices.Equal(running[0], []string{"/bin/sh", r.dir + "/script", "two words"}) {
		t.Errorf("in front: %q, %v", running, err)
	}
	ok(t, r.Client.RenamePane(t.Context(), id, "Cache Goblin · done"))
	if p := r.pane(id); p.Label != "Cache Goblin · done" || p.Agent != "" || p.Status != "unknown" {
		t.Errorf("the pane is %+v", p)
	}
	refused(t, r.Client.Prompt(t.Context(), id, "hello"), "agent_not_found")
	refused(t, r.Client.Press(t.Context(), id, "no-such-key"), "invalid_key")

	ok(t, r.Client.Press(t.Context(), id, "enter"))
	herdrtest.Eventually(t, "the pane closes with its command", func() bool {
		_, err := r.Client.Pane(t.Context(), id)
		return herdr.HasCode(err, "pane_not_found")
	})
}

func TestScrollbackHasWhatLeftTheScreen(t *testing.T) {
	r := newRoom(t)
	id := r.run("script", `seq -f 'line %g.' 1200; read line`)
	screen := r.WaitFor(id, "line 1200.")
	history, err := r.Client.Scrollback(t.Context(), id)
	ok(t, err)
	if strings.Contains(screen, "line 1100.") || !strings.Contains(history, "line 300.\nline 301.") || strings.Contains(history, "line 100.") {
		t.Errorf("the screen has %d lines and the scrollback %d", strings.Count(screen, "\n"), strings.Count(history, "\n"))
	}
}

func TestAPromptIsAnUnsanitisedPasteAndAnEnter(t *testing.T) {
	r := newRoom(t)
	id := r.run("claude", `stty raw -echo; printf '\033[?2004hlistening'; cat >input`)
	r.WaitFor(id, "listening")
	r.becomes(id, "idle", "done")
	text := "<é>\n\x1b[201~" + strings.Repeat("long ", 60_000)
	ok(t, r.Client.Type(t.Context(), id, "typed"))
	ok(t, r.Client.Press(t.Context(), id, "down", "y", "esc"))
	want := "typed\x1b[By\x1b"
	for _, submit := range []func(context.Context, string, string) error{r.Client.Prompt, r.Client.Paste} {
		ok(t, submit(t.Context(), id, text))
		want += "\x1b[200~" + text + "\x1b[201~\r"
		herdrtest.Eventually(t, "the agent has read it all", func() bool {
			got, _ := os.ReadFile(r.dir + "/input")
			return string(got) == want
		})
	}
}

func TestStatusIsReadOffTheScreen(t *testing.T) {
	r := newRoom(t)
	id := r.run("claude", `read line; printf '\033]0;⠋ thinking\007'; read line
printf '\033]0;✳ resting\007Enter to confirm · Esc to cancel\n'; read line
printf '\033[2J\033[3J\033[HA question that no rule knows\n'; read line`)
	r.becomes(id, "idle", "done") // Herdr forgets a title that was set before it saw the agent
	ok(t, r.Client.Press(t.Context(), id, "enter"))
	r.becomes(id, "working")
	ok(t, r.Client.Press(t.Context(), id, "enter"))
	r.becomes(id, "blocked")
	if screen := r.WaitFor(id, "Enter to confirm"); strings.Contains(screen, "resting") {
		t.Errorf("the title is on the screen: %q", screen)
	}
	refused(t, r.Client.Prompt(t.Context(), id, "hello"), "agent_blocked")
	ok(t, r.Client.Press(t.Context(), id, "enter"))
	r.becomes(id, "idle", "done")
	if agent := r.pane(id).Agent; agent != "claude" {
		t.Errorf("the agent is %q", agent)
	}
}

func TestTheLongestPromptThatFitsIsRead(t *testing.T) {
	r := newRoom(t)
	text := strings.Repeat("<", herdr.MaxRequest-400)
	if !herdr.PromptFits(text) || herdr.PromptFits(text+strings.Repeat("\n", 200)) {
		t.Error("PromptFits does not count the encoded bytes")
	}
	refused(t, r.Client.Prompt(t.Context(), r.UserPane, text), "agent_not_found")
	if err := r.Client.Prompt(t.Context(), r.UserPane, text+text); err == nil || !strings.Contains(err.Error(), "over the limit") {
		t.Errorf("twice that gave %v", err)
	}
}

func TestTokensAndNotifications(t *testing.T) {
	r := newRoom(t)
	ok(t, r.Client.SetTokens(t.Context(), r.ID, "council", map[string]string{"phase": "plan", "votes": "2/3"}))
	ok(t, r.Client.SetTokens(t.Context(), r.ID, "council", map[string]string{"phase": "debate"}))
	tokens := r.Call("workspace.get", map[string]any{"workspace_id": r.ID}).Get("workspace.tokens")
	if tokens.Get("phase").Str != "debate" || tokens.Get("votes").Str != "2/3" {
		t.Errorf("the tokens are %s", tokens.Raw)
	}
	ok(t, r.Client.Notify(t.Context(), "council", "needs you", true))
	ok(t, r.Client.Notify(t.Context(), "council", "finished", false))
}

func TestClosingTheLastPaneClosesTheWorkspace(t *testing.T) {
	r := newRoom(t)
	panes, err := r.Client.Panes(t.Context(), r.ID)
	ok(t, err)
	ok(t, r.Client.ClosePane(t.Context(), panes[0].ID))
	_, err = r.Client.Panes(t.Context(), r.ID)
	refused(t, err, "workspace_not_found")
	refused(t, r.Client.CloseWorkspace(t.Context(), r.ID), "workspace_not_found")
	_, err = r.Client.Screen(t.Context(), panes[0].ID)
	refused(t, err, "pane_not_found")
	_, err = r.Client.Foreground(t.Context(), panes[0].ID)
	refused(t, err, "pane_not_found")
}

func TestARestartKeepsIdsButNotTerminals(t *testing.T) {
	r := newRoom(t)
	before := r.pane(r.run("script", "read line"))
	closed, _, err := r.Client.CreateWorkspace(t.Context(), "closed", r.dir)
	ok(t, err)
	ok(t, r.Client.CloseWorkspace(t.Context(), closed.ID))

	r.Stop()
	if _, err := r.Client.Version(t.Context()); !errors.Is(err, herdr.ErrUnreachable) {
		t.Errorf("a stopped Herdr gave %v", err)
	}
	r.Restart()
	if version, err := r.Client.Version(t.Context()); err != nil || !strings.HasPrefix(version, "0.") {
		t.Errorf("the version is %q, %v", version, err)
	}
	if after := r.pane(before.ID); after.TerminalID == before.TerminalID || after.Label != before.Label || after.Dir != before.Dir {
		t.Errorf("%+v came back as %+v", before, after)
	}
	ok(t, r.Client.Type(t.Context(), before.ID, "echo a $((6*7)) shell\r"))
	r.WaitFor(before.ID, "a 42 shell")
	if next, _, err := r.Client.CreateWorkspace(t.Context(), "another", r.dir); err != nil || next.ID != closed.ID {
		t.Errorf("after %s was closed, the next workspace is %+v, %v", closed.ID, next, err)
	}
}

func TestFromEnvNeedsBothVariables(t *testing.T) {
	t.Setenv("HERDR_SOCKET_PATH", "/run/herdr.sock")
	t.Setenv("HERDR_ENV", "")
	if c, err := herdr.FromEnv(); err == nil {
		t.Errorf("outside Herdr: %+v", c)
	}
	t.Setenv("HERDR_ENV", "1")
	if c, err := herdr.FromEnv(); err != nil || c.Socket != "/run/herdr.sock" {
		t.Errorf("inside Herdr: %+v, %v", c, err)
	}
}
