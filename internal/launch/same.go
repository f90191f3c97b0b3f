package launch

import (
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"

	"council/internal/chamber"
	"council/internal/git"
	"council/internal/record"
	"council/internal/runs"
)

// ErrNothingToReview is wrapped by the error for a change in which no file is for a reviewer to read.
var ErrNothingToReview = errors.New("there is nothing to review")

// Repeats reports whether the planned review would put the same question to the same seats as r did.
// The user may have dismissed more findings since, but may have taken no dismissal back.
func (p *Plan) Repeats(r *runs.Run) bool {
	l, err := r.Launch()
	if err != nil || r.Change == nil || r.Scripted || r.Protocol != p.Start.Protocol {
		return false
	}
	planned := func(path string) string { return p.files[path] }
	now := dismissedIn(planned)
	undone := func(f record.Finding) bool {
		return !slices.ContainsFunc(now, func(g record.Finding) bool { return reflect.DeepEqual(f, g) })
	}
	return reflect.DeepEqual(bearing(r.Settings), bearing(p.Start.Settings)) && slices.Equal(seating(l), seating(p.Launch)) &&
		slices.Equal(material(r.Start, r.Load), material(p.Start, planned)) && p.sameLeftOut(r.Change) &&
		!slices.ContainsFunc(dismissedIn(r.Load), undone)
}

// bearing is s without the settings that only say where and for how long a review runs.
func bearing(s record.Settings) record.Settings {
	s.Headless, s.Timeout, s.Wait, s.MaxTokens = false, 0, 0, 0
	return s
}

// seating describes the reviewers and clerks, whatever their names and order.
func seating(l chamber.Launch) (seats []string) {
	for _, spec := range l.Everyone() {
		kind, _ := json.Marshal(spec.Kind) //nolint:errchkjson // every run stores it so
		seats = append(seats, string(kind)+spec.Model)
	}
	slices.Sort(seats)
	return seats
}

// material is what a review's seats read, less the commits' ids and messages and what a follow-up recalls.
func material(s record.Start, load func(string) string) []string {
	texts := append(s.Patches(load), load(record.TaskFile))
	for _, a := range s.Attachments {
		if text := load(a.Path); !s.Change.IsDiff(text) && !strings.HasPrefix(a.Path, "earlier/") {
			texts = append(texts, a.Name, text)
		}
	}
	for _, h := range s.Handouts {
		texts = append(texts, h.Name, load(h.Path))
	}
	return texts
}

// sameLeftOut compares the files that the patch does not show, such as lock files, by what the two heads hold.
func (p *Plan) sameLeftOut(was *record.Change) bool {
	now := p.Start.Change
	if !slices.Equal(was.LeftOut, now.LeftOut) {
		return false
	}
	if len(now.LeftOut) == 0 {
		return true
	}
	if was.Of != record.OfCommit || now.Of != record.OfCommit { // no head holds what was uncommitted
		return false
	}
	changed, err := git.At(p.Launch.Cwd).List("diff-tree", "-r", "-z", "--name-only", was.Head, now.Head, "--")
	return err == nil && !slices.ContainsFunc(now.LeftOut, func(f record.ChangedFile) bool { return slices.Contains(changed, f.Path) })
}

func dismissedIn(load func(string) string) []record.Finding {
	var r record.Review
	_ = json.Unmarshal([]byte(load(record.DismissedFile)), &r) // a run without dismissals has no such file
	return r.Findings
}
