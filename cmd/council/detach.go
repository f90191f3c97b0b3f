package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"council/internal/agent"
	"council/internal/chamber"
	"council/internal/hint"
	"council/internal/journal"
	"council/internal/runs"
)

// handOver lets go of a run and starts another driver for it, out of reach of
// whatever ends this process: in a pane of the run's workspace, or in the background.
func (d *driver) handOver(ctx context.Context, r *runs.Run) error {
	self, err := os.Executable()
	if err != nil {
		return failed(errors.Join(err, r.Close()))
	}
	argv := []string{
		self, "resume", r.Dir, "--no-input", "--successor",
		fmt.Sprint("--yes=", d.yes), fmt.Sprint("--allow-writes=", d.allowWrites), fmt.Sprint("--timeout=", d.timeout),
	}
	if d.herdr == nil {
		err = inBackground(ctx, r, append(argv, "--headless"))
	} else {
		err = d.inPane(ctx, r, argv)
	}
	head := r.Head
	if err = errors.Join(err, r.Close()); err != nil {
		return failed(err)
	}
	// Until the successor has recorded that it is there, the run would look interrupted.
	for deadline := time.Now().Add(30 * time.Second); r.Head == head; {
		if time.Now().After(deadline) || ctx.Err() != nil {
			return failed(hint.With(errors.New("the background driver did not start"), "drive the run here: council resume "+r.Run.Run))
		}
		time.Sleep(10 * time.Millisecond)
		if r, err = runs.Read(r.Dir); err != nil {
			return failed(err)
		}
	}
	return show(r.Dir, d.json)
}

// show concludes a run as it stands on disk.
func show(dir string, asJSON bool) error {
	r, err := runs.Read(dir)
	if err != nil {
		return failed(err)
	}
	return conclude(r, r.Result(), asJSON)
}

func inBackground(ctx context.Context, r *runs.Run, argv []string) error {
	log, err := os.OpenFile(filepath.Join(r.Dir, journal.Spool, chamber.DriverLog), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := agent.Command(context.WithoutCancel(ctx), argv)
	cmd.Stdout, cmd.Stderr = log, log
	return cmd.Start()
}

func (d *driver) inPane(ctx context.Context, r *runs.Run, argv []string) error {
	workspace, l, err := r.Workspace(d.herdr)
	if err == nil {
		err = os.MkdirAll(l.Scratch, 0o700)
	}
	if err != nil {
		return err
	}
	return workspace.Orchestrate(ctx, argv, l.Scratch)
}
