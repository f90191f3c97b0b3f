package chamber

import (
	"context"
	"errors"
	"os/exec"
	"strings"
	"time"

	"council/internal/agent"
	"council/internal/git"
	"council/internal/sandbox"
	"council/internal/secret"
	"council/internal/worktree"
)

// A CheckRun is one run of a check command.
type CheckRun struct {
	Passed bool   `json:"passed"`
	Output string `json:"output"` // its end, and how it exited
	Hung   bool   `json:"hung,omitempty"`
}

// RunCheck runs a shell command in dir. Callers pass only a command that the user gave or confirmed.
func (c *Chamber) RunCheck(id, dir, command string) CheckRun {
	return Step(c, id, func() CheckRun {
		c.Show(Event{Phase: strings.ReplaceAll(id, "-", " ")})
		run, err := Shell(c.ctx, dir, command, c.Settings.Timeout, outputKept)
		c.Must(err)
		return run
	})
}

// Shell runs a command with the user's rights, and keeps that many bytes of the end of its output, with keys masked.
func Shell(ctx context.Context, dir, command string, timeout time.Duration, keep int) (CheckRun, error) {
	limited, cancel := agent.WithAwakeTimeout(ctx, timeout)
	defer cancel()
	output := tail{most: keep + outputKept}
	cmd := agent.Command(limited, []string{"/bin/sh", "-c", command})
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.Env = dir, &output, &output, append(git.Environ(), "PWD="+dir)
	if err := cmd.Start(); err != nil {
		return CheckRun{}, err
	}
	err := cmd.Wait()
	agent.StopGroup(cmd.Process.Pid)
	said := secret.Masked(string(output.kept))
	said = said[max(len(said)-keep, 0):]
	switch {
	case ctx.Err() != nil:
		return CheckRun{}, ctx.Err()
	case limited.Err() != nil:
		return CheckRun{Hung: true, Output: said + "[stopped after " + timeout.String() + "]"}, nil
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return CheckRun{Output: said + "[" + err.Error() + "]"}, nil
	}
	return CheckRun{Passed: true, Output: said + "[exit status 0]"}, nil
}

// HasSandbox reports whether this machine can confine a check.
func (c *Chamber) HasSandbox(id string) bool {
	return Step(c, id, func() bool {
		err := c.lab.tested()
		c.Must(c.ctx.Err()) // an interrupted test says nothing about the machine
		return err == nil
	})
}

// RunConfinedCheck is RunCheck in the sandbox, on a copy of the target's files.
func (c *Chamber) RunConfinedCheck(id string, target worktree.Target, command string) CheckRun {
	return Step(c, id, func() CheckRun {
		c.Show(Event{Phase: strings.ReplaceAll(id, "-", " ")})
		c.Must(c.lab.tested())
		project, _ := git.Top(c.Cwd)
		limits, job := sandbox.DefaultLimits, sandbox.Job{Script: command, Folder: strings.TrimPrefix(target.Dir, target.Recorded())}
		limits.Time = c.Settings.Timeout
		r, err := sandbox.RunOnFiles(c.ctx, c.sandboxed(project), target.Recorded(), job, limits)
		c.Must(err)
		return CheckRun{Passed: r.Exit == 0, Hung: strings.HasSuffix(r.Stopped, "time"), Output: secret.Masked(r.Output) + "[" + r.Ending() + "]"}
	})
}

const outputKept = 16 << 10

// A tail keeps more than is recorded, so that a key across the cut is still whole when it is masked.
type tail struct {
	kept []byte
	most int
}

func (t *tail) Write(p []byte) (int, error) {
	t.kept = append(t.kept, p...)
	t.kept = t.kept[max(len(t.kept)-t.most, 0):]
	return len(p), nil
}
