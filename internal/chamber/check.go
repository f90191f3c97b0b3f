package chamber

import (
	"errors"
	"os/exec"
	"strings"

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
		ctx, cancel := agent.WithAwakeTimeout(c.ctx, c.Settings.Timeout)
		defer cancel()
		var output tail
		cmd := agent.Command(ctx, []string{"/bin/sh", "-c", command})
		cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.Env = dir, &output, &output, append(git.Environ(), "PWD="+dir)
		c.Must(cmd.Start())
		err := cmd.Wait()
		agent.StopGroup(cmd.Process.Pid)
		c.Must(c.ctx.Err())
		said := secret.Masked(string(output))
		said = said[max(len(said)-outputKept, 0):]
		switch {
		case ctx.Err() != nil:
			return CheckRun{Hung: true, Output: said + "[stopped after " + c.Settings.Timeout.String() + "]"}
		case err != nil && !errors.Is(err, exec.ErrWaitDelay):
			return CheckRun{Output: said + "[" + err.Error() + "]"}
		}
		return CheckRun{Passed: true, Output: said + "[exit status 0]"}
	})
}

// HasSandbox reports whether this machine can confine a check.
func (c *Chamber) HasSandbox(id string) bool {
	return Step(c, id, func() bool { return c.lab.tested() == nil })
}

// RunConfinedCheck is RunCheck in the sandbox, on a copy of the target's files.
func (c *Chamber) RunConfinedCheck(id string, target worktree.Target, command string) CheckRun {
	return Step(c, id, func() CheckRun {
		c.Show(Event{Phase: strings.ReplaceAll(id, "-", " ")})
		c.Must(c.lab.tested())
		project, _ := git.Top(c.Cwd)
		limits, job := sandbox.DefaultLimits, sandbox.Job{Script: command, Folder: strings.TrimPrefix(target.Dir, target.Recorded())}
		limits.Time = c.Settings.Timeout
		r, err := sandbox.RunOnFiles(c.ctx, project, target.Recorded(), job, limits)
		c.Must(err)
		return CheckRun{Passed: r.Exit == 0, Hung: strings.HasSuffix(r.Stopped, "time"), Output: secret.Masked(r.Output) + "[" + r.Ending() + "]"}
	})
}

const outputKept = 16 << 10

// A tail keeps twice as much as is recorded, so that a key across the cut is still whole when it is masked.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	*t = append(*t, p...)
	*t = (*t)[max(len(*t)-2*outputKept, 0):]
	return len(p), nil
}
