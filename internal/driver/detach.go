package driver

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"council/internal/agent"
	"council/internal/hint"
	"council/internal/journal"
	"council/internal/runs"
)

// detach unlocks a run and starts another driver for it, out of reach of
// whatever ends this process: in a pane of the run's workspace, or in the background.
func (d Driver) detach(ctx context.Context, s lockedRun) (State, error) {
	r := s.run
	self, err := os.Executable()
	if err != nil {
		return State{}, Failed(errors.Join(err, r.Close()))
	}
	argv := []string{
		self, "resume", r.Dir, "--no-input", "--successor",
		fmt.Sprint("--yes=", d.Yes), fmt.Sprint("--allow-writes=", d.AllowWrites), fmt.Sprint("--timeout=", s.timeout),
	}
	if s.herdr == nil {
		err = inBackground(ctx, r, append(argv, "--headless"))
	} else {
		err = inPane(ctx, s, argv)
	}
	head := r.Head
	if err = errors.Join(err, r.Close()); err != nil {
		return State{}, Failed(err)
	}
	// Until the successor has recorded that it is there, the run would look interrupted. While it
	// has the lock it is checking the seats, which has time limits of its own.
	for deadline := time.Now().Add(30 * time.Second); r.Head == head; {
		if time.Now().After(deadline) && !journal.Driven(r.Dir) || ctx.Err() != nil {
			return State{}, Failed(hint.With(errors.New("the background driver did not start"),
				"drive the run here: council resume "+r.Run.Run))
		}
		time.Sleep(10 * time.Millisecond)
		if r, err = runs.Read(r.Dir); err != nil {
			return State{}, Failed(err)
		}
	}
	return readState(r.Dir)
}

func inBackground(ctx context.Context, r *runs.Run, argv []string) error {
	log, err := os.OpenFile(filepath.Join(r.Dir, journal.Spool, runs.DriverLog), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := agent.Command(context.WithoutCancel(ctx), argv)
	cmd.Dir, cmd.Stdout, cmd.Stderr = r.Dir, log, log
	return cmd.Start()
}

func inPane(ctx context.Context, s lockedRun, argv []string) error {
	workspace, l, err := s.run.Workspace(s.herdr)
	if err == nil {
		err = os.MkdirAll(l.Scratch, 0o700)
	}
	if err != nil {
		return err
	}
	return workspace.Orchestrate(ctx, argv, l.Scratch)
}
