package panes

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"council/internal/agent"
	"council/internal/rig/standin"
)

func (ws *workspace) assemble(n int, script standin.Script) (seats []*seat) {
	var all []agent.Seat
	for range n {
		s := ws.seat(script)
		seats, all = append(seats, s), append(all, s.Seat)
	}
	ok(ws.t, ws.Assemble(ws.t.Context(), all))
	return seats
}

// wantRoom fails unless the seat's pane has this size, or more.
func (s *seat) wantRoom(columns, rows int64) {
	s.ws.t.Helper()
	id := s.State().Pane
	rect := s.ws.Call("pane.layout", map[string]any{"pane_id": id}).Get(fmt.Sprintf("layout.panes.#(pane_id==%q).rect", id))
	if rect.Get("width").Int() < columns || rect.Get("height").Int() < rows {
		s.ws.t.Errorf("%s has %s, want %dx%d", s.spec.Name, rect.Raw, columns, rows)
	}
}

func (ws *workspace) tabs() string {
	return ws.Call("tab.list", map[string]any{"workspace_id": ws.State.ID}).Get("tabs.#.label").Raw
}

func TestSeatsShareATabOnlyWithRoomForEach(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		columns, rows, seats int
		tabs                 string
	}{
		{80, 24, 3, `["Goblin 1","Goblin 2","Goblin 3"]`},
		{80, 24, 5, `["Goblin 1","Goblin 2","Goblin 3","Goblin 4","Goblin 5"]`},
		{80, 70, 3, `["council cache"]`},
		{140, 40, 5, `["Goblin 1, Goblin 2","Goblin 3, Goblin 4","Goblin 5"]`},
		{132, 45, 4, `["council cache"]`},
		{185, 24, 3, `["council cache"]`},
		{240, 60, 5, `["council cache"]`},
	} {
		t.Run(fmt.Sprintf("%d in %dx%d", c.seats, c.columns, c.rows), func(t *testing.T) {
			ws := newWorkspace(t)
			ws.Attach(c.columns, c.rows)
			for _, s := range ws.assemble(c.seats, standin.Script{Startup: time.Hour}) {
				s.wantRoom(53, 22)
			}
			if tabs := ws.tabs(); tabs != c.tabs {
				t.Errorf("the tabs are %s", tabs)
			}
			ws.close(true)
			if left := workspaces(t, ws.Server); len(left) != 0 {
				t.Errorf("%+v is left", left)
			}
		})
	}
}

func TestWhenTheWindowShrinksSeatsMoveOutAndKeepTheirSessions(t *testing.T) {
	ws := newWorkspace(t)
	ws.Attach(200, 50)
	seats := ws.assemble(3, standin.Script{})
	seats[0].send().answers()
	ws.Attach(80, 24)
	for _, s := range seats {
		s.send().answers()
		s.wantRoom(54, 23)
		expect(t, s.Agent, standin.Started, 1)
	}
	if tabs := ws.tabs(); tabs != `["council cache","Goblin 1","Goblin 2"]` {
		t.Errorf("the tabs are %s", tabs)
	}
}

func TestTheListOfAgentsTellsSeatsApart(t *testing.T) {
	ws := newWorkspace(t)
	seats := ws.assemble(2, standin.Script{})
	seats[0].Retire(t.Context(), "replaced")
	ok(t, seats[0].Ready(t.Context()))
	var names []string
	for _, name := range ws.Call("pane.list", map[string]any{"workspace_id": ws.State.ID}).Get("panes.#.display_agent").Array() {
		names = append(names, name.Str)
	}
	if !slices.Equal(names, []string{"Goblin 1 (replaced)", "Goblin 2", "Goblin 1"}) {
		t.Errorf("the agents are %q", names)
	}
}
