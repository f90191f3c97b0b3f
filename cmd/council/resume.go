package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"council/internal/chamber"
	"council/internal/hint"
	"council/internal/journal"
	"council/internal/launch"
	"council/internal/record"
	"council/internal/runs"
	"council/internal/textfile"
)

type resumer struct {
	*driver
	answer, text, file  string
	rounds              int
	headless, successor bool
}

func resumeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "resume RUN", Short: "Go on with a run, or answer its checkpoint",
		Long: "Go on with a run that was interrupted, failed or paused. No finished turn is asked again.",
		Example: `  council resume last
  council resume last --answer continue
  council resume last --rounds 2`,
	}
	f := cmd.Flags()
	s := &resumer{driver: newDriver(f)}
	f.StringVar(&s.answer, "answer", "", "answer the checkpoint with this `choice`")
	f.StringVar(&s.text, "text", "", "the words that the choice needs")
	f.StringVar(&s.file, "file", "", "read those words from a `file`, or - for standard input")
	f.IntVar(&s.rounds, "rounds", 0, "debate this many more rounds, if there was no consensus")
	f.DurationVar(&s.timeout, "timeout", 0, "time allowed for each turn, in place of the run's own")
	f.BoolVar(&s.headless, "headless", false, "go on without Herdr")
	f.BoolVar(&s.successor, "successor", false, "")
	f.Lookup("successor").Hidden = true
	cmd.MarkFlagsMutuallyExclusive("text", "file", "rounds")
	return onRun(cmd, func(dir string, _ []string) (err error) {
		if f.Changed("rounds") {
			s.answer, s.text = cmp.Or(s.answer, chamber.More.Name), strconv.Itoa(s.rounds)
		} else if s.file != "" {
			if s.text, err = textfile.Read(s.file, stdin(cmd.Context()), launch.MaxTask); err != nil {
				return err
			}
		}
		r, err := runs.Hold(dir)
		// The driver that detached holds the run until it has recorded its successor's pane.
		for tries := 0; s.successor && errors.Is(err, journal.ErrBusy) && tries < 60; tries++ {
			time.Sleep(10 * time.Millisecond)
			r, err = runs.Hold(dir)
		}
		if errors.Is(err, journal.ErrBusy) {
			return err
		} else if err != nil {
			return failed(err)
		}
		defer r.Close()
		return s.resume(cmd.Context(), r)
	})
}

func (s *resumer) resume(ctx context.Context, r *runs.Run) error {
	q, a, err := s.read(r)
	if err != nil {
		return err
	}
	if a.Choice == "" && r.Outcome != nil || chamber.Pauses(q, a) {
		return conclude(r, r.Result(), s.json)
	}
	if !s.headless && !r.Settings.Headless {
		if err := s.connect(ctx); err != nil {
			return err
		}
	}
	if !s.successor { // a CLI may have been updated since the launch
		l, err := r.Launch()
		if err != nil {
			return failed(err)
		}
		if err := launch.Check(ctx, l.Seats, s.herdr != nil); err != nil {
			return err
		}
	}
	if a.Choice != "" {
		if err := r.Append(record.Answered, q.Step, a, nil); err != nil {
			return failed(err)
		}
	}
	if err := r.Append(record.Resumed, "", nil, nil); err != nil {
		return failed(err)
	}
	return s.drive(ctx, r)
}

// read returns the answer that the flags give, if they give one, and its question.
func (s *resumer) read(r *runs.Run) (q record.Question, a record.Answer, err error) {
	if s.answer == "" && s.text == "" && s.file == "" {
		return q, a, nil
	}
	a = record.Answer{Choice: strings.ToLower(strings.TrimSpace(s.answer)), Text: s.text, By: "user"}
	q, paused := r.Pending()
	switch {
	case r.Outcome != nil && r.Outcome.Extend != "" && a.Choice == chamber.More.Name:
		q = r.Questions[r.Outcome.Extend]
	case r.Outcome != nil:
		return q, a, hint.With(fmt.Errorf("the run has ended (%s), and only one without consensus takes --rounds", r.Outcome.Status), "to ask more: council followup "+r.Run.Run+" TEXT")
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
