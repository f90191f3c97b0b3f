package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"council/internal/chamber"
	"council/internal/hint"
	"council/internal/journal"
	"council/internal/launch"
	"council/internal/pattern"
	"council/internal/record"
	"council/internal/runs"
)

// A Resumption says how a run is to go on. With none of its first four fields, no checkpoint is answered.
type Resumption struct {
	Answer string // one of the checkpoint's choices
	Text   string // the words that the choice needs
	File   string // holds those words, in place of Text
	Rounds *int   // more rounds for a run without consensus, in place of both

	Timeout   time.Duration // for each turn, in place of the run's own
	Headless  bool
	Successor bool // this process was started by a driver that detached
}

// Resume answers a run's checkpoint, if how does, and takes the run as far as it will go.
func (d Driver) Resume(ctx context.Context, run string, how Resumption) (State, error) {
	dir, err := runs.Find(d.Dir, run)
	if err != nil {
		return State{}, err
	}
	if how.Rounds != nil {
		how.Answer, how.Text = cmp.Or(how.Answer, chamber.More.Name), strconv.Itoa(*how.Rounds)
	} else if how.File != "" {
		if how.Text, err = d.files(ctx).Text(how.File, launch.MaxTask); err != nil {
			return State{}, err
		}
	}
	if old, err := runs.Read(dir); err == nil { // otherwise locking it names the damage
		if _, current := pattern.ProtocolOf(old.Start); !current {
			return d.carry(ctx, old, how)
		}
	}
	r, err := hold(dir, how.Successor)
	if err != nil {
		return State{}, err
	}
	defer r.Close()
	q, a, err := how.answer(r)
	if err != nil {
		return State{}, err
	}
	if a.Choice == "" && r.Outcome != nil || chamber.Pauses(q, a) {
		return State{Run: r, Result: r.Result()}, nil
	}
	s, err := how.recheck(ctx, r)
	if err != nil {
		return State{}, err
	}
	if a.Choice != "" {
		if refused, err := chamber.Settle(ctx, r.Log, s.recruiter(), q, a); refused != nil || err != nil {
			return State{}, cmp.Or(refused, Failed(err))
		}
	}
	if err := r.Log.Append(record.Resumed, "", nil, nil); err != nil {
		return State{}, Failed(err)
	}
	return d.drive(ctx, s)
}

func hold(dir string, successor bool) (*runs.Run, error) {
	r, err := runs.Hold(dir)
	// The driver that detached holds the run until it has recorded its successor's pane.
	for tries := 0; successor && errors.Is(err, journal.ErrBusy) && tries < 60; tries++ {
		time.Sleep(10 * time.Millisecond)
		r, err = runs.Hold(dir)
	}
	if errors.Is(err, journal.ErrBusy) {
		return nil, err
	}
	return r, Failed(err)
}

// recheck checks the seats again: since the launch, a CLI may have been updated, or given an MCP server.
// A successor checks too, since what its predecessor found is in no file.
func (how Resumption) recheck(ctx context.Context, r *runs.Run) (s lockedRun, err error) {
	s = lockedRun{run: r, timeout: how.Timeout}
	if !how.Headless && !r.Settings.Headless {
		if s.herdr, err = connect(ctx); err != nil {
			return s, err
		}
	}
	if s.launch, err = r.Launch(); err != nil {
		return s, Failed(err)
	}
	for _, q := range r.Questions {
		if q.ID == "dropped" { // a seat that has left, or is about to, needs neither its program nor its key
			return s, launch.CheckPresent(ctx, s.launch, s.herdr != nil)
		}
	}
	return s, launch.Check(ctx, s.launch, s.herdr != nil)
}

// ended says why a run that is over takes no answer.
func ended(r *runs.Run) error {
	why, next := "only one without consensus takes --rounds", "to ask more: council followup "+r.Run.Run+" TEXT"
	switch {
	case r.Outcome.Extend != "":
		why, next = "has no question left to answer", "to debate further: council resume "+r.Run.Run+" --rounds 1"
	case r.Outcome.Status == record.NoConsensus:
		why = "has no debate that more rounds could go on with"
	}
	return hint.With(fmt.Errorf("the run has ended (%s), and %s", r.Outcome.Status, why), next)
}

// answer returns the answer that how gives, if it gives one, and its question.
func (how Resumption) answer(r *runs.Run) (q record.Question, a record.Answer, err error) {
	if how.Answer == "" && how.Text == "" && how.File == "" {
		return q, a, nil
	}
	a = record.Answer{Choice: strings.ToLower(strings.TrimSpace(how.Answer)), Text: how.Text, By: "user"}
	q, paused := r.Pending()
	switch {
	case r.Outcome != nil && r.Outcome.Extend != "" && a.Choice == chamber.More.Name:
		q = r.Questions[r.Outcome.Extend]
	case r.Outcome != nil:
		return q, a, ended(r)
	case !paused:
		return q, a, hint.With(errors.New("the run is not paused at a checkpoint"), "go on with: council resume "+r.Run.Run)
	}
	for _, c := range q.Choices {
		if a.Choice == "" && c.Input != "" { // words alone go to the first choice that takes any
			a.Choice = c.Name
		}
	}
	if c, ok := q.Choice(a.Choice); ok && c.Input == "" && a.Text != "" {
		return q, a, fmt.Errorf("the choice %q takes no text", a.Choice)
	}
	return q, a, hint.With(chamber.Check(q, a), "council show "+r.Run.Run+" has the question; words go in --text or --file")
}
