package herdr

import (
	"context"
	"fmt"
	"os"
	"slices"
)

// A Workspace is a group of tabs. Its ID may be given to another workspace
// after Herdr restarts.
type Workspace struct {
	ID      string `json:"workspace_id"`
	Label   string `json:"label"`
	Focused bool   `json:"focused"`
	TabID   string `json:"active_tab_id"`
}

// CreateWorkspace makes an unfocused workspace, and returns it with its one pane, a shell in dir.
func (c *Client) CreateWorkspace(ctx context.Context, label, dir string) (Workspace, Pane, error) {
	r, err := call[struct {
		Workspace Workspace
		Shell     Pane `json:"root_pane"`
	}](ctx, c, "workspace.create", params{"label": label, "cwd": dir, "focus": false})
	return r.Workspace, r.Shell, err
}

// Workspaces lists every workspace.
func (c *Client) Workspaces(ctx context.Context) ([]Workspace, error) {
	r, err := call[struct{ Workspaces []Workspace }](ctx, c, "workspace.list", params{})
	return r.Workspaces, err
}

// CloseWorkspace closes a workspace and ends its processes. It never asks for a
// whole worktree group to be closed.
func (c *Client) CloseWorkspace(ctx context.Context, id string) error {
	return c.do(ctx, "workspace.close", params{"workspace_id": id})
}

// SetTokens gives the sidebar values to show for a workspace.
func (c *Client) SetTokens(ctx context.Context, workspace, source string, tokens map[string]string) error {
	return c.do(ctx, "workspace.report_metadata", params{"workspace_id": workspace, "source": source, "tokens": tokens})
}

// A Tab describes panes to open together.
type Tab struct {
	Workspace string
	Replace   string // a tab to close in its favour, if any
	Label     string
	Panes     []Launch
	// Across is how many panes make a row, and the rows are then of one height.
	// Without it, every pane has the same area.
	Across int
}

// A Launch is a command in a pane. It is executed directly: nothing is typed,
// so the user's aliases cannot change its flags.
type Launch struct {
	Label   string            `json:"label"`
	Dir     string            `json:"cwd"`
	Command []string          `json:"command"`
	Env     map[string]string `json:"env,omitempty"`
}

type node struct {
	Type string `json:"type"`
	*Launch
	Direction string  `json:"direction,omitempty"`
	Ratio     float64 `json:"ratio,omitempty"`
	First     *node   `json:"first,omitempty"`
	Second    *node   `json:"second,omitempty"`
}

type placed struct {
	PaneID        string `json:"pane_id"`
	First, Second *placed
}

func (p *placed) ids() []string {
	if p.First == nil || p.Second == nil {
		return []string{p.PaneID}
	}
	return append(p.First.ids(), p.Second.ids()...)
}

// grid gives every pane the same area: one row of up to three, else two rows.
func grid(panes []Launch) *node {
	if len(panes) == 1 {
		return &node{Type: "pane", Launch: &panes[0]}
	}
	direction, n := "right", 1
	if len(panes) > 3 {
		direction, n = "down", (len(panes)+1)/2
	}
	ratio := float64(n) / float64(len(panes))
	return &node{Type: "split", Direction: direction, Ratio: ratio, First: grid(panes[:n]), Second: grid(panes[n:])}
}

// rows lays panes out in rows of one height, of which only the last can be short.
func rows(panes []Launch, across int) *node {
	var lines []*node
	for row := range slices.Chunk(panes, across) {
		var cells []*node
		for i := range row {
			cells = append(cells, &node{Type: "pane", Launch: &row[i]})
		}
		lines = append(lines, evenly("right", cells))
	}
	return evenly("down", lines)
}

// evenly halves, since Herdr takes no ratio under a tenth.
func evenly(direction string, nodes []*node) *node {
	if len(nodes) == 1 {
		return nodes[0]
	}
	n := len(nodes) / 2
	ratio := float64(n) / float64(len(nodes))
	return &node{Type: "split", Direction: direction, Ratio: ratio, First: evenly(direction, nodes[:n]), Second: evenly(direction, nodes[n:])}
}

// OpenTab starts all of a tab's panes at once, in a balanced grid, without
// moving the focus. It returns their ids in order.
func (c *Client) OpenTab(ctx context.Context, t Tab) ([]string, error) {
	// Given no workspace Herdr would use the user's, and given no directory, HOME.
	if t.Workspace == "" || len(t.Panes) == 0 {
		return nil, fmt.Errorf("herdr: tab %q needs a workspace and a pane", t.Label)
	}
	for _, p := range t.Panes {
		if _, err := os.ReadDir(p.Dir); err != nil {
			return nil, err
		}
	}
	p := params{"root": grid(t.Panes), "tab_label": t.Label, "focus": false}
	if t.Across > 0 {
		p["root"] = rows(t.Panes, t.Across)
	}
	if t.Replace != "" {
		p["tab_id"] = t.Replace
	} else {
		p["workspace_id"] = t.Workspace
	}
	r, err := call[struct{ Layout struct{ Root placed } }](ctx, c, "layout.apply", p)
	if err != nil {
		return nil, err
	}
	ids := r.Layout.Root.ids()
	if len(ids) != len(t.Panes) {
		return nil, fmt.Errorf("herdr: asked for %d panes, got %d", len(t.Panes), len(ids))
	}
	return ids, nil
}
