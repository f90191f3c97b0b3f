package runs

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"council/internal/journal"
	"council/internal/record"
	"council/internal/report"
)

// A Summary is one line of the list of runs.
type Summary struct {
	Run       string        `json:"run"`
	Dir       string        `json:"dir"`
	Started   time.Time     `json:"started"`
	Pattern   string        `json:"pattern"`
	Status    record.Status `json:"status"`
	Title     string        `json:"title"`
	Updated   time.Time     `json:"updated"` // when the last event was recorded
	Scripted  bool          `json:"scripted,omitempty"`
	Continues string        `json:"continues,omitempty"`
	Reviewed  string        `json:"reviewed,omitempty"` // what a review is of
	record.Gist

	// Describe adds the project's path, and Survey the workspace.
	Project string `json:"project,omitempty"`
	Presence

	project string // its digest
	change  *record.Change
}

// From reports whether the run was started from the project with this digest.
func (s Summary) From(project string) bool { return s.project == project }

// Reviews reports whether the run is a review whose patch has just these files.
func (s Summary) Reviews(files []record.ChangedFile) bool {
	return s.change != nil && slices.Equal(s.change.Files, files)
}

// List returns the user's runs, the latest first. Of most journals it reads only the two ends.
func List() []Summary {
	all := []Summary{}
	entries, _ := os.ReadDir(journal.Runs()) // there is none before the first run
	for _, e := range entries {
		s := Summary{Run: e.Name(), Dir: filepath.Join(journal.Runs(), e.Name())}
		if e.Type()&os.ModeSymlink != 0 {
			s.Dir, _ = os.Readlink(s.Dir)
		}
		first, last, err := journal.Ends(s.Dir)
		if err != nil {
			continue
		}
		start := gjson.GetManyBytes(first, "time", "data.settings.pattern", "data.title", "data.project", "data.run", "data.scripted", "data.continues")
		if start[4].Str != s.Run && e.Type()&os.ModeSymlink != 0 {
			continue // the linked directory holds another run by now
		}
		s.Started, s.Pattern, s.Title, s.project = start[0].Time(), start[1].Str, start[2].Str, start[3].Str
		s.Updated, s.Scripted, s.Continues = gjson.GetBytes(last, "time").Time(), start[5].Bool(), start[6].Str
		if s.Pattern == "review" && json.Unmarshal([]byte(gjson.GetBytes(first, "data.change").Raw), &s.change) == nil && s.change != nil {
			s.Reviewed = report.Subject(s.change)
		}
		if kind := gjson.GetBytes(last, "type").Str; kind == record.Finished || kind == record.Stopped {
			var end record.Finish                                              // a stop has its status in the same place
			_ = json.Unmarshal([]byte(gjson.GetBytes(last, "data").Raw), &end) // verify names any damage
			s.Status, s.Gist = end.Status, end.Gist
		} else if journal.Driven(s.Dir) {
			s.Status = record.Running
		} else {
			s.Status = leftAs(s.Dir)
		}
		all = append(all, s)
	}
	slices.SortFunc(all, func(a, b Summary) int { return b.Started.Compare(a.Started) })
	return all
}

// leftAs is the status of a run that nobody drives, and whose last event does not state one. That event
// may be of a type from a later version, which changes nothing; a run that does go on records that first.
func leftAs(dir string) record.Status {
	events, _, _ := journal.Read(dir) // verify names any damage
	for _, e := range slices.Backward(events) {
		switch e.Type {
		case record.Finished, record.Stopped:
			return record.Status(gjson.GetBytes(e.Data, "status").Str)
		case record.Answered, record.Resumed:
			return record.Interrupted
		}
	}
	return record.Interrupted
}
