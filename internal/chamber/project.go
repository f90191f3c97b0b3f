package chamber

import (
	"encoding/json"
	"slices"
	"strings"

	"council/internal/journal"
	"council/internal/record"
	"council/internal/snapshot"
)

// A Project is the snapshot of a run that began without one. It is stored as record.ProjectFile, and overrides the Launch.
type Project struct {
	Snapshot string   `json:"snapshot"`
	Folder   string   `json:"folder,omitempty"`
	Notices  []string `json:"notices,omitempty"`
}

// CanOpenProject reports whether OpenProject would show a seat more than it has.
func (c *Chamber) CanOpenProject(step string) bool {
	return Step(c, step+"/possible", func() bool {
		reads := slices.ContainsFunc(c.Live(), func(s *Seat) bool { return s.spec.Can().ReadFiles })
		return c.Settings.Context == record.Neutral && reads && snapshot.IsProject(c.Cwd)
	})
}

// OpenProject goes on as with --context repo: it takes a snapshot, and gives every seat a new session in it.
func (c *Chamber) OpenProject(step string) {
	c.Do(step+"/snapshot", func() error {
		if c.Load(record.ProjectFile) != "" { // an earlier driver died before it recorded this step
			return nil
		}
		return c.setup.TakeSnapshot(func(p Project) error {
			text, _ := json.Marshal(p) // it is plain data
			return c.log.Append(record.Saved, "", nil, journal.Files{record.ProjectFile: string(text)})
		})
	})
	var p Project
	c.Must(json.Unmarshal([]byte(c.Load(record.ProjectFile)), &p))
	c.Settings.Context, c.setup.Workspace.Snapshot = record.Repo, p.Snapshot
	c.setup.Launch.Snapshot, c.setup.Launch.Folder = p.Snapshot, p.Folder
	for _, s := range Live(slices.Concat(c.seats, c.authors)) {
		c.retire(step+"/leave/"+s.spec.Key, s, "replaced")
		spec, replaced := s.spec, s.replaced
		spec.Key += "-project"
		*s = *c.seat(spec)
		s.replaced = replaced
	}
	c.Note(step, strings.Join(append([]string{"The researchers asked for the project, and were given a snapshot of it."}, p.Notices...), " "))
}
