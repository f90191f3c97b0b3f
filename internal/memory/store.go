package memory

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"council/internal/durable"
	"council/internal/inert"
	"council/internal/textfile"
)

// A Store is a project's .council folder.
type Store struct {
	Dir string
}

const (
	live    = "memory"
	archive = "archive" // originals and forgotten ids; it keeps every id taken
	version = "council memory, format 1"
)

// ErrNone means that the project has no memory yet.
var ErrNone = errors.New("this project has no memory; start one with: council memory init")

// Init gives a project a memory, and leaves an existing one as it is.
func Init(project string) (Store, error) {
	s, err := Open(project)
	if !errors.Is(err, ErrNone) {
		return s, err
	}
	return s, errors.Join(s.write(".gitignore", "lock\n"), s.write("FORMAT", version+"\n"))
}

// Open finds a project's memory.
func Open(project string) (Store, error) {
	s := Store{filepath.Join(project, ".council")}
	text, err := textfile.Read(filepath.Join(s.Dir, "FORMAT"), nil, 1<<10)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = ErrNone
	case err == nil && strings.TrimSpace(text) != version:
		err = fmt.Errorf("%s/FORMAT does not say %q: it is damaged, or from a newer council", s.Dir, version)
	}
	return s, err
}

// write stays inside the folder, whatever links a cloned repository has put there.
func (s Store) write(path, content string) error {
	path = filepath.Join(s.Dir, path)
	for _, dir := range []string{s.Dir, filepath.Dir(path)} {
		if info, err := os.Lstat(dir); err == nil && !info.IsDir() {
			return fmt.Errorf("%s is not a plain directory", dir)
		}
	}
	if err := durable.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	return durable.WriteFile(path, content, 0o644, s.Dir)
}

func (s Store) names(folder string) []string {
	files, _ := os.ReadDir(filepath.Join(s.Dir, folder)) // git keeps no empty folder
	var names []string
	for _, f := range files {
		if f.Type().IsRegular() && strings.HasSuffix(f.Name(), ".md") && !strings.HasPrefix(f.Name(), ".") {
			names = append(names, f.Name())
		}
	}
	return names
}

// Entries reads every entry, oldest first. A damaged file is left alone and named in damaged.
func (s Store) Entries() (entries []Entry, damaged []error) {
	names := s.names(live)
	read, errs := make([]Entry, len(names)), make([]error, len(names))
	var wg sync.WaitGroup
	workers := runtime.NumCPU()
	for w := range workers {
		wg.Go(func() {
			for i := w; i < len(names); i += workers {
				var text string
				if text, errs[i] = textfile.Read(filepath.Join(s.Dir, live, names[i]), nil, 256<<10); errs[i] == nil {
					read[i], errs[i] = parse(names[i], text)
				}
			}
		})
	}
	wg.Wait()
	for i, err := range errs {
		if err != nil {
			damaged = append(damaged, fmt.Errorf(".council/%s/%s is damaged: %w", live, names[i], err))
		} else {
			entries = append(entries, read[i])
		}
	}
	slices.SortStableFunc(entries, func(a, b Entry) int {
		return cmp.Or(a.Created.Compare(b.Created), len(a.ID)-len(b.ID))
	})
	return entries, damaged
}

// change runs edit while no other process can change the memory.
func (s Store) change(edit func(entries []Entry) error) error {
	lock := flock.New(filepath.Join(s.Dir, "lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	entries, _ := s.Entries()
	return edit(entries)
}

func (s Store) save(folder string, e Entry) error {
	return s.write(filepath.Join(folder, cmp.Or(e.file, fileName(e.ID))), e.format())
}

func fileName(id string) string { return id + "." + strings.ToLower(rand.Text()[:4]) + ".md" }

func (s Store) remove(e Entry) error { return durable.Remove(filepath.Join(s.Dir, live, e.file)) }

// last is the highest number that a series has ever given out.
func (s Store) last(series string) (highest int) {
	for _, name := range append(s.names(live), s.names(archive)...) {
		if of, n := splitID(idOf(name)); of == series {
			highest = max(highest, n)
		}
	}
	return highest
}

func (s Store) nextID(series string) string { return fmt.Sprintf("%s-%03d", series, s.last(series)+1) }

// Consultations is how many decisions were ever recorded.
func (s Store) Consultations() int { return s.last("S") }

// Series is the start of the ids of a role's lessons; with no role, of decisions.
func Series(role string) string {
	if role == "" {
		return "S"
	}
	return "M-" + cmp.Or(inert.Slug(role), "role")
}

// A Note is something to remember.
type Note struct {
	Role       string // empty for the decision
	Text       string
	Importance int
}

// Record stores a run's notes and returns their ids. Repeating it stores nothing twice.
func (s Store) Record(run string, notes []Note, now time.Time) (ids []string, err error) {
	err = s.change(func(entries []Entry) error {
		for _, n := range notes {
			e := Entry{Importance: min(max(n.Importance, 1), 10), Created: now, Confirmed: now, Run: run, Text: strings.TrimSpace(inert.Text(n.Text))}
			if i := slices.IndexFunc(entries, func(old Entry) bool {
				series, _ := splitID(old.ID)
				return old.Run == run && old.Text == e.Text && series == Series(n.Role)
			}); i >= 0 {
				ids = append(ids, entries[i].ID)
				continue
			}
			e.ID = s.nextID(Series(n.Role))
			if err := s.save(live, e); err != nil {
				return err
			}
			ids = append(ids, e.ID)
		}
		return nil
	})
	return ids, err
}

func (s Store) with(id string, edit func(Entry) error) error {
	return s.change(func(entries []Entry) error {
		switch entries = slices.DeleteFunc(entries, func(e Entry) bool { return !strings.EqualFold(e.ID, id) }); len(entries) {
		case 0:
			return fmt.Errorf("the memory has no readable entry %s", id)
		case 1:
			return edit(entries[0])
		}
		return fmt.Errorf("%d entries have the id %s; council memory maintain renumbers them", len(entries), id)
	})
}

// Pin sets whether an entry is always loaded.
func (s Store) Pin(id string, pinned bool) error {
	return s.with(id, func(e Entry) error { e.Pinned = pinned; return s.save(live, e) })
}

// Confirm says that an entry still holds.
func (s Store) Confirm(id string, now time.Time) error {
	return s.with(id, func(e Entry) error { e.Confirmed = now; return s.save(live, e) })
}

// Forget removes an entry's text, from the archive too. Its id stays taken.
func (s Store) Forget(id string) error {
	return s.with(id, func(e Entry) error {
		e.Text = "Forgotten."
		err := s.save(archive, e)
		for _, name := range s.names(archive) {
			if err == nil && idOf(name) == e.ID && name != e.file {
				err = durable.Remove(filepath.Join(s.Dir, archive, name))
			}
		}
		if err != nil {
			return err
		}
		return s.remove(e)
	})
}
