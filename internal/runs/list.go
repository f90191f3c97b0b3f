package runs

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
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
	dir := journal.Runs()
	entries, _ := os.ReadDir(dir) // there is none before the first run
	all := make([]Summary, len(entries))
	onEveryCore(len(entries), func(i int) { all[i] = summarise(dir, entries[i]) })
	all = slices.DeleteFunc(all, func(s Summary) bool { return s.Run == "" })
	slices.SortStableFunc(all, func(a, b Summary) int { return b.Started.Compare(a.Started) })
	return all
}

// onEveryCore calls work with each number below n.
func onEveryCore(n int, work func(i int)) {
	var workers sync.WaitGroup
	cores := runtime.GOMAXPROCS(0)
	for first := range cores {
		workers.Go(func() {
			for i := first; i < n; i += cores {
				work(i)
			}
		})
	}
	workers.Wait()
}

// summarise returns the zero Summary for an entry of dir that is no run.
func summarise(dir string, e os.DirEntry) Summary {
	s, linked := Summary{Run: e.Name(), Dir: filepath.Join(dir, e.Name())}, e.Type()&os.ModeSymlink != 0
	if linked {
		s.Dir, _ = os.Readlink(s.Dir)
	}
	first, last, err := journal.Ends(s.Dir)
	if err != nil {
		return Summary{}
	}
	start, end := gjson.GetBytes(first, "data"), gjson.ParseBytes(last)
	if linked && start.Get("run").Str != s.Run {
		return Summary{} // the linked directory holds another run by now
	}
	s.Started, s.Updated = gjson.GetBytes(first, "time").Time(), end.Get("time").Time()
	s.Pattern, s.Title, s.project = start.Get("settings.pattern").Str, start.Get("title").Str, start.Get("project").Str
	s.Scripted, s.Continues = start.Get("scripted").Bool(), start.Get("continues").Str
	if s.Pattern == "review" && json.Unmarshal([]byte(start.Get("change").Raw), &s.change) == nil && s.change != nil {
		s.Reviewed = report.Subject(s.change)
	}
	switch kind := end.Get("type").Str; {
	case kind == record.Finished || kind == record.Stopped:
		var finish record.Finish                                 // a stop has its status in the same place
		_ = json.Unmarshal([]byte(end.Get("data").Raw), &finish) // verify names any damage
		s.Status, s.Gist = finish.Status, finish.Gist
	case journal.Driven(s.Dir):
		s.Status = record.Running
	default:
		s.Status = leftAs(s.Dir)
	}
	return s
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
