package herdr

import (
	"context"
	"time"
)

// A Pane is one terminal. Its ID can outlive the terminal; TerminalID cannot,
// so that is the one to trust after a restart.
type Pane struct {
	ID         string `json:"pane_id"`
	TerminalID string `json:"terminal_id"`
	Workspace  string `json:"workspace_id"`
	Label      string `json:"label"`
	Dir        string `json:"cwd"`
	Agent      string `json:"agent"`
	// Status is idle, working, blocked, done or unknown. It is read off the
	// screen: a dialog can look idle, and an idle agent unknown.
	Status string `json:"agent_status"`
}

// Pane returns a pane, or an error with the code pane_not_found.
func (c *Client) Pane(ctx context.Context, id string) (Pane, error) {
	r, err := call[struct{ Pane Pane }](ctx, c, "pane.get", params{"pane_id": id})
	return r.Pane, err
}

// Panes lists a workspace's panes.
func (c *Client) Panes(ctx context.Context, workspace string) ([]Pane, error) {
	r, err := call[struct{ Panes []Pane }](ctx, c, "pane.list", params{"workspace_id": workspace})
	return r.Panes, err
}

// RenamePane sets a pane's label.
func (c *Client) RenamePane(ctx context.Context, id, label string) error {
	return c.do(ctx, "pane.rename", params{"pane_id": id, "label": label})
}

// NameAgent sets what Herdr's list of agents calls the one in a pane, in place of its program's name.
func (c *Client) NameAgent(ctx context.Context, id, source, name string) error {
	return c.do(ctx, "pane.report_metadata", params{"pane_id": id, "source": source, "display_agent": name})
}

// A Size counts a terminal's cells.
type Size struct {
	Columns int `json:"width"`
	Rows    int `json:"height"`
}

// Room returns a pane's size, borders included, and the area that it shares with the others in its
// tab: the window without Herdr's sidebar and tabs. With no client attached, Herdr assumes a window.
func (c *Client) Room(ctx context.Context, id string) (pane, area Size, err error) {
	r, err := call[struct {
		Layout struct {
			Area  Size
			Panes []struct {
				ID   string `json:"pane_id"`
				Rect Size
			}
		}
	}](ctx, c, "pane.layout", params{"pane_id": id})
	for _, p := range r.Layout.Panes {
		if p.ID == id {
			pane = p.Rect
		}
	}
	return pane, r.Layout.Area, err
}

// MoveToNewTab gives a pane a tab of its own in its workspace, without moving the
// focus. It keeps its id and its terminal. Herdr leaves a pane in a zoomed tab where it is.
func (c *Client) MoveToNewTab(ctx context.Context, id, label string) error {
	return c.do(ctx, "pane.move", params{"pane_id": id, "destination": params{"type": "new_tab", "label": label}, "focus": false})
}

// ClosePane closes a pane, and its workspace if it was the last.
func (c *Client) ClosePane(ctx context.Context, id string) error {
	return c.do(ctx, "pane.close", params{"pane_id": id})
}

// Screen returns the text that a pane shows, without disturbing it.
func (c *Client) Screen(ctx context.Context, id string) (string, error) {
	return c.read(ctx, params{"pane_id": id, "source": "visible"})
}

// Scrollback returns up to 1,000 recent lines, unwrapped. Herdr may scroll a
// full-screen program to get them.
func (c *Client) Scrollback(ctx context.Context, id string) (string, error) {
	return c.read(ctx, params{"pane_id": id, "source": "recent_unwrapped", "lines": 1000})
}

func (c *Client) read(ctx context.Context, p params) (string, error) {
	r, err := call[struct{ Read struct{ Text string } }](ctx, c, "pane.read", p)
	return r.Read.Text, err
}

// Foreground returns the command line of each process in front in a pane,
// without its empty arguments. A process that is starting or ending has none.
func (c *Client) Foreground(ctx context.Context, id string) ([][]string, error) {
	r, err := call[struct {
		Info struct {
			Processes []struct{ Argv []string } `json:"foreground_processes"`
		} `json:"process_info"`
	}](ctx, c, "pane.process_info", params{"pane_id": id})
	var lines [][]string
	for _, p := range r.Info.Processes {
		if len(p.Argv) > 0 {
			lines = append(lines, p.Argv)
		}
	}
	return lines, err
}

// Prompt pastes text into the agent in a pane and presses Enter. Herdr does not
// sanitise the text, and success does not mean that the agent received it.
func (c *Client) Prompt(ctx context.Context, id, text string) error {
	return c.do(ctx, "agent.prompt", params{"target": id, "text": text})
}

// Paste is Prompt for a program that takes bracketed pastes, without Herdr's
// check that it is an agent which asks no question.
func (c *Client) Paste(ctx context.Context, id, text string) error {
	if err := c.Type(ctx, id, "\x1b[200~"+text+"\x1b[201~"); err != nil {
		return err
	}
	time.Sleep(300 * time.Millisecond) // as Herdr does: an earlier Enter can be swallowed
	return c.Press(ctx, id, "enter")
}

// PromptFits reports whether Prompt can carry text in one request.
func PromptFits(text string) bool {
	request, err := encode("agent.prompt", params{"text": text})
	return err == nil && len(request)+256 <= MaxRequest // room for the pane's id
}

// Type writes text to a pane as if typed.
func (c *Client) Type(ctx context.Context, id, text string) error {
	return c.do(ctx, "pane.send_text", params{"pane_id": id, "text": text})
}

// Press sends named keys, such as "down", "enter" or "ctrl+c".
func (c *Client) Press(ctx context.Context, id string, keys ...string) error {
	return c.do(ctx, "pane.send_keys", params{"pane_id": id, "keys": keys})
}
