package runs

import (
	"council/herdr"
	"council/internal/agent"
	"council/internal/chamber"
	"council/internal/record"
)

// Launch returns the private half of the run's settings.
func (r *Run) Launch() (l chamber.Launch, err error) {
	if err = r.private(record.LaunchFile, &l); err == nil && r.Files[record.ProjectFile] != "" {
		err = r.private(record.ProjectFile, &l)
	}
	return l, err
}

// Workspace returns the run's workspace, and its launch. It can open panes only while the run is held.
func (r *Run) Workspace(client *herdr.Client) (*agent.Workspace, chamber.Launch, error) {
	l, err := r.Launch()
	if err != nil {
		return nil, l, err
	}
	h := &agent.Workspace{Herdr: client, Topic: r.Topic, RunDir: r.Dir, Scratch: l.Scratch, Snapshot: l.Snapshot}
	h.Save = func(key string, state any) error {
		return r.Log.Append(record.Saved, "", nil, record.StateFile(key, state))
	}
	return h, l, r.State(agent.WorkspaceKey, &h.State)
}

// Setup returns what a chamber needs to drive a run that is held. client is nil for a headless one.
func (r *Run) Setup(client *herdr.Client) (chamber.Setup, error) {
	w, l, err := r.Workspace(client)
	return chamber.Setup{Log: r.Log, Launch: l, Workspace: w}, err
}
