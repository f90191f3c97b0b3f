package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"council/herdr"
	"council/internal/inert"
)

// A Hall makes one run's seats. With Herdr it also keeps the run's workspace,
// and touches nothing in Herdr that the run did not create.
type Hall struct {
	Herdr   *herdr.Client // nil for a headless run
	Topic   string
	RunDir  string
	Scratch string // a directory of this run's own, outside RunDir
	// Save stores the workspace under RoomKey, or a seat's state under its key.
	Save func(key string, state any) error

	mu   sync.Mutex
	Room Room
}

// RoomKey is the key under which a Room is saved.
const RoomKey = "workspace"

// A Room is the run's workspace.
type Room struct {
	ID     string            `json:"id,omitempty"`
	Panes  map[string]string `json:"panes,omitempty"`  // each that the run opened, to its terminal
	Driver string            `json:"driver,omitempty"` // the orchestrator's pane
}

// Seat returns the seat for spec, continuing from state.
func (h *Hall) Seat(spec Spec, state State) Seat {
	if spec.Pane {
		return newPane(h, spec, state)
	}
	if state.Command != nil { // it sat in a pane before
		state = State{Life: state.Life + 1}
	}
	s := &subprocess{hall: h, spec: spec, state: state}
	if h.Herdr != nil {
		return &shown{s}
	}
	return s
}

// A tenant is a seat that has, or wants, a pane.
type tenant interface {
	// wants returns the pane to open, or nil if the seat has one.
	wants(ctx context.Context) (*herdr.Launch, error)
	moveIn(p herdr.Pane) error
}

// Assemble opens one tab for those of seats that have no pane, all at once.
func (h *Hall) Assemble(ctx context.Context, seats []Seat) error {
	var tenants []tenant
	var launches []herdr.Launch
	for _, s := range seats {
		t, ok := s.(tenant)
		if !ok {
			continue
		}
		l, err := t.wants(ctx)
		if err != nil {
			return err
		}
		if l != nil {
			tenants, launches = append(tenants, t), append(launches, *l)
		}
	}
	if len(tenants) == 0 {
		return nil
	}
	panes, err := h.open(ctx, "council "+h.Topic, launches)
	for i, p := range panes {
		err = errors.Join(err, tenants[i].moveIn(p))
	}
	return err
}

func (h *Hall) open(ctx context.Context, label string, launches []herdr.Launch) ([]herdr.Pane, error) {
	ctx = context.WithoutCancel(ctx) // a pane that was opened has to be recorded
	h.mu.Lock()
	defer h.mu.Unlock()
	tab := herdr.Tab{Label: label, Panes: launches}
	present, err := h.panes(ctx)
	if err == nil && present == nil {
		tab.Replace, err = h.createRoom(ctx)
	}
	if err != nil {
		return nil, err
	}
	tab.Workspace = h.Room.ID
	ids, err := h.Herdr.OpenTab(ctx, tab)
	if err != nil {
		return nil, err
	}
	var panes []herdr.Pane
	for _, id := range ids {
		p, err := h.Herdr.Pane(ctx, id)
		if err != nil {
			return nil, err
		}
		panes, h.Room.Panes[id] = append(panes, p), p.TerminalID
	}
	return panes, h.Save(RoomKey, h.Room)
}

// createRoom makes the workspace, and returns the tab of the shell that it comes with.
func (h *Hall) createRoom(ctx context.Context) (tab string, err error) {
	label := "council-" + h.Topic
	if h.Room.ID == "" {
		h.closeUnrecorded(ctx, label)
	}
	w, shell, err := h.Herdr.CreateWorkspace(ctx, label, h.Scratch)
	if err != nil {
		return "", err
	}
	h.Room = Room{ID: w.ID, Panes: map[string]string{shell.ID: shell.TerminalID}}
	return w.TabID, h.Save(RoomKey, h.Room)
}

// closeUnrecorded closes a workspace that a driver made just before it died. At worst that one stays.
func (h *Hall) closeUnrecorded(ctx context.Context, label string) {
	all, _ := h.Herdr.Workspaces(ctx)
	for _, w := range slices.DeleteFunc(all, func(w herdr.Workspace) bool { return w.Label != label }) {
		if panes, _ := h.Herdr.Panes(ctx, w.ID); len(panes) == 1 && panes[0].Dir == h.Scratch {
			_ = h.Herdr.CloseWorkspace(ctx, w.ID)
		}
	}
}

// panes lists the run's workspace, or nothing if its id no longer names it. Ids
// are reused after a restart, so it takes a terminal that the run started, or a
// restored pane in the run's own directory.
func (h *Hall) panes(ctx context.Context) ([]herdr.Pane, error) {
	if h.Room.ID == "" {
		return nil, nil
	}
	panes, err := h.Herdr.Panes(ctx, h.Room.ID)
	if slices.ContainsFunc(panes, func(p herdr.Pane) bool { return h.Room.Panes[p.ID] == p.TerminalID || h.inScratch(p) }) {
		return panes, nil
	}
	if herdr.HasCode(err, "workspace_not_found") {
		err = nil
	}
	return nil, err
}

// inScratch reports whether p is a seat's, by its directory. A pane that the user split off has that too, but no label.
func (h *Hall) inScratch(p herdr.Pane) bool {
	return h.Scratch != "" && p.Label != "" && strings.HasPrefix(p.Dir, h.Scratch+"/")
}

// Close closes the run's panes, and reports whether there were any. The
// workspace goes with them, unless the user has opened a pane in it.
func (h *Hall) Close(ctx context.Context) (bool, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	all, err := h.panes(ctx)
	own := slices.DeleteFunc(slices.Clone(all), func(p herdr.Pane) bool { return h.Room.Panes[p.ID] == "" && !h.inScratch(p) })
	if len(own) > 0 && len(own) == len(all) {
		return true, h.Herdr.CloseWorkspace(ctx, h.Room.ID)
	}
	for _, p := range own {
		err = errors.Join(err, h.Herdr.ClosePane(ctx, p.ID))
	}
	return len(own) > 0, err
}

// Post shows values in the sidebar beside the run's workspace. It is only a courtesy, and never fails.
func (h *Hall) Post(ctx context.Context, tokens map[string]string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if panes, _ := h.panes(ctx); panes != nil {
		_ = h.Herdr.SetTokens(ctx, h.Room.ID, "council", tokens)
	}
}

// Orchestrate runs argv in a pane of the run's workspace, in place of an earlier orchestrator.
func (h *Hall) Orchestrate(ctx context.Context, argv []string, dir string) error {
	old, _ := h.Herdr.Pane(ctx, h.Room.Driver) // there may be none
	launch := held("council orchestrator", dir, Launch{Argv: argv}, herdrVariables)
	panes, err := h.open(ctx, "orchestrator", []herdr.Launch{launch})
	if err != nil {
		return err
	}
	if old.ID != "" && h.Room.Panes[old.ID] == old.TerminalID {
		_ = h.Herdr.ClosePane(ctx, old.ID) // it only holds the last driver's output
	}
	h.Room.Driver = panes[0].ID
	return h.Save(RoomKey, h.Room)
}

func paneLabel(s Spec) string {
	return inert.Line(fmt.Sprintf("%s %s · %s", s.Name, pick(s.Edit, "writer", "researcher"), s.Kind.Name))
}

// find returns the seat's pane, if it still has the terminal that the run started.
func (h *Hall) find(ctx context.Context, s State) (p herdr.Pane, ours bool, err error) {
	if s.Pane == "" {
		return p, false, nil
	}
	// A server that is being upgraded in place is away for a moment.
	for start := time.Now(); ; {
		p, err = h.Herdr.Pane(ctx, s.Pane)
		if !errors.Is(err, herdr.ErrUnreachable) || time.Since(start) > 3*time.Second || sleep(ctx) != nil {
			break
		}
	}
	if herdr.HasCode(err, "pane_not_found") {
		err = nil
	}
	return p, err == nil && p.TerminalID == s.Terminal, err
}

// relabel marks a seat's pane, also one that a restart of Herdr brought back without its agent.
func (h *Hall) relabel(ctx context.Context, spec Spec, s State, why string) {
	p, ours, _ := h.find(ctx, s)
	if ours || p.Label == paneLabel(spec) && spec.OwnDir && p.Dir == spec.Dir {
		_ = h.Herdr.RenamePane(ctx, p.ID, paneLabel(spec)+" ("+why+")") // a label is only for the eye
	}
}
