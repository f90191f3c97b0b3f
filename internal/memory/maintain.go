package memory

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"council/internal/form"
	"council/internal/inert"
)

const (
	minor       = 3   // the highest importance of a minor entry
	shortLength = 160 // in characters
)

// Maintain merges duplicates, shortens minor entries, and renumbers ids that a
// merge of two branches doubled. Every original goes to the archive first. It
// returns a line for each thing it did.
func (s Store) Maintain() (done []string, err error) {
	err = s.change(func(entries []Entry) error {
		byWords, taken := map[string]*Entry{}, map[string]bool{}
		for i := range entries {
			e := &entries[i]
			series, _ := splitID(e.ID)
			// Only the same words in the same order are a duplicate: "from A to B" is not "to A from B".
			key := series + " " + form.Tidy(e.Text)
			if shortened(*e) {
				key = e.file // what was cut off may differ
			}
			var steps []func() error
			switch first := byWords[key]; {
			case first != nil:
				first.Importance, first.Pinned = max(first.Importance, e.Importance), first.Pinned || e.Pinned
				first.Confirmed = slices.MaxFunc([]time.Time{first.Confirmed, e.Confirmed}, time.Time.Compare)
				steps = append(steps, s.archiving(*e), s.saving(*first), func() error { return s.remove(*e) })
				done = append(done, fmt.Sprintf("merged %s into %s", e.ID, first.ID))
			case taken[e.ID]:
				old := *e
				e.ID = s.nextID(series)
				e.file = fileName(e.ID)
				steps = append(steps, s.saving(*e), func() error { return s.remove(old) })
				done = append(done, fmt.Sprintf("renumbered a second %s as %s", old.ID, e.ID))
			}
			if byWords[key] == nil {
				byWords[key], taken[e.ID] = e, true
			}
			if err := inOrder(steps...); err != nil {
				return err
			}
		}
		for _, e := range byWords {
			if e.Pinned || e.Importance > minor || len([]rune(e.Text)) <= shortLength {
				continue
			}
			short := *e
			short.Text = inert.Clip(e.Text, shortLength)
			if err := inOrder(s.archiving(*e), s.saving(short)); err != nil {
				return err
			}
			done = append(done, "shortened "+e.ID)
		}
		return nil
	})
	slices.Sort(done)
	return done, err
}

func shortened(e Entry) bool {
	return strings.HasSuffix(e.Text, "…") && len([]rune(e.Text)) == shortLength
}

func (s Store) saving(e Entry) func() error {
	return func() error { return s.save(live, e) }
}

// archiving writes a new file each time, so that no original is ever overwritten.
func (s Store) archiving(e Entry) func() error {
	e.file = ""
	return func() error { return s.save(archive, e) }
}

func inOrder(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}
