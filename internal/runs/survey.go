package runs

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

	"council/herdr"
	"council/internal/agent"
	"council/internal/journal"
	"council/internal/record"
)

// What can be said of a workspace that a run has had.
const (
	Open    = "open"
	Closed  = "closed"
	Unknown = "unknown" // council has not closed it, and there is no Herdr to ask
)

// A Presence is what a run has in Herdr. It is empty for one that never had a workspace.
type Presence struct {
	Workspace string `json:"workspace,omitempty"`
	Called    string `json:"workspace_label,omitempty"` // while it is open
	Agents    int    `json:"agents,omitempty"`          // that still run in it
}

// Survey adds each run's Presence. client is nil outside Herdr.
func Survey(ctx context.Context, client *herdr.Client, all []Summary) {
	var live []herdr.Workspace
	reached := false
	if client != nil {
		var err error
		live, err = client.Workspaces(ctx)
		reached = err == nil
	}
	onEveryCore(len(all), func(i int) {
		s := &all[i]
		ids := workspaceIDs(s.Dir)
		switch {
		case len(ids) == 0:
		case !reached && exists(launched(s.Dir, "scratch")):
			s.Workspace = Unknown
		case slices.ContainsFunc(live, func(w herdr.Workspace) bool { return slices.Contains(ids, w.ID) }):
			s.Presence = presence(ctx, client, s.Dir, live)
		default:
			s.Workspace = Closed
		}
	})
}

// workspaceIDs lists every id that the run's workspace has had, without reading its journal.
func workspaceIDs(dir string) (ids []string) {
	states := record.StateDir + agent.WorkspaceKey
	entries, _ := os.ReadDir(filepath.Join(dir, states)) // a headless run has none
	for _, e := range entries {
		state, _ := journal.ReadFile(dir, path.Join(states, e.Name())) // an id that cannot be read matches nothing
		ids = append(ids, gjson.GetBytes(state, "id").Str)
	}
	return ids
}

// presence looks at the panes, since the id alone may be another workspace's by now.
func presence(ctx context.Context, client *herdr.Client, dir string, live []herdr.Workspace) Presence {
	r, err := Read(dir)
	if err != nil {
		return Presence{Workspace: Unknown}
	}
	w, _, err := r.Workspace(client)
	if err != nil {
		return Presence{Workspace: Unknown}
	}
	panes, err := w.Remaining(ctx)
	at := slices.IndexFunc(live, func(other herdr.Workspace) bool { return other.ID == w.State.ID })
	if err != nil {
		return Presence{Workspace: Unknown}
	} else if len(panes) == 0 || at < 0 {
		return Presence{Workspace: Closed}
	}
	return Presence{Open, live[at].Label, len(slices.DeleteFunc(panes, func(p herdr.Pane) bool { return p.Agent == "" }))}
}
