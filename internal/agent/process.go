package agent

import (
	"context"
	"os/exec"
	"syscall"
	"time"
)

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
