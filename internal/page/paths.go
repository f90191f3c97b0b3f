package page

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"council/internal/runs"
)

// places maps each path of the sender's that the run knows to what the page says instead.
func places(r *runs.Run) map[string]string {
	known := artifactPlaces(r)
	// Each of these may be missing, as in a copy without private/, and then has nothing to hide.
	launch, _ := r.Launch()
	home, _ := os.UserHomeDir()
	var target struct{ Dir, Root string }
	_ = json.Unmarshal(r.Steps["target"], &target)
	known[home], known[r.Dir], known[launch.Scratch], known[launch.Output] = "~", "[run]", "[scratch]", "[output]"
	known[launch.Cwd], known[launch.Snapshot], known[target.Dir] = "[project]", "[project]", "[project]"
	if target.Root != "" {
		delete(known, target.Dir)
		known[target.Root] = "[worktree]"
	}
	maps.DeleteFunc(known, func(p, _ string) bool { return len(p) < 2 || !strings.Contains(p, "/") })
	return known
}

// artifactPlaces is the part of places for the artifacts outside the project.
func artifactPlaces(r *runs.Run) map[string]string {
	var names []string
	for _, a := range r.Attachments {
		names = append(names, a.Name)
	}
	for _, h := range r.Handouts {
		quoted := strconv.Quote(h.Name) // as prompts spell it
		names = append(names, h.Name, quoted[1:len(quoted)-1])
	}
	known, notices := map[string]string{}, strings.Join(r.Notices, "\n")
	for _, name := range names {
		if !path.IsAbs(name) && !strings.HasPrefix(name, "../") && !strings.HasPrefix(name, "~") {
			continue
		}
		known[name] = "…/" + path.Base(name)
		// Of an attached directory, notices name the files that were skipped, which may lie higher up. /etc and /tmp are nobody's.
		for below, dir := name, path.Dir(name); strings.Count(dir, "/") > 1; below, dir = dir, path.Dir(dir) {
			if below == name || strings.Count(notices, dir+"/") > strings.Count(notices, below+"/") {
				known[dir] = "…"
			}
		}
	}
	return known
}

// hider returns a function that replaces those paths wherever they stand whole, the longest first.
func hider(known map[string]string) func(string) string {
	if len(known) == 0 {
		return func(text string) string { return text }
	}
	paths := slices.SortedFunc(maps.Keys(known), func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for i, p := range paths {
		paths[i] = regexp.QuoteMeta(p)
	}
	// A match with a letter on either side is another name: /home/al is not in /home/alice, nor /app in src/app.
	// A diff's a/ and b/ are no such letters.
	find := regexp.MustCompile(`(?:[A-Za-z0-9]{2})?(?:` + strings.Join(paths, "|") + `)(?:-?[A-Za-z0-9])?`)
	return func(text string) string {
		return find.ReplaceAllStringFunc(text, func(found string) string { return cmp.Or(known[found], found) })
	}
}
