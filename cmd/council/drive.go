package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"council/herdr"
	"council/internal/chamber"
	"council/internal/hint"
	"council/internal/inert"
	"council/internal/pattern"
	"council/internal/record"
	"council/internal/runs"
	"council/internal/ui"
)

// A driver takes a run as far as it will go.
type driver struct {
	yes, allowWrites, json, detach, noInput bool

	timeout time.Duration // in place of the run's own, if set
	herdr   *herdr.Client // nil for a headless run
}

func newDriver(f *pflag.FlagSet) *driver {
	d := &driver{}
	f.BoolVarP(&d.yes, "yes", "y", false, "ask nothing: take defaults and recommended answers; never consents to writes")
	f.BoolVar(&d.allowWrites, "allow-writes", false, "answer the write checkpoint with proceed")
	f.BoolVar(&d.json, "json", false, "print one result object; progress goes to stderr")
	f.BoolVar(&d.detach, "detach", false, "go on in the background, and exit 4 at once")
	f.BoolVar(&d.noInput, "no-input", false, "pause at a checkpoint even on a terminal")
	return d
}

func (d *driver) connect(ctx context.Context) error {
	client, err := herdr.FromEnv()
	if err == nil {
		_, err = client.Version(ctx)
	}
	if err != nil {
		return hint.With(err, "start it in a Herdr pane, or do without: council run --headless (resume takes the flag too)")
	}
	d.herdr = client
	return nil
}

func (d *driver) present() bool { return ui.Interactive() && !d.noInput }

// presets are the checkpoints that are answered before they are asked.
func (d *driver) presets(r *runs.Run) map[string]record.Answer {
	presets := map[string]record.Answer{}
	if r.Scripted && (d.yes || !d.present()) { // a demo writes only to a sample project of its own
		presets["write"], presets["tracks"] = record.Answer{Choice: "proceed", By: "the demo"}, record.Answer{Choice: "confirm", By: "the demo"}
	}
	if d.allowWrites {
		presets["write"] = record.Answer{Choice: "proceed", By: "--allow-writes"}
	}
	return presets
}

// drive takes a run that is held, and lets go of it.
func (d *driver) drive(ctx context.Context, r *runs.Run) error {
	p, err := pattern.Find(r.Settings.Pattern)
	if err != nil {
		return failed(errors.Join(err, r.Close()))
	}
	if d.detach {
		return d.handOver(ctx, r)
	}
	// A reader that has gone must not cost the run. Children would inherit an Ignore.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	title := r.Run.Run
	if r.Scripted {
		title += " (scripted)"
	}
	board := ui.NewBoard(stderr(), title)
	user := interruptible{cancel: cancel, User: ui.User{
		Board: board, Yes: d.yes, Present: d.present(), Preset: d.presets(r),
		Calling: func(q record.Question) { notify(ctx, r, "needs you: "+q.ID, true) },
	}}
	cause := chamber.Run(ctx, r.Journal, r.Run, p.Run, chamber.Options{User: user, Herdr: d.herdr, Timeout: d.timeout})
	cause = errors.Join(cause, r.Close())
	result := r.Result()
	status := result.Status.Words()
	board.Close(status)
	if result.Status != record.Interrupted {
		notify(ctx, r, status, !result.Status.Over())
	}
	if cause != nil {
		result.Error = cause.Error() // the disk may have had no room for it
	}
	stderr().Printf("")
	err = conclude(r, result, d.json)
	if result.Status.Over() {
		d.wrapUp(ctx, r)
	} else {
		stderr().Printf("To give it up, and remove its workspace and temporary directory:\n  council close %s", r.Run.Run)
	}
	return err
}

// interruptible makes Ctrl-C at a question, where it is no signal, interrupt the run.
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

// notify is a courtesy of any run that was started inside Herdr, headless or not.
func notify(ctx context.Context, r *runs.Run, what string, urgent bool) {
	if client, err := herdr.FromEnv(); err == nil {
		_ = client.Notify(ctx, inert.Line("council "+r.Topic+": "+what), inert.Line(r.Title), urgent)
	}
}
