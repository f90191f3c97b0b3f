package panes

import (
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"council/herdr"
	"council/internal/agent"
	"council/internal/rig/standin"
)

func TestSeatsStartTogetherInOneTabOutOfFocus(t *testing.T) {
	ws := newWorkspace(t)
	ws.Attach(200, 50)
	var seats []*seat
	var all []agent.Seat
	for range 5 {
		s := ws.seat(standin.Script{Startup: time.Hour}) // so that none can have waited for another
		seats, all = append(seats, s), append(all, s.Seat)
	}
	ok(t, ws.Assemble(t.Context(), all))
	ok(t, ws.Assemble(t.Context(), all))

	if w := workspaces(t, ws.Server); len(w) != 1 || w[0].Label != "council-cache" || len(panes(t, ws.Server, w[0].ID)) != 5 {
		t.Errorf("the workspaces are %+v", w)
	}
	if tabs := ws.Call("tab.list", map[string]any{"workspace_id": ws.State.ID}).Get("tabs.#.label").Raw; tabs != `["council cache"]` {
		t.Errorf("the tabs are %s", tabs)
	}
	for _, s := range seats {
		await(t, s.Agent, standin.Started, 1)
		if p := ws.pane(s.State().Pane); p.Label != s.spec.Name+" researcher · x" || p.Dir != s.spec.Dir {
			t.Errorf("the pane of %s is %+v", s.spec.Name, p)
		}
		launch := s.Events(standin.Started)[0].Text
		for words, want := range map[string]bool{"--permission-mode dontAsk": true, " HOME=" + os.Getenv("HOME"): true, " TERM=": true, "HERDR_": false, "SERVER_ONLY": false} {
			if strings.Contains(launch, words) != want {
				t.Errorf("%q should be %v of %s", words, want, launch)
			}
		}
	}
	ws.close(true)
	ws.close(false)
	if w := workspaces(t, ws.Server); len(w) != 0 {
		t.Errorf("%+v is left", w)
	}
}

func TestAWorkspaceThatWasNeverRecordedIsNotLeftBehind(t *testing.T) {
	ws := newWorkspace(t)
	for _, dir := range []string{t.TempDir(), ws.Scratch} { // another run's, and this one's
		_, _, err := ws.Herdr.CreateWorkspace(t.Context(), "council-cache", dir)
		ok(t, err)
	}
	ok(t, ws.seat(standin.Script{}).Ready(t.Context()))
	ws.close(true)
	if left := workspaces(t, ws.Server); len(left) != 1 || panes(t, ws.Server, left[0].ID)[0].Dir == ws.Scratch {
		t.Errorf("%+v is left", left)
	}
}

func TestClosingSparesThePanesOfTheUser(t *testing.T) {
	ws := newWorkspace(t)
	s := ws.seat(standin.Script{})
	ok(t, s.Ready(t.Context()))
	users, err := ws.Herdr.OpenTab(t.Context(), herdr.Tab{Workspace: ws.State.ID, Panes: []herdr.Launch{{Dir: s.spec.Dir, Command: []string{"/bin/cat"}}}})
	ok(t, err)
	ws.close(true)
	if left := panes(t, ws.Server, ws.State.ID); len(left) != 1 || left[0].ID != users[0] {
		t.Errorf("%+v is left", left)
	}
}

func TestAWriterLosesItsPaneWhenItIsDone(t *testing.T) {
	ws := newWorkspace(t)
	reader, writer := ws.seat(standin.Script{}), ws.seat(standin.Script{}, func(s *agent.Spec) { s.Edit = true })
	ok(t, ws.Assemble(t.Context(), []agent.Seat{reader.Seat, writer.Seat}))
	reader.Retire(t.Context(), "dropped")
	writer.Retire(t.Context(), "done")
	if left := panes(t, ws.Server, ws.State.ID); len(left) != 1 || left[0].Label != "Goblin 1 researcher · x (dropped)" {
		t.Errorf("%+v is left", left)
	}
}

func TestAnAgentBackWithoutItsFlagsIsNeverPrompted(t *testing.T) {
	ws := newWorkspace(t)
	s := ws.seat(standin.Script{})
	s.send().answers()
	old, id := s.State().Pane, ws.State.ID

	ws.Restart()
	flagless := standin.Install(t, standin.Script{})
	ok(t, ws.Herdr.Type(t.Context(), old, flagless.Path+" --resume "+s.State().Session+"\r")) // as Herdr's restore does
	ws.WaitFor(old, "⏵⏵ scripted")
	s.send().answers()

	expect(t, flagless, standin.Pasted, 0)
	if state := s.State(); state.Life != 1 || state.Cause != agent.PaneClosed || ws.State.ID != id || !strings.HasSuffix(ws.pane(old).Label, "(replaced)") {
		t.Errorf("the seat is %+v in %s, and its old pane %+v", state, ws.State.ID, ws.pane(old))
	}
	ws.close(true)
	if w := workspaces(t, ws.Server); len(w) != 0 {
		t.Errorf("%+v is left", w)
	}
}

func TestIdsThatAreNowSomeoneElsesAreLeftAlone(t *testing.T) {
	ws := newWorkspace(t)
	s := ws.seat(standin.Script{})
	s.send().answers()
	ok(t, ws.Herdr.CloseWorkspace(t.Context(), ws.State.ID))
	ws.Restart()

	// Another council, alike in all but its directory, gets the same ids.
	other := workspaceIn(t, ws.Server)
	stranger := other.seat(standin.Script{})
	ok(t, stranger.Ready(t.Context()))
	if stranger.State().Pane != s.State().Pane {
		t.Fatalf("%s was not used again; the new pane is %s", s.State().Pane, stranger.State().Pane)
	}

	ws.Post(t.Context(), map[string]string{"council_phase": "plan"})
	ws.close(false)
	s.crash().send().answers()
	ws.close(true)

	expect(t, stranger.Agent, standin.Pasted, 0)
	left := panes(t, ws.Server, other.State.ID)
	if !slices.ContainsFunc(left, func(p herdr.Pane) bool { return p.Label == "Goblin 1 researcher · x" }) || len(left) != 1 {
		t.Errorf("the other council has %+v", left)
	}
	if tokens := ws.Call("workspace.get", map[string]any{"workspace_id": other.State.ID}).Get("workspace.tokens"); len(tokens.Map()) > 0 {
		t.Errorf("the other council's sidebar has %s", tokens.Raw)
	}
}

func TestWorkspacesMadeAtOnceShareNoLabel(t *testing.T) {
	first := newWorkspace(t)
	var starting sync.WaitGroup
	for range 4 {
		ws := workspaceIn(t, first.Server)
		s := ws.seat(standin.Script{Startup: time.Hour})
		starting.Go(func() {
			if err := ws.Assemble(t.Context(), []agent.Seat{s.Seat}); err != nil {
				t.Error(err)
			}
		})
	}
	starting.Wait()
	var labels []string
	for _, w := range workspaces(t, first.Server) {
		labels = append(labels, w.Label)
	}
	if slices.Sort(labels); strings.Join(labels, " ") != "council-cache council-cache-2 council-cache-3 council-cache-4" {
		t.Errorf("the labels are %q", labels)
	}
}
