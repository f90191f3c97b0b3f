package memory

import (
	"fmt"
	"slices"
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
			var steps []func() error
			switch first := byWords[key]; {
			case first != nil:
				first.Importance, first.Pinned = max(first.Importance, e.Importance), first.Pinned || e.Pinned
				first.Confirmed = slices.MaxFunc([]time.Time{first.Confirmed, e.Confirmed}, time.Time.Compare)
				steps = append(steps, s.saving(archive, *e), s.saving(live, *first), func() error { return s.remove(*e) })
				done = append(done, fmt.Sprintf("merged %s into %s", e.ID, first.ID))
			case taken[e.ID]:
				old := *e
				e.ID = s.nextID(series)
				e.file = fileName(e.ID)
				steps = append(steps, s.saving(live, *e), func() error { return s.remove(old) })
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
			if err := inOrder(s.saving(archive, *e), s.saving(live, short)); err != nil {
				return err
			}
			done = append(done, "shortened "+e.ID)
		}
		return nil
	})
	slices.Sort(done)
	return done, err
}

func (s Store) saving(folder string, e Entry) func() error {
	return func() error { return s.save(folder, e) }
}

func inOrder(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}
