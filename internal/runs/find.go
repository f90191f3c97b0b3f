package runs

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"council/fusion"
	"council/internal/hint"
	"council/internal/journal"
	"council/internal/record"
	"council/internal/textfile"
	"council/internal/workdir"
)

// Project is the digest under which runs started in dir are filed. The path itself is private.
func Project(dir string) string {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	top, _ := workdir.Project(dir)
	return fusion.Tag(top)
}

// A Summary is one line of the list of runs.
type Summary struct {
	Run     string        `json:"run"`
	Dir     string        `json:"dir"`
	Started time.Time     `json:"started"`
	Pattern string        `json:"pattern"`
	Status  record.Status `json:"status"`
	Title   string        `json:"title"`

	project string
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
		start := gjson.GetManyBytes(first, "time", "data.settings.pattern", "data.title", "data.project", "data.run")
		if start[4].Str != s.Run && e.Type()&os.ModeSymlink != 0 {
			continue // the linked directory holds another run by now
		}
		s.Started, s.Pattern, s.Title, s.project = start[0].Time(), start[1].Str, start[2].Str, start[3].Str
		if kind := gjson.GetBytes(last, "type").Str; kind == record.Finished || kind == record.Stopped {
			s.Status = record.Status(gjson.GetBytes(last, "data.status").Str)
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

// Find returns the directory of a run given as an id, a unique prefix of one, "last", or a path.
// from is the absolute directory where a relative path starts, and whose project "last" looks in.
func Find(from, name string) (string, error) {
	const try = "council list shows your runs"
	if name == "last" {
		project := Project(from)
		for _, s := range List() {
			if s.project == project {
				return s.Dir, nil
			}
		}
		return "", hint.With(errors.New("no run was started from this project"), try)
	}
	if name != "" && !strings.ContainsAny(name, "/.") {
		if dir, err := filepath.EvalSymlinks(filepath.Join(journal.Runs(), name)); err == nil {
			return dir, nil
		}
	}
	path := filepath.Clean(textfile.Source{Dir: from}.Path(name))
	for _, file := range []string{journal.Name, record.TaskFile} { // a run without its journal is still one to verify
		if _, err := os.Stat(filepath.Join(path, file)); err == nil && name != "" {
			return path, nil
		}
	}
	matches := slices.DeleteFunc(List(), func(s Summary) bool {
		return name == "" || !strings.HasPrefix(s.Run, name) && !strings.HasPrefix(s.Run, "council-"+name)
	})
	switch len(matches) {
	case 0:
		return "", hint.With(fmt.Errorf("there is no run %q", name), try)
	case 1:
		return matches[0].Dir, nil
	}
	return "", hint.With(fmt.Errorf("%q fits %d runs, such as %s and %s", name, len(matches), matches[0].Run, matches[1].Run), try)
}
