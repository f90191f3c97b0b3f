package panes

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"council/herdr"
	"council/internal/agent"
	"council/internal/rig/standin"
)

func TestSeatsStartTogetherInOneTabOutOfFocus(t *testing.T) {
	h := newHall(t)
	var seats []*seat
	var all []agent.Seat
	for range 5 {
		s := h.seat(standin.Script{Startup: time.Hour}) // so that none can have waited for another
		seats, all = append(seats, s), append(all, s.Seat)
	}
	ok(t, h.Assemble(t.Context(), all))
	ok(t, h.Assemble(t.Context(), all))

	if w := workspaces(t, h.Server); len(w) != 1 || w[0].Label != "council-cache" || len(panes(t, h.Server, w[0].ID)) != 5 {
		t.Errorf("the workspaces are %+v", w)
	}
	if tabs := h.Call("tab.list", map[string]any{"workspace_id": h.State.ID}).Get("tabs.#.label").Raw; tabs != `["council cache"]` {
		t.Errorf("the tabs are %s", tabs)
	}
	for _, s := range seats {
		await(t, s.Agent, standin.Started, 1)
		if p := h.pane(s.State().Pane); p.Label != s.spec.Name+" researcher · x" || p.Dir != s.spec.Dir {
			t.Errorf("the pane of %s is %+v", s.spec.Name, p)
		}
		launch := s.Events(standin.Started)[0].Text
		for words, want := range map[string]bool{"--permission-mode dontAsk": true, " HOME=" + os.Getenv("HOME"): true, " TERM=": true, "HERDR_": false, "SERVER_ONLY": false} {
			if strings.Contains(launch, words) != want {
				t.Errorf("%q should be %v of %s", words, want, launch)
			}
		}
	}
	h.close(true)
	h.close(false)
	if w := workspaces(t, h.Server); len(w) != 0 {
		t.Errorf("%+v is left", w)
	}
}

func TestAWorkspaceThatWasNeverRecordedIsNotLeftBehind(t *testing.T) {
	h := newHall(t)
	for _, dir := range []string{t.TempDir(), h.Scratch} { // another run's, and this one's
		_, _, err := h.Herdr.CreateWorkspace(t.Context(), "council-cache", dir)
		ok(t, err)
	}
	ok(t, h.seat(standin.Script{}).Ready(t.Context()))
	h.close(true)
	if left := workspaces(t, h.Server); len(left) != 1 || panes(t, h.Server, left[0].ID)[0].Dir == h.Scratch {
		t.Errorf("%+v is left", left)
	}
}

func TestClosingSparesThePanesOfTheUser(t *testing.T) {
	h := newHall(t)
	s := h.seat(standin.Script{})
	ok(t, s.Ready(t.Context()))
	users, err := h.Herdr.OpenTab(t.Context(), herdr.Tab{Workspace: h.State.ID, Panes: []herdr.Launch{{Dir: s.spec.Dir, Command: []string{"/bin/cat"}}}})
	ok(t, err)
	h.close(true)
	if left := panes(t, h.Server, h.State.ID); len(left) != 1 || left[0].ID != users[0] {
		t.Errorf("%+v is left", left)
	}
}

func TestAWriterLosesItsPaneWhenItIsDone(t *testing.T) {
	h := newHall(t)
	reader, writer := h.seat(standin.Script{}), h.seat(standin.Script{}, func(s *agent.Spec) { s.Edit = true })
	ok(t, h.Assemble(t.Context(), []agent.Seat{reader.Seat, writer.Seat}))
	reader.Retire(t.Context(), "dropped")
	writer.Retire(t.Context(), "done")
	if left := panes(t, h.Server, h.State.ID); len(left) != 1 || left[0].Label != "Goblin 1 researcher · x (dropped)" {
		t.Errorf("%+v is left", left)
	}
}

func TestAnAgentBackWithoutItsFlagsIsNeverPrompted(t *testing.T) {
	h := newHall(t)
	s := h.seat(standin.Script{})
	s.send().answers()
	old, room := s.State().Pane, h.State.ID

	h.Restart()
	flagless := standin.Install(t, standin.Script{})
	ok(t, h.Herdr.Type(t.Context(), old, flagless.Path+" --resume "+s.State().Session+"\r")) // as Herdr's restore does
	h.WaitFor(old, "⏵⏵ scripted")
	s.send().answers()

	expect(t, flagless, standin.Pasted, 0)
	if state := s.State(); state.Life != 1 || state.Cause != agent.PaneClosed || h.State.ID != room || !strings.HasSuffix(h.pane(old).Label, "(replaced)") {
		t.Errorf("the seat is %+v in %s, and its old pane %+v", state, h.State.ID, h.pane(old))
	}
	h.close(true)
	if w := workspaces(t, h.Server); len(w) != 0 {
		t.Errorf("%+v is left", w)
	}
}

func TestIdsThatAreNowSomeoneElsesAreLeftAlone(t *testing.T) {
	h := newHall(t)
	s := h.seat(standin.Script{})
	s.send().answers()
	ok(t, h.Herdr.CloseWorkspace(t.Context(), h.State.ID))
	h.Restart()

	// Another council, alike in all but its directory, gets the same ids.
	other := hallIn(t, h.Server)
	stranger := other.seat(standin.Script{})
	ok(t, stranger.Ready(t.Context()))
	if stranger.State().Pane != s.State().Pane {
		t.Fatalf("%s was not used again; the new pane is %s", s.State().Pane, stranger.State().Pane)
	}

	h.Post(t.Context(), map[string]string{"council_phase": "plan"})
	h.close(false)
	s.crash().send().answers()
	h.close(true)

	expect(t, stranger.Agent, standin.Pasted, 0)
	left := panes(t, h.Server, other.State.ID)
	if !slices.ContainsFunc(left, func(p herdr.Pane) bool { return p.Label == "Goblin 1 researcher · x" }) || len(left) != 1 {
		t.Errorf("the other council has %+v", left)
	}
	if tokens := h.Call("workspace.get", map[string]any{"workspace_id": other.State.ID}).Get("workspace.tokens"); len(tokens.Map()) > 0 {
		t.Errorf("the other council's sidebar has %s", tokens.Raw)
	}
}
