package driver

import (
	"cmp"
	"context"
	"errors"
	"time"

	"council/herdr"
	"council/internal/chamber"
	"council/internal/inert"
	"council/internal/launch"
	"council/internal/record"
	"council/internal/runs"
	"council/internal/ui"
)

// A lockedRun is a run that this process has locked, with what it needs to drive it.
type lockedRun struct {
	run     *runs.Run
	launch  chamber.Launch // freshly checked; the stored one may be out of date
	herdr   *herdr.Client  // nil for a headless run
	timeout time.Duration  // in place of the run's own, if set
}

func (s lockedRun) recruiter() launch.Recruiter {
	return launch.Recruiter{Launch: s.launch, InPanes: s.herdr != nil}
}

// drive plays a run until it ends or pauses, and unlocks it.
func (d Driver) drive(ctx context.Context, s lockedRun) (State, error) {
	r := s.run
	if d.Detach {
		return d.detach(ctx, s)
	}
	setup, err := r.Setup(s.herdr)
	if err != nil {
		return State{}, Failed(errors.Join(err, r.Close()))
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	title := r.Run.Run
	if r.Recorded {
		title += " (recording)"
	} else if r.Scripted {
		title += " (scripted)"
	}
	board := ui.NewBoard(d.terminal(), title)
	user := interruptible{cancel: cancel, User: ui.User{
		Board: board, Yes: d.Yes, Present: d.present(), Preset: d.presets(r),
		Calling: func(q record.Question) { notify(ctx, r, "needs you: "+q.ID, true) },
	}}
	setup.Launch, setup.User, setup.Timeout = s.launch, user, s.timeout
	setup.Recruiter, setup.TakeSnapshot = s.recruiter(), launch.LateSnapshot(s.launch, r)
	cause := errors.Join(r.Play(ctx, setup), r.Close())
	result := r.Result()
	status := result.Status.Words()
	board.Close(status)
	if result.Status != record.Interrupted {
		notify(ctx, r, cmp.Or(result.Verdict, status), !result.Status.Over())
	}
	if cause != nil {
		result.Error = cause.Error() // the disk may have had no room for it
	}
	d.terminal().Printf("")
	return State{Run: r, Result: result, driven: true}, nil
}

// presets are the checkpoints that are answered before they are asked.
func (d Driver) presets(r *runs.Run) map[string]record.Answer {
	presets := map[string]record.Answer{}
	if r.Scripted && (d.Yes || !d.present()) { // a demo writes only to a sample project of its own
		presets["write"] = record.Answer{Choice: "proceed", By: "the demo"}
		presets["tracks"] = record.Answer{Choice: "confirm", By: "the demo"}
	}
	if d.AllowWrites {
		presets["write"] = record.Answer{Choice: "proceed", By: "--allow-writes"}
	}
	return presets
}

// interruptible interrupts the run on Ctrl-C at a question, where the terminal sends no signal.
type interruptible struct {
	ui.User
	cancel context.CancelFunc
}

func (u interruptible) Ask(ctx context.Context, q record.Question) (record.Answer, error) {
	a, err := u.User.Ask(ctx, q)
	if errors.Is(err, ui.ErrAborted) {
		u.cancel()
	}
	return a, err
}

// notify shows a Herdr notification if this process is inside Herdr, even for a headless run.
func notify(ctx context.Context, r *runs.Run, what string, urgent bool) {
	if client, err := herdr.FromEnv(); err == nil {
		_ = client.Notify(ctx, inert.Line("council "+r.Topic+": "+what), inert.Line(r.Title), urgent)
	}
}
