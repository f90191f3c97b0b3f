package chamber

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"council/internal/agent"
	"council/internal/inert"
	"council/internal/journal"
	"council/internal/record"
	"council/internal/snapshot"
	"council/internal/worktree"
)

// A Seat is a researcher, as a pattern knows it.
type Seat struct {
	Name string

	spec      agent.Spec
	agent     agent.Seat
	saved     string // its state as last stored
	snapshot  bool   // it works in the run's snapshot, or in a copy of that
	dropped   bool
	restarted bool
	replaced  int // how many held its name before it
}

// HasFiles reports whether the seat can read files, and so build.
func (s *Seat) HasFiles() bool { return s.spec.Kind.Sort != agent.APIModel }

// Place gives a seat of a run its directory and flags. Seats that are held read-only
// share the snapshot, or the user's directory if the run has none; any other gets a copy of its own.
func Place(spec agent.Spec, s record.Settings, l Launch, inHerdr bool) agent.Spec {
	spec.Key, spec.Web, spec.Neutral = cmp.Or(spec.Key, inert.Slug(spec.Name)), s.Web == "on", s.Context == record.Neutral
	spec.Transport = spec.Kind.Transport(inHerdr)
	spec.Dir, spec.OwnDir = filepath.Join(l.Scratch, spec.Key), true
	shared, settings := l.Cwd, l.Cwd
	if l.Snapshot != "" {
		shared, settings = l.Snapshot, "" // the project's own are inert there
	}
	if level, _ := spec.Kind.Enforcement(spec.Transport, settings); !spec.Neutral && level == agent.Enforced {
		spec.Dir, spec.OwnDir = shared, l.Snapshot != ""
	}
	return spec
}

func (c *Chamber) seat(spec agent.Spec) *Seat {
	spec = Place(spec, c.Settings, c.setup.Launch, c.setup.Workspace.Herdr != nil)
	s := c.sit(spec)
	s.snapshot = c.Snapshot() != "" && !spec.Neutral
	return s
}

func (c *Chamber) sit(spec agent.Spec) *Seat {
	var state agent.State
	c.restore(spec.Key, &state)
	newSeat := c.setup.NewSeat
	if newSeat == nil {
		newSeat = c.setup.Workspace.Seat
	}
	return &Seat{Name: spec.Name, spec: spec, agent: newSeat(spec, state), saved: fmt.Sprint(state)}
}

// Visit gives s a separate session in the target, with edit flags if edit is
// set. No other session ever has them. End it with Leave.
func (c *Chamber) Visit(s *Seat, id string, target worktree.Target, edit bool) *Seat {
	spec := s.spec
	spec.Key += "-" + inert.Slug(id)
	spec.Dir, spec.OwnDir, spec.Edit, spec.Neutral = target.Dir, target.Branch != "", edit, false
	return c.sit(spec)
}

// Leave ends a visit.
func (c *Chamber) Leave(s *Seat) { c.retire("leave/"+s.spec.Key, s, "done") }

func (c *Chamber) retire(id string, s *Seat, why string) {
	Record(c, record.Stepped, id, func(files journal.Files) bool {
		s.agent.Retire(c.ctx, why)
		s.keep(files)
		return true
	})
}

// keep adds the seat's state to files, if it has changed.
func (s *Seat) keep(files journal.Files) {
	state := s.agent.State()
	if now := fmt.Sprint(state); now != s.saved {
		s.saved = now
		maps.Copy(files, record.StateFile(s.spec.Key, state))
	}
}

// Snapshot returns the root of the project as it stood at launch, or "" unless the run has --context repo.
// snapshot.Path finds a file under it. It goes when the run ends, so read it only in a Step.
func (c *Chamber) Snapshot() string { return c.setup.Launch.Snapshot }

// furnish makes the seat's directory. Temporary directories may be gone after a pause.
func (c *Chamber) furnish(s *Seat) {
	c.Must(os.MkdirAll(c.setup.Launch.Scratch, 0o700))
	if _, err := os.Stat(c.Snapshot()); s.snapshot && err != nil {
		c.Must(fmt.Errorf("the run's snapshot of the project is gone; put it back, or start a new run: %w", err))
	}
	if s.snapshot {
		c.handOut(c.Snapshot())
	}
	if _, err := os.Stat(s.spec.Dir); err == nil {
		return
	} else if filepath.Dir(s.spec.Dir) != c.setup.Launch.Scratch {
		c.Must(fmt.Errorf("the directory that the run works in is gone; put it back (a worktree: git worktree add DIR BRANCH): %w", err))
	}
	part := s.spec.Dir + ".part"
	c.Must(os.RemoveAll(part))
	c.Must(os.Mkdir(part, 0o700))
	switch {
	case s.snapshot:
		c.Must(snapshot.Copy(c.Snapshot(), part))
	case !s.spec.Neutral:
		c.Must(snapshot.CopyProject(c.Cwd, part))
	case c.hasHandouts(s):
		c.handOut(part)
	}
	c.Must(os.Rename(part, s.spec.Dir))
}

// Bench returns every seat in the order of launch, which is private.
func (c *Chamber) Bench() []*Seat { return slices.Clone(c.seats) }

// Authors returns the seats that write and have no vote, in the order in which they are called on.
func (c *Chamber) Authors() []*Seat { return slices.Clone(c.authors) }

// FirstAuthor returns the first of Authors, or none if the pattern has none.
func (c *Chamber) FirstAuthor() []*Seat { return c.Authors()[:min(len(c.authors), 1)] }

// Live returns the seats that have not been dropped, in the order of their names.
func (c *Chamber) Live() []*Seat { return Live(c.seats) }

// Live returns those of seats that have not been dropped, in the order of their names.
func Live(seats []*Seat) []*Seat {
	live := slices.DeleteFunc(slices.Clone(seats), func(s *Seat) bool { return s.dropped })
	slices.SortFunc(live, func(a, b *Seat) int { return strings.Compare(a.Name, b.Name) })
	return live
}

// Without returns seats less s.
func Without(seats []*Seat, s *Seat) []*Seat {
	return slices.DeleteFunc(slices.Clone(seats), func(other *Seat) bool { return other == s })
}

// Attendance is "2 of 3" out of all the seats of the launch, so that a shrunken council says so.
func (c *Chamber) Attendance(n int) string { return fmt.Sprintf("%d of %d", n, len(c.seats)) }

// Shuffled returns items in an order that depends only on the seed and id.
func Shuffled[T any](c *Chamber, id string, items []T) []T {
	items = slices.Clone(items)
	c.Rand(id).Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

// consent asks before a kind sits that nothing holds read-only.
func (c *Chamber) consent() {
	if kinds := c.unenforced(); len(kinds) > 0 && c.mode != preview {
		c.askUnenforced("unenforced", kinds, "start nothing")
	}
}

// unheld counts both transports, since a run that began in panes can be resumed headless.
func unheld(k agent.Kind) bool {
	return k.ReadOnly == agent.Unenforced || k.HeadlessReadOnly == agent.Unenforced
}

// unenforced lists the kinds of the launch, the backup among them, that nothing holds read-only.
func (c *Chamber) unenforced() (kinds []string) {
	for _, spec := range c.setup.Launch.WithBackup() {
		if unheld(spec.Kind) && !slices.Contains(kinds, spec.Kind.Name) {
			kinds = append(kinds, spec.Kind.Name)
		}
	}
	return kinds
}

func (c *Chamber) askUnenforced(step string, kinds []string, stopMeans string, more ...record.Choice) record.Answer {
	return c.checkpoint(record.Question{
		ID: "unenforced", Step: step, Text: "A researcher cannot be held read-only: it could change any of your files.",
		Choices: append([]record.Choice{{Name: "stop", Means: stopMeans}, {Name: "proceed", Means: "seat it, and watch its working directory"}}, more...),
	}, "Not enforced: "+strings.Join(kinds, ", ")+`. If a custom command cannot write, set read_only = "enforced" for it in the config.`)
}
