package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"council/herdr"
	"council/internal/git"
	"council/internal/inert"
)

// A Workspace is where one run's seats sit: a scratch directory and, with Herdr,
// their panes. It touches nothing in Herdr that the run did not create.
type Workspace struct {
	Herdr    *herdr.Client // nil for a headless run
	Topic    string
	RunDir   string
	Scratch  string // a directory of this run's own, outside RunDir
	Snapshot string // another, if the run has one
	// Save stores State under WorkspaceKey, or a seat's state under its key.
	Save func(key string, state any) error

	mu    sync.Mutex
	State WorkspaceState
}

// WorkspaceKey is the key under which a WorkspaceState is saved.
const WorkspaceKey = "workspace"

// A WorkspaceState is what a later driver needs to find the run's panes again.
type WorkspaceState struct {
	ID     string            `json:"id,omitempty"`
	Label  string            `json:"label,omitempty"`
	Panes  map[string]string `json:"panes,omitempty"`  // each that the run opened, to its terminal
	Driver string            `json:"driver,omitempty"` // the orchestrator's pane
}

// A tenant is a seat that has, or wants, a pane.
type tenant interface {
	// wants returns the pane to open, or nil if the seat has one.
	wants(ctx context.Context) (*herdr.Launch, error)
	moveIn(p herdr.Pane) error
	name() string
}

// Assemble opens panes for those of seats that have none, all at once.
func (w *Workspace) Assemble(ctx context.Context, seats []Seat) error {
	var tenants []tenant
	var names []string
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
			tenants, names, launches = append(tenants, t), append(names, inert.Line(t.name())), append(launches, *l)
		}
	}
	if len(tenants) == 0 {
		return nil
	}
	panes, err := w.open(ctx, names, launches)
	for i, p := range panes {
		err = errors.Join(err, tenants[i].moveIn(p))
		w.list(ctx, p.ID, names[i])
	}
	return err
}

// OpenAhead is Assemble for one seat that a later round asks. Until then the user may close its pane or type into it,
// so its first turn treats it as a pane between two turns.
func (w *Workspace) OpenAhead(ctx context.Context, s Seat) error {
	err := w.Assemble(ctx, []Seat{s})
	if p, isPane := s.(*pane); isPane {
		p.fresh = false
	}
	return err
}

// open starts launches in as many tabs as they need. A tab that is not the one for them all takes the names of its panes.
func (w *Workspace) open(ctx context.Context, names []string, launches []herdr.Launch) (panes []herdr.Pane, err error) {
	ctx = context.WithoutCancel(ctx) // a pane that was opened has to be recorded
	w.mu.Lock()
	defer w.mu.Unlock()
	var shellTab string
	present, err := w.panes(ctx)
	if err == nil && present == nil {
		present = make([]herdr.Pane, 1)
		present[0], shellTab, err = w.create(ctx)
	}
	var area herdr.Size
	if err == nil && len(launches) > 1 {
		_, area, err = w.Herdr.Room(ctx, present[0].ID)
	}
	if err != nil {
		return nil, err
	}
	tabs := arrange(launches, area)
	tabs[0].Replace = shellTab
	for _, tab := range tabs {
		tab.Workspace, tab.Label = w.State.ID, strings.Join(names[len(panes):][:len(tab.Panes)], ", ")
		if len(tabs) == 1 && len(launches) > 1 {
			tab.Label = "council " + w.Topic
		}
		opened, err := w.openTab(ctx, tab)
		if panes = append(panes, opened...); err != nil {
			return panes, err
		}
	}
	return panes, nil
}

func (w *Workspace) openTab(ctx context.Context, tab herdr.Tab) ([]herdr.Pane, error) {
	ids, err := w.Herdr.OpenTab(ctx, tab)
	if err != nil {
		return nil, err
	}
	var panes []herdr.Pane
	for _, id := range ids {
		p, err := w.Herdr.Pane(ctx, id)
		if err != nil {
			return nil, err
		}
		panes, w.State.Panes[id] = append(panes, p), p.TerminalID
	}
	return panes, w.Save(WorkspaceKey, w.State)
}

// create makes Herdr's workspace, and returns the shell that it comes with, and its tab.
func (w *Workspace) create(ctx context.Context) (shell herdr.Pane, tab string, err error) {
	if w.State.ID == "" {
		w.closeUnrecorded(ctx)
	}
	made, shell, err := w.createLabelled(ctx)
	if err != nil {
		return shell, "", err
	}
	w.State = WorkspaceState{ID: made.ID, Label: made.Label, Panes: map[string]string{shell.ID: shell.TerminalID}}
	return shell, made.TabID, w.Save(WorkspaceKey, w.State)
}

func (w *Workspace) plainLabel() string { return "council-" + w.Topic }

// Label is the one that the workspace was made with.
func (w *Workspace) Label() string { return cmp.Or(w.State.Label, w.plainLabel()) }

// createLabelled makes a workspace with a label that no other has. Herdr cannot reserve
// one, so of two runs that take the same label at once, the later gives way.
func (w *Workspace) createLabelled(ctx context.Context) (made herdr.Workspace, shell herdr.Pane, err error) {
	all, err := w.Herdr.Workspaces(ctx)
	for n := 1; err == nil; n++ {
		label := pick(n == 1, w.plainLabel(), fmt.Sprint(w.plainLabel(), "-", n))
		has := func(other herdr.Workspace) bool { return other.Label == label }
		if slices.ContainsFunc(all, has) {
			continue
		}
		if made, shell, err = w.Herdr.CreateWorkspace(ctx, label, w.Scratch); err != nil {
			break
		}
		all, _ = w.Herdr.Workspaces(ctx) // what was made has to be recorded, even if Herdr has just gone
		if first := slices.IndexFunc(all, has); first < 0 || all[first].ID == made.ID {
			break
		}
		err = w.Herdr.CloseWorkspace(ctx, made.ID)
	}
	return made, shell, err
}

// closeUnrecorded closes a workspace that a driver made just before it died. At worst that one stays.
func (w *Workspace) closeUnrecorded(ctx context.Context) {
	all, _ := w.Herdr.Workspaces(ctx)
	for _, other := range slices.DeleteFunc(all, func(other herdr.Workspace) bool { return !strings.HasPrefix(other.Label, w.plainLabel()) }) {
		if panes, _ := w.Herdr.Panes(ctx, other.ID); len(panes) == 1 && panes[0].Dir == w.Scratch {
			_ = w.Herdr.CloseWorkspace(ctx, other.ID)
		}
	}
}

// panes lists the run's workspace, or nothing if its id no longer names it. Ids
// are reused after a restart, so it takes a terminal that the run started, or a
// restored pane in the run's own directory.
func (w *Workspace) panes(ctx context.Context) ([]herdr.Pane, error) {
	if w.State.ID == "" {
		return nil, nil
	}
	panes, err := w.Herdr.Panes(ctx, w.State.ID)
	if slices.ContainsFunc(panes, func(p herdr.Pane) bool { return w.State.Panes[p.ID] == p.TerminalID || w.inScratch(p) }) {
		return panes, nil
	}
	if herdr.HasCode(err, "workspace_not_found") {
		err = nil
	}
	return nil, err
}

// inScratch reports whether p is a seat's, by its directory. A pane that the user split off has that too, but no label.
func (w *Workspace) inScratch(p herdr.Pane) bool {
	return p.Label != "" && (w.Scratch != "" && strings.HasPrefix(p.Dir, w.Scratch+"/") || w.Snapshot != "" && p.Dir == w.Snapshot)
}

// own leaves out the panes that the user opened.
func (w *Workspace) own(all []herdr.Pane) []herdr.Pane {
	return slices.DeleteFunc(slices.Clone(all), func(p herdr.Pane) bool { return w.State.Panes[p.ID] == "" && !w.inScratch(p) })
}

// Remaining lists the panes that Close would close.
func (w *Workspace) Remaining(ctx context.Context) ([]herdr.Pane, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	all, err := w.panes(ctx)
	return w.own(all), err
}

// Close closes the run's panes, and reports whether there were any. The
// workspace goes with them, unless the user has opened a pane in it.
func (w *Workspace) Close(ctx context.Context) (bool, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	all, err := w.panes(ctx)
	own := w.own(all)
	if len(own) > 0 && len(own) == len(all) {
		return true, w.Herdr.CloseWorkspace(ctx, w.State.ID)
	}
	for _, p := range own {
		err = errors.Join(err, w.Herdr.ClosePane(ctx, p.ID))
	}
	return len(own) > 0, err
}

// Post shows values in the sidebar beside the run's workspace. It is only a courtesy, and never fails.
func (w *Workspace) Post(ctx context.Context, tokens map[string]string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if panes, _ := w.panes(ctx); panes != nil {
		_ = w.Herdr.SetTokens(ctx, w.State.ID, "council", tokens)
	}
}

// Orchestrate runs argv in a pane of the run's workspace, in place of an earlier orchestrator.
func (w *Workspace) Orchestrate(ctx context.Context, argv []string, dir string) error {
	old, _ := w.Herdr.Pane(ctx, w.State.Driver) // there may be none
	// It is council itself, and has to see the same repository.
	launch := wrappedLaunch("council orchestrator", dir, Launch{Argv: argv, Env: git.HookVariables()}, herdrVariables)
	panes, err := w.open(ctx, []string{"orchestrator"}, []herdr.Launch{launch})
	if err != nil {
		return err
	}
	if old.ID != "" && w.State.Panes[old.ID] == old.TerminalID {
		_ = w.Herdr.ClosePane(ctx, old.ID) // it only holds the last driver's output
	}
	w.State.Driver = panes[0].ID
	return w.Save(WorkspaceKey, w.State)
}

func paneLabel(s Spec) string {
	return inert.Line(fmt.Sprintf("%s %s · %s", s.Name, pick(s.Edit, "writer", "researcher"), s.Kind.Name))
}

// list names a seat in Herdr's list of agents, where seats of one kind would look alike.
func (w *Workspace) list(ctx context.Context, pane, name string) {
	_ = w.Herdr.NameAgent(ctx, pane, "council", inert.Line(name)) // only for the eye
}

// find returns the seat's pane, if it still has the terminal that the run started.
func (w *Workspace) find(ctx context.Context, s State) (p herdr.Pane, ours bool, err error) {
	if s.Pane == "" {
		return p, false, nil
	}
	// A server that is being upgraded in place is away for a moment.
	for start := time.Now(); ; {
		p, err = w.Herdr.Pane(ctx, s.Pane)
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
func (w *Workspace) relabel(ctx context.Context, spec Spec, s State, why string) {
	p, ours, _ := w.find(ctx, s)
	if ours || p.Label == paneLabel(spec) && spec.OwnDir && p.Dir == spec.Dir {
		_ = w.Herdr.RenamePane(ctx, p.ID, paneLabel(spec)+" ("+why+")") // a label is only for the eye
		w.list(ctx, p.ID, spec.Name+" ("+why+")")
	}
}
