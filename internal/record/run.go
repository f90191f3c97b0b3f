// Package record says what a run is: its turns, documents, tallies and outcome,
// folded from its journal.
package record

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"council/internal/journal"
	"council/transcript"
)

// A Turn is one attempt by one seat. Its Result is nil until it has ended.
type Turn struct {
	ID string
	Sent
	Since time.Time
	*Result
}

// Usable reports whether the turn gave a reply that counts.
func (t *Turn) Usable() bool { return t.State() == Replied }

// A TurnState is how far a turn has come.
type TurnState int

// The states of a turn.
const (
	Unsent   TurnState = iota
	InFlight           // sent, or about to be, and not ended
	Replied
	Faulted
	Experimented // it replied with a script, and is asked again
)

// State is how far t has come. A turn that is not recorded is nil.
func (t *Turn) State() TurnState {
	switch {
	case t == nil:
		return Unsent
	case t.Result == nil:
		return InFlight
	case t.Fault != "":
		return Faulted
	case t.Script:
		return Experimented
	}
	return Replied
}

// Words says how the turn went, for people.
func (t *Turn) Words() string {
	switch t.State() {
	case Replied:
		return "replied"
	case Experimented:
		return "wrote an experiment"
	case Faulted:
		return "failed: " + t.Fault
	default:
		return "no reply yet"
	}
}

// A Run is everything that the journal says.
type Run struct {
	Start
	Format int // of the run directory
	Began  time.Time
	Head   string
	Files  map[string]string // path to hash

	Turns     map[string]*Turn
	Steps     map[string]json.RawMessage // the data of every replayable step
	Documents map[string]Document        // by path
	Fusion    *Fusion
	Counts    []Count
	Verdict   *Verdict
	Scripts   map[string]Experiment // by step
	Questions map[string]Question   // by step
	Answers   map[string]Answer     // by step
	Drops     []Drop
	Replaced  []Drop
	Notes     map[string]string // by step
	States    map[string]string // key to private file
	Reports   []string

	// Path has the turns and steps that a replay has to reach, in the order of the journal.
	Path     []string
	answered map[string]int // for each answer, the length of Path when it was given

	// At most one of these is set, by the last event.
	Stop    *Stop
	Outcome *Outcome
}

// Fold applies events in order.
func Fold(events []journal.Event) (*Run, error) {
	r := &Run{
		Files: map[string]string{}, Turns: map[string]*Turn{}, Steps: map[string]json.RawMessage{},
		Documents: map[string]Document{}, Questions: map[string]Question{}, Answers: map[string]Answer{},
		Scripts: map[string]Experiment{}, Notes: map[string]string{}, States: map[string]string{}, answered: map[string]int{},
	}
	for i, e := range events {
		if err := r.Apply(e); err != nil {
			return r, fmt.Errorf("%s: line %d: %w", journal.Name, i+1, err)
		}
	}
	return r, nil
}

func with[T any](e journal.Event, use func(T)) error {
	var v T
	err := json.Unmarshal(e.Data, &v)
	if err == nil {
		use(v)
	}
	return err
}

// Apply adds one event. Types that it does not know only add their files.
func (r *Run) Apply(e journal.Event) error {
	r.Head = e.Hash
	maps.Copy(r.Files, e.Files)
	for file := range e.Files {
		if key, ok := strings.CutPrefix(path.Dir(file), StateDir); ok {
			r.States[key] = file
		}
	}
	if Known(e.Type) {
		r.Stop, r.Outcome = nil, nil
	}
	if isStep(e.Type) {
		r.Steps[e.Step] = e.Data
	}
	if isStep(e.Type) || e.Type == SentTurn {
		r.Path = append(r.Path, e.Step)
	}
	switch e.Type {
	case Started:
		r.Start, r.Began, r.Format = Start{Settings: Settings{Wait: DefaultWait}}, e.Time, e.Format
		err := json.Unmarshal(e.Data, &r.Start)
		if r.Format == 1 {
			r.Protocol = cmp.Or(r.Protocol, r.Settings.Pattern+"/1")
		}
		return err
	case SentTurn:
		return with(e, func(s Sent) { r.Turns[e.Step] = &Turn{ID: e.Step, Sent: s, Since: e.Time} })
	case EndedTurn:
		if r.Turns[e.Step] == nil {
			return fmt.Errorf("turn %s ends but was never sent", e.Step)
		}
		return with(e, func(res Result) { r.Turns[e.Step].Result = &res })
	case Wrote:
		return with(e, func(d Document) { r.Documents[d.Path] = d })
	case Fused:
		return with(e, func(f Fusion) { r.Fusion = &f })
	case Counted:
		return with(e, func(c Count) { r.Counts = append(r.Counts, c) })
	case Judged:
		return with(e, func(v Verdict) { r.Verdict = &v })
	case Ran:
		return with(e, func(x Experiment) { r.Scripts[e.Step] = x })
	case Asked:
		return with(e, func(q Question) { r.Questions[e.Step] = q })
	case Answered:
		return with(e, func(a Answer) { r.answer(e.Step, a) })
	case Dropped:
		return with(e, func(d Drop) { r.Drops = append(r.Drops, d) })
	case Replaced:
		return with(e, func(d Drop) { r.Replaced = append(r.Replaced, d) })
	case Noted:
		return with(e, func(text string) { r.Notes[e.Step] = text })
	case Stopped:
		return with(e, func(s Stop) { r.Stop = &s })
	case Finished:
		return errors.Join(
			with(e, func(f Finish) { r.Reports = append(r.Reports, f.Report) }),
			with(journal.Event{Data: r.Steps[e.Step]}, func(o Outcome) { r.Outcome = new(r.Upgraded(o)) }),
		)
	}
	return nil
}

// answer records an answer. If it replaces an earlier one, the steps and notes since then are dropped, since a replay will skip them.
func (r *Run) answer(step string, a Answer) {
	if from, again := r.answered[step]; again && from <= len(r.Path) {
		for _, id := range r.Path[from:] {
			delete(r.Notes, id)
		}
		r.Path = r.Path[:from]
	}
	r.Answers[step], r.answered[step] = a, len(r.Path)
}

// LastCount is the last round of ballots, or the zero value.
func (r *Run) LastCount() Count {
	if len(r.Counts) == 0 {
		return Count{}
	}
	return r.Counts[len(r.Counts)-1]
}

// Status is where the run stands; driven says whether a driver has locked it.
func (r *Run) Status(driven bool) Status {
	switch {
	case driven:
		return Running
	case r.Outcome != nil:
		return r.Outcome.Status
	case r.Stop != nil:
		return r.Stop.Status
	}
	return Interrupted
}

// Pending returns the question at which the run is paused.
func (r *Run) Pending() (Question, bool) {
	if r.Stop == nil {
		return Question{}, false
	}
	q, ok := r.Questions[r.Stop.Question]
	return q, ok
}

// Ordered returns the turns by phase and id, whatever order they ended in.
func (r *Run) Ordered() []*Turn {
	return slices.SortedFunc(maps.Values(r.Turns), func(a, b *Turn) int {
		return cmp.Or(cmp.Compare(a.Phase, b.Phase), cmp.Compare(a.ID, b.ID))
	})
}

// Seats lists the pseudonyms that have taken a turn.
func (r *Run) Seats() []string {
	var seats []string
	for _, t := range r.Turns {
		seats = append(seats, t.Seat)
	}
	slices.Sort(seats)
	return slices.Compact(seats)
}

// Usage sums what the CLIs reported for a seat, or for all if seat is empty.
func (r *Run) Usage(seat string) (sum transcript.Usage) {
	for _, t := range r.Ordered() {
		if t.Result != nil && (seat == "" || t.Seat == seat) {
			sum = sum.Plus(t.Usage)
		}
	}
	return sum
}

// Normalisations lists every approval that did not count as one, and why.
func (r *Run) Normalisations() []string {
	var lines []string
	for _, c := range r.Counts {
		for _, v := range c.Votes {
			if v.Vote != v.Stated {
				lines = append(lines, fmt.Sprintf("Round %d: %s wrote %s, counted as %s: it %s.",
					c.Round, v.Seat, v.Stated, v.Vote, strings.Join(v.Reasons, ", and ")))
			}
		}
	}
	return lines
}

// Deviations lists everything that did not go as planned. Two attempts that failed alike are one line.
func (r *Run) Deviations() []string {
	lines := slices.DeleteFunc(slices.Clone(r.Notices), func(line string) bool { return line == notInstalled })
	for _, t := range r.Ordered() {
		if t.Result == nil {
			continue
		}
		notes := t.Notes
		if t.Fault != "" {
			notes = append([]string{strings.TrimSuffix("failed ("+t.Fault+"): "+t.Problem, ": ")}, notes...)
		}
		if len(t.Changed) > 0 {
			notes = append(slices.Clone(notes), "files changed during this read-only turn: "+strings.Join(t.Changed, ", "))
		}
		for _, note := range notes {
			lines = append(lines, fmt.Sprintf("%s, %s: %s.", t.Seat, t.Phase, note))
		}
	}
	for _, c := range r.Counts {
		for _, v := range c.Votes {
			for _, note := range v.Notes {
				lines = append(lines, fmt.Sprintf("%s, round %d: %s.", v.Seat, c.Round, note))
			}
		}
	}
	for _, step := range slices.Sorted(maps.Keys(r.Notes)) {
		lines = append(lines, r.Notes[step])
	}
	return slices.Compact(lines)
}
