package agent

import (
	"context"

	"council/herdr"
	"council/internal/inert"
)

// least is the smallest pane in which a seat shares a tab. Less its border and scroll bar
// that is 50x20, about a whole tab in a window of 80x24. In 40x12, OpenCode has no room for its input box.
var least = herdr.Size{Columns: 53, Rows: 22}

// arrange deals panes into as few tabs as leave each the least size, and evenly.
// A tab is filled across, then down. In too small an area, each pane has a tab to itself.
func arrange(panes []herdr.Launch, area herdr.Size) []herdr.Tab {
	across, down := area.Columns/least.Columns, area.Rows/least.Rows
	var tabs []herdr.Tab
	for left := parts(len(panes), max(across*down, 1)); left > 0; left-- {
		n := parts(len(panes), left)
		rows := parts(n, max(across, 1))
		tabs, panes = append(tabs, herdr.Tab{Panes: panes[:n], Across: parts(n, rows)}), panes[n:]
	}
	return tabs
}

// makeRoom gives a seat a tab to itself if its share of one has become too small, as when the window has shrunk.
func (w *Workspace) makeRoom(ctx context.Context, pane, name string) {
	w.mu.Lock() // a seat that moves out may leave room enough for the next
	defer w.mu.Unlock()
	size, area, err := w.Herdr.Room(ctx, pane)
	if err == nil && (size.Columns < min(least.Columns, area.Columns) || size.Rows < min(least.Rows, area.Rows)) {
		_ = w.Herdr.MoveToNewTab(ctx, pane, inert.Line(name)) // the CLI may still manage where it is
	}
}

// parts divides, and rounds up.
func parts(n, by int) int { return (n + by - 1) / by }
