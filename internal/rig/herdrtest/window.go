package herdrtest

import (
	"encoding/json"
	"io"
	"maps"
	"math"
	"os/exec"
	"path/filepath"

	"github.com/creack/pty"
	"github.com/tidwall/gjson"
)

type size struct{ columns, rows int }

// detached is the window that Herdr assumes while no client is attached.
var detached = size{120, 40}

// area is what a window leaves for panes, beside the sidebar and the tabs.
func (s size) area() size {
	if s.columns <= 64 { // a header takes the place of both
		return size{s.columns, s.rows - 2}
	}
	return size{s.columns - 26, s.rows - 1}
}

// split divides s as a layout's node does.
func (s size) split(node gjson.Result) (first, second size) {
	share := func(cells int) int { return int(math.Round(float64(cells) * node.Get("ratio").Num)) }
	if node.Get("direction").Str == "down" {
		return size{s.columns, share(s.rows)}, size{s.columns, s.rows - share(s.rows)}
	}
	return size{share(s.columns), s.rows}, size{s.columns - share(s.columns), s.rows}
}

// inside is what a program gets of its pane, which has a scroll bar and, if it shares its tab, a border.
func (s size) inside(shared bool) size {
	if shared {
		return size{s.columns - 3, s.rows - 2}
	}
	return size{s.columns - 1, s.rows}
}

// shares gives each pane of a layout its part of area, by id.
func shares(node gjson.Result, area size) map[string]size {
	if node.Get("type").Str != "split" {
		return map[string]size{node.Get("pane_id").Str: area}
	}
	first, second := area.split(node)
	all := shares(node.Get("first"), first)
	maps.Copy(all, shares(node.Get("second"), second))
	return all
}

func (d *double) shares(t *tab) map[string]size {
	layout, _ := json.Marshal(t.layout) //nolint:errchkjson // strings and numbers
	return shares(gjson.ParseBytes(layout), d.window.area())
}

func (s size) rect() object { return object{"width": s.columns, "height": s.rows} }

// without is a layout after a pane has left it, or nil if that was its last.
func without(node object, id string) object {
	if node["pane_id"] == id {
		return nil
	}
	for side, other := range map[string]string{"first": "second", "second": "first"} {
		if child, ok := node[side].(object); ok {
			if child = without(child, id); child == nil {
				rest, _ := node[other].(object)
				return rest
			}
			node[side] = child
		}
	}
	return node
}

// fit resizes every terminal to its pane, as Herdr does only while a client is attached.
func (d *double) fit() {
	for _, p := range d.panes {
		if all := d.shares(p.tab); d.attached {
			p.resize(all[p.id].inside(len(all) > 1))
		}
	}
}

// Attach shows Herdr in a window of this size, in place of any earlier one.
func (s *Server) Attach(columns, rows int) {
	s.tb.Helper()
	window := size{columns, rows}
	s.must(s.backend.attach(window))
	Eventually(s.tb, "Herdr has the window's size", func() bool {
		area := s.Call("pane.layout", object{"pane_id": s.UserPane}).Get("layout.area")
		return size{int(area.Get("width").Int()), int(area.Get("height").Int())} == window.area()
	})
}

func (d *double) attach(window size) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.window, d.attached = window, true
	d.fit()
	return nil
}

// attach starts Herdr's own client, which ends with the server.
func (h *isolated) attach(window size) error {
	if h.window != nil {
		return pty.Setsize(h.window, window.winsize())
	}
	client := exec.Command(h.program, "client")
	client.Dir, client.Env = filepath.Dir(h.socket), append([]string{"TERM=xterm-256color"}, h.env...)
	tty, err := pty.StartWithSize(client, window.winsize())
	if err != nil {
		return err
	}
	h.window = tty
	go func() {
		_, _ = io.Copy(io.Discard, tty) // until it has gone, however that came about
		_, _ = client.Wait(), tty.Close()
	}()
	return nil
}

func (s size) winsize() *pty.Winsize {
	return &pty.Winsize{Cols: uint16(s.columns), Rows: uint16(s.rows)} //nolint:gosec // a test's own small numbers
}
