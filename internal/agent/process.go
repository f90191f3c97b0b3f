package agent

import (
	"context"
	"errors"
	"os/exec"
	"syscall"
	"time"
)

// ErrHangUp is the cause of a context's end when the driver's terminal has gone. Nobody
// asked for the turns in flight to stop, so they are left to finish, for the next driver to collect.
var ErrHangUp = errors.New("the terminal was closed")

// WithAwakeTimeout is context.WithTimeout, but counts only time in which this process ran. It counts in
// short naps, so a laptop's sleep or a stopped job, however long, costs one of them.
func WithAwakeTimeout(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	const nap = time.Second
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		for left := limit; left > 0; left -= nap {
			select {
			case <-ctx.Done():
				return
			case <-time.After(min(left, nap)):
			}
		}
		cancel(context.DeadlineExceeded)
	}()
	return ctx, func() { cancel(nil) }
}

// Command prepares argv as the leader of its own session, away from the user's
// terminal. When ctx ends, the whole process group is stopped.
func Command(ctx context.Context, argv []string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error {
		StopGroup(cmd.Process.Pid)
		return nil
	}
	cmd.WaitDelay = time.Second
	return cmd
}

// StopGroup asks a process group to end, and kills what is left of it after a second.
func StopGroup(leader int) {
	if leader <= 1 || syscall.Kill(-leader, syscall.SIGTERM) != nil {
		return
	}
	for range 100 {
		if syscall.Kill(-leader, 0) != nil {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	_ = syscall.Kill(-leader, syscall.SIGKILL) // it may just have gone
}
