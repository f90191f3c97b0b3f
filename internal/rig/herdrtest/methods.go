package herdrtest

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// answer has the methods that package herdr calls, and a few by which tests see what it did.
func (d *double) answer(method string, params gjson.Result) (object, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.stopped {
		return nil, refuse("server_unavailable", "stopping")
	}
	d.requests[method] = append(d.requests[method], params)
	switch method {
	case "ping":
		if d.quirks[Version09] {
			return object{"version": "0.9.5"}, nil
		}
		return object{"version": "0.8.2"}, nil
	case "notification.show":
		return object{"shown": false, "reason": "disabled"}, nil
	case "workspace.list":
		return object{"workspaces": each(d.workspaces, d.workspaceInfo)}, nil
	case "workspace.create":
		return d.createWorkspace(params)
	case "layout.apply":
		return d.applyLayout(params)
	case "agent.prompt":
		return object{}, d.prompt(params.Get("target").Str, params.Get("text").Str)
	case "workspace.get", "workspace.close", "workspace.report_metadata", "tab.list", "pane.list":
		id := params.Get("workspace_id").Str
		if p := d.pane(func(p *pane) bool { return p.tab.workspace.id == id }); p != nil {
			return d.onWorkspace(p.tab.workspace, method, params), nil
		}
		return nil, refuse("workspace_not_found", id)
	case "pane.get", "pane.rename", "pane.close", "pane.read", "pane.process_info", "pane.send_text", "pane.send_keys", "pane.layout", "pane.move", "pane.report_metadata", "layout.export":
		id := params.Get("pane_id").Str
		if p := d.pane(func(p *pane) bool { return p.id == id }); p != nil {
			return d.onPane(p, method, params)
		}
		return nil, refuse("pane_not_found", id)
	}
	return nil, refuse("invalid_request", method)
}

func each[T any](items []T, describe func(T) object) []object {
	described := []object{}
	for _, item := range items {
		described = append(described, describe(item))
	}
	return described
}

func (d *double) workspaceInfo(w *workspace) object {
	return object{"workspace_id": w.id, "label": w.label, "focused": w == d.focus, "active_tab_id": d.panesOf(w)[0].tab.id, "tokens": maps.Clone(w.tokens)}
}

func (d *double) paneInfo(p *pane) object {
	agent, status := d.detect(p)
	return object{
		"pane_id": p.id, "terminal_id": p.terminalID, "tab_id": p.tab.id, "workspace_id": p.tab.workspace.id,
		"label": p.label, "cwd": p.dir, "agent": agent, "agent_status": status, "display_agent": p.shownAs,
	}
}

func (d *double) createWorkspace(params gjson.Result) (object, error) {
	root, err := json.Marshal(object{"cwd": params.Get("cwd").Str})
	if err != nil {
		return nil, err
	}
	w := d.newWorkspace(params.Get("label").Str)
	if _, err := d.openTab(w, "1", gjson.ParseBytes(root)); err != nil {
		return nil, err
	}
	if params.Get("focus").Bool() {
		d.focus = w
	}
	return object{"workspace": d.workspaceInfo(w), "root_pane": d.paneInfo(d.panesOf(w)[0])}, nil
}

func (d *double) applyLayout(params gjson.Result) (object, error) {
	replaced := func(p *pane) bool { return p.tab.id == params.Get("tab_id").Str }
	beside := d.pane(func(p *pane) bool { return replaced(p) || p.tab.workspace.id == params.Get("workspace_id").Str })
	switch {
	case beside == nil && params.Get("tab_id").Exists():
		return nil, refuse("tab_not_found", params.Get("tab_id").Str)
	case beside == nil:
		return nil, refuse("workspace_not_found", params.Get("workspace_id").Str)
	}
	t, err := d.openTab(beside.tab.workspace, params.Get("tab_label").Str, params.Get("root"))
	if err != nil {
		return nil, err
	}
	d.close(replaced)
	return object{"layout": object{"tab_id": t.id, "root": t.layout}}, nil
}

func (d *double) onWorkspace(w *workspace, method string, params gjson.Result) object {
	switch method {
	case "workspace.get":
		return object{"workspace": d.workspaceInfo(w)}
	case "pane.list":
		return object{"panes": each(d.panesOf(w), d.paneInfo)}
	case "tab.list":
		firsts := slices.CompactFunc(d.panesOf(w), func(a, b *pane) bool { return a.tab == b.tab })
		return object{"tabs": each(firsts, func(p *pane) object { return object{"tab_id": p.tab.id, "label": p.tab.label} })}
	case "workspace.close":
		d.close(func(p *pane) bool { return p.tab.workspace == w })
	case "workspace.report_metadata":
		for name, value := range params.Get("tokens").Map() {
			w.tokens[name] = value.Str
		}
	}
	return object{}
}

var keys = map[string]string{"enter": "\r", "esc": "\x1b", "up": "\x1b[A", "down": "\x1b[B", "tab": "\t", "space": " ", "ctrl+c": "\x03"}

func (d *double) onPane(p *pane, method string, params gjson.Result) (object, error) {
	switch method {
	case "layout.export":
		return object{"layout": object{"root": p.tab.layout}}, nil
	case "pane.layout":
		var panes []object
		for id, share := range d.shares(p.tab) {
			panes = append(panes, object{"pane_id": id, "rect": share.rect()})
		}
		return object{"layout": object{"area": d.window.area().rect(), "panes": panes}}, nil
	case "pane.move":
		p.tab.layout = without(p.tab.layout, p.id)
		p.tab = p.tab.workspace.newTab(params.Get("destination.label").Str)
		p.tab.layout = object{"type": "pane", "pane_id": p.id, "label": p.label}
		d.panes = append(slices.DeleteFunc(d.panes, func(other *pane) bool { return other == p }), p) // they are kept in the order of their tabs
		d.fit()
	case "pane.report_metadata":
		p.shownAs = params.Get("display_agent").Str
	case "pane.read":
		if d.quirks[LateScreen] && len(d.requests[method]) <= 5 {
			return object{"read": object{"text": ""}}, nil
		}
		return object{"read": object{"text": p.text(params.Get("source").Str != "visible")}}, nil
	case "pane.process_info":
		return object{"process_info": object{"foreground_processes": each(p.foreground(), func(argv []string) object { return object{"argv": argv} })}}, nil
	case "pane.get":
		return object{"pane": d.paneInfo(p)}, nil
	case "pane.rename":
		p.label = params.Get("label").Str
	case "pane.close":
		d.close(func(other *pane) bool { return other == p })
	case "pane.send_text":
		p.send(params.Get("text").Str)
	case "pane.send_keys":
		var typed strings.Builder
		for _, key := range params.Get("keys").Array() {
			code, named := keys[key.Str]
			if !named && len(key.Str) != 1 {
				return nil, refuse("invalid_key", key.Str)
			} else if !named {
				code = key.Str
			}
			typed.WriteString(code)
		}
		p.send(typed.String())
	}
	return object{}, nil
}

// enterDelay is the time that Herdr leaves between a prompt and its Enter.
const enterDelay = 300 * time.Millisecond

func (d *double) prompt(target, text string) error {
	p := d.pane(func(p *pane) bool { return p.id == target })
	if p == nil {
		return refuse("agent_not_found", target)
	}
	switch agent, status := d.detect(p); {
	case agent == "":
		return refuse("agent_not_found", target)
	case status == "blocked":
		return refuse("agent_blocked", target)
	}
	term := p.terminal
	term.paste(text)
	switch {
	case d.quirks[LostEnter]:
	case d.quirks[Version09]:
		d.mu.Unlock()
		defer d.mu.Lock()
		time.Sleep(enterDelay)
		term.send("\r")
	default:
		time.AfterFunc(enterDelay, func() { term.send("\r") })
	}
	return nil
}
