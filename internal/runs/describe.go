package runs

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"council/fusion"
	"council/internal/journal"
	"council/internal/record"
)

// Describe adds what the ends of a journal do not say: the project's path, which is private, and the gist of a stored run.
func Describe(all []Summary) {
	onEveryCore(len(all), func(i int) {
		if s := &all[i]; s.Status.Over() && s.Label == "" {
			s.Gist = storedGist(s.Dir)
		}
	})
	paths := map[string]string{} // by digest
	for i := range all {
		if s := &all[i]; paths[s.project] == "" {
			paths[s.project] = projectPath(s)
		}
	}
	for i := range all {
		all[i].Project = paths[all[i].project]
	}
}

// launched reads one field of a run's launch, unchecked.
func launched(dir, field string) string {
	launch, _ := journal.ReadFile(dir, record.LaunchFile) // a copy may have none
	return gjson.GetBytes(launch, field).Str
}

// projectPath looks for the run's digest above where it worked, so that it finds a project that is gone, too.
// It finds none for a demo that worked in a sample.
func projectPath(s *Summary) string {
	cwd := launched(s.Dir, "cwd")
	resolved, _ := filepath.EvalSymlinks(cwd)
	for _, dir := range []string{cwd, resolved} {
		for below := ""; filepath.IsAbs(dir) && dir != below; dir, below = filepath.Dir(dir), dir {
			if fusion.Tag(dir) == s.project {
				return dir
			}
		}
	}
	return ""
}

// storedGist works out the gist of a run whose finish has none.
func storedGist(dir string) record.Gist {
	run := storedOutcome(dir)
	if run == nil {
		return record.Gist{}
	}
	run.Files = nil // the gist needs none of them
	return (&Run{Run: run, Dir: dir}).Digest().Gist(run)
}

// storedOutcome reads a finished run, or returns nil. For speed it checks no hash, and decodes only the events that bear on the outcome.
func storedOutcome(dir string) *record.Run {
	data, _ := os.ReadFile(filepath.Join(dir, journal.Name)) // verify names any damage
	var events []journal.Event
	outcome := ""
	for _, line := range slices.Backward(bytes.Split(data, []byte("\n"))) {
		kind := gjson.GetBytes(line, "type").Str
		switch kind {
		case record.Finished:
			outcome = gjson.GetBytes(line, "step").Str
		case record.Stepped:
			if gjson.GetBytes(line, "step").Str != outcome {
				continue
			}
		case record.Started, record.Judged, record.Dropped:
		default:
			continue
		}
		var e journal.Event
		if json.Unmarshal(line, &e) == nil {
			events = append(events, e)
		}
	}
	slices.Reverse(events)
	run, err := record.Fold(events)
	if err != nil || run.Outcome == nil || !run.Outcome.Status.Over() {
		return nil
	}
	return run
}

// Matches reports whether each of words, in any case, is in what describes the run or in its whole task.
// Of a review, the branch, the changed files and the findings count too.
func (s Summary) Matches(words []string) bool {
	if len(words) == 0 {
		return true
	}
	task, _ := journal.ReadFile(s.Dir, record.TaskFile) // the title is left to match
	fields := []string{s.Run, s.Pattern, string(s.Status), s.Title, s.Label, s.Verdict, s.Summary, filepath.Base(s.Project), string(task)}
	if s.Scripted {
		fields = append(fields, "demo")
	}
	if c := s.change; c != nil {
		fields = append(fields, c.Project, c.Branch, c.Subject)
		for _, f := range slices.Concat(c.Files, c.LeftOut) {
			fields = append(fields, f.Path, f.From)
		}
	}
	hasAll := func(fields []string) bool {
		text := strings.ToLower(strings.Join(fields, "\n"))
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, strings.ToLower(word)) })
	}
	return hasAll(fields) || s.change != nil && hasAll(append(fields, findingsWords(s.Dir)...))
}

// findingsWords is what the reports of a finished review say.
func findingsWords(dir string) (words []string) {
	run := storedOutcome(dir)
	if run == nil || run.Outcome.Review == nil {
		return nil
	}
	for _, f := range slices.Concat(run.Outcome.Review.Findings, run.Outcome.Review.Fixed) {
		for _, r := range f.Reports {
			words = append(words, r.Path, r.Title, r.Why, r.Fix)
		}
	}
	return words
}
