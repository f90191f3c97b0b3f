package runs

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"council/fusion"
	"council/internal/git"
	"council/internal/hint"
	"council/internal/journal"
	"council/internal/record"
	"council/internal/textfile"
)

// Project is the digest under which runs started in dir are filed. The path itself is private.
func Project(dir string) string {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	top, _ := git.Top(dir)
	return fusion.Tag(top)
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
	if isID(name) {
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

// Filed returns the id under which dir is one of the user's runs. A copy of a run is not.
func Filed(dir string) (id string, ok bool) {
	info, err := os.Stat(dir)
	is := func(path string) bool {
		other, failure := os.Stat(path)
		return err == nil && failure == nil && os.SameFile(info, other)
	}
	for _, id := range []string{recordedID(dir), filepath.Base(dir)} {
		if _, stale := StaleLink(id); isID(id) && !stale && is(filepath.Join(journal.Runs(), id)) {
			return id, true
		}
	}
	return "", false
}

// StaleLink reports whether id is filed as a link to a directory that no longer holds that run, and returns the link.
func StaleLink(id string) (link string, stale bool) {
	link = filepath.Join(journal.Runs(), id)
	_, err := os.Readlink(link)
	return link, isID(id) && err == nil && recordedID(link) != id
}

func isID(name string) bool { return name != "" && !strings.ContainsAny(name, "/.") }

func recordedID(dir string) string {
	first, _, _ := journal.Ends(dir) // without a journal there is none
	return gjson.GetBytes(first, "data.run").Str
}
