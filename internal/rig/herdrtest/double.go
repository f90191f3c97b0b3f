package herdrtest

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"council/herdr"
)

type object = map[string]any

// The double keeps workspaces, tabs and panes as Herdr does.
type double struct {
	socket   string
	env      []string
	listener net.Listener
	busy     sync.WaitGroup // connections and terminals

	mu         sync.Mutex
	stopped    bool
	window     size
	attached   bool
	quirks     map[Quirk]bool
	requests   map[string][]gjson.Result
	workspaces []*workspace
	panes      []*pane
	focus      *workspace
	numbered   int // the highest number given to a workspace
	terminals  int
}

type workspace struct {
	id, label           string
	number, tabs, panes int // tabs and panes count all that it ever had
	tokens              object
}

type tab struct {
	id, label string
	workspace *workspace
	layout    object
}

type pane struct {
	id, label, dir, terminalID string
	shownAs                    string // in the list of agents
	tab                        *tab
	*terminal
}

func newDouble(tb testing.TB, socket string, env []string) *double {
	tb.Helper()
	if _, err := os.Stat("/proc/self/cmdline"); err != nil {
		tb.Skip("the Herdr double needs /proc; set COUNCIL_TEST_HERDR=real to use Herdr itself")
	}
	return &double{socket: socket, env: env, window: detached, quirks: map[Quirk]bool{}, requests: map[string][]gjson.Result{}}
}

func (d *double) start() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.stopped, d.numbered = false, 0
	for _, w := range d.workspaces {
		d.numbered, w.tokens = max(d.numbered, w.number), object{}
	}
	for _, p := range d.panes {
		if err := d.launch(p, nil, nil); err != nil {
			return err
		}
	}
	listener, err := net.Listen("unix", d.socket)
	if err != nil {
		return err
	}
	d.listener = listener
	d.busy.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			d.busy.Go(func() { d.serve(conn) })
		}
	})
	return nil
}

func (d *double) stop() error {
	err := d.listener.Close()
	d.mu.Lock()
	d.stopped = true
	for _, p := range d.panes {
		p.kill()
	}
	d.mu.Unlock()
	d.busy.Wait()
	return err
}

// serve answers one request. Like Herdr, it hangs up on one that is too long.
func (d *double) serve(conn net.Conn) {
	defer conn.Close()
	line, err := bufio.NewReader(io.LimitReader(conn, herdr.MaxRequest)).ReadString('\n')
	if err != nil {
		return
	}
	request := gjson.Parse(line)
	reply := object{"id": request.Get("id").Str}
	var refusal *herdr.Error
	switch result, err := d.answer(request.Get("method").Str, request.Get("params")); {
	case errors.As(err, &refusal):
		reply["error"] = refusal
	case err != nil:
		reply["error"] = refuse("internal_error", err.Error())
	default:
		reply["result"] = result
	}
	_ = json.NewEncoder(conn).Encode(reply) //nolint:errchkjson // the client may have gone
}

func refuse(code, subject string) error {
	return &herdr.Error{Code: code, Message: strings.ReplaceAll(code, "_", " ") + ": " + subject}
}

func (d *double) newWorkspace(label string) *workspace {
	d.numbered++
	w := &workspace{id: fmt.Sprint("w", d.numbered), number: d.numbered, label: label, tokens: object{}}
	d.workspaces = append(d.workspaces, w)
	return w
}

func (w *workspace) newTab(label string) *tab {
	w.tabs++
	return &tab{id: fmt.Sprint(w.id, ":t", w.tabs), label: label, workspace: w}
}

// openTab starts the panes of a layout.
func (d *double) openTab(w *workspace, label string, root gjson.Result) (t *tab, err error) {
	t = w.newTab(label)
	t.layout, err = d.place(t, root)
	d.fit()
	return t, err
}

func (d *double) place(t *tab, node gjson.Result) (object, error) {
	if node.Get("type").Str == "split" {
		first, err1 := d.place(t, node.Get("first"))
		second, err2 := d.place(t, node.Get("second"))
		return object{"type": "split", "direction": node.Get("direction").Str, "ratio": node.Get("ratio").Num, "first": first, "second": second}, cmp.Or(err1, err2)
	}
	t.workspace.panes++
	p := &pane{id: fmt.Sprint(t.workspace.id, ":p", t.workspace.panes), label: node.Get("label").Str, dir: node.Get("cwd").Str, tab: t}
	var argv, env []string
	for _, arg := range node.Get("command").Array() {
		argv = append(argv, arg.Str)
	}
	for name, value := range node.Get("env").Map() {
		env = append(env, name+"="+value.Str)
	}
	if err := d.launch(p, argv, env); err != nil {
		return nil, refuse("layout_apply_failed", err.Error())
	}
	d.panes = append(d.panes, p)
	return object{"type": "pane", "pane_id": p.id, "label": p.label}, nil
}

// launch gives p a new terminal, which runs argv or else a shell. The pane closes when that exits.
func (d *double) launch(p *pane, argv, env []string) error {
	if argv == nil {
		argv = []string{"/bin/sh"}
	}
	if _, err := os.Stat(p.dir); err != nil {
		p.dir = "/"
	}
	term, err := newTerminal(argv, p.dir, slices.Concat(d.env, []string{"TERM=xterm-256color"}, env, inside(d.socket, p.tab.id, p.id)), detached)
	if err != nil {
		return err
	}
	d.terminals++
	p.terminal, p.terminalID, p.shownAs = term, fmt.Sprint("term_", d.terminals), ""
	d.busy.Go(func() {
		term.run()
		d.mu.Lock()
		defer d.mu.Unlock()
		if !d.stopped {
			d.close(func(other *pane) bool { return other == p })
		}
	})
	return nil
}

// close ends the panes that match, and the workspaces that this leaves empty.
func (d *double) close(match func(*pane) bool) {
	for _, p := range d.panes {
		if match(p) {
			p.kill()
			p.tab.layout = without(p.tab.layout, p.id)
		}
	}
	d.panes = slices.DeleteFunc(d.panes, match)
	d.fit()
	d.workspaces = slices.DeleteFunc(d.workspaces, func(w *workspace) bool { return d.panesOf(w) == nil })
}

func (d *double) panesOf(w *workspace) (panes []*pane) {
	for _, p := range d.panes {
		if p.tab.workspace == w {
			panes = append(panes, p)
		}
	}
	return panes
}

func (d *double) pane(match func(*pane) bool) *pane {
	if i := slices.IndexFunc(d.panes, match); i >= 0 {
		return d.panes[i]
	}
	return nil
}
