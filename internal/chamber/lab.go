package chamber

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"council/internal/git"
	"council/internal/journal"
	"council/internal/record"
	"council/internal/sandbox"
	"council/internal/secret"
	"council/internal/snapshot"
	"council/internal/worktree"
)

// A lab is what one driver needs to run scripts.
type lab struct {
	tested  func() error
	benches chan struct{} // one for each script that may run at once

	mu    sync.Mutex
	boxes map[string]sandbox.Box // by tree
}

func (c *Chamber) newLab() *lab {
	return &lab{tested: sync.OnceValue(func() error { return sandbox.SelfTest(c.ctx) }), benches: make(chan struct{}, 2), boxes: map[string]sandbox.Box{}}
}

// Experimenting reports whether seats may have scripts run.
func (c *Chamber) Experimenting() bool { return c.Settings.Experiments == "on" }

// RunScript runs a seat's script once for the life of the run, in a copy of what the seats read. With before, it also runs without the change.
func (c *Chamber) RunScript(step string, e record.Experiment, before bool) record.Experiment {
	return Record(c, record.Ran, step, func(journal.Files) record.Experiment {
		if before {
			e.Before = new(c.onWhatSeatsRead(c.undo(e.Script)))
		}
		e.After = c.onWhatSeatsRead(sandbox.Job{Script: e.Script})
		return e
	})
}

// RunScriptIn is RunScript on a copy of the files that a build has left.
func (c *Chamber) RunScriptIn(step string, e record.Experiment, built worktree.Target) record.Experiment {
	return Record(c, record.Ran, step, func(journal.Files) record.Experiment {
		e.After = c.confined(func(project string) (record.ScriptRun, error) {
			return sandbox.RunOnFiles(c.ctx, project, built.Recorded(), sandbox.Job{Script: e.Script}, sandbox.DefaultLimits)
		})
		return e
	})
}

// undo is a job that takes the change back first.
func (c *Chamber) undo(script string) sandbox.Job {
	job := sandbox.Job{Script: script, Restore: map[string]string{}}
	for _, f := range slices.Concat(c.Change.Files, c.Change.LeftOut) {
		if f.Status == "added" || f.From != "" {
			job.Remove = append(job.Remove, f.Path)
		}
		if old := cmp.Or(f.From, f.Path); f.Status != "added" {
			job.Restore[old] = path.Join(snapshot.Extras, snapshot.Before, old)
		}
	}
	return job
}

func (c *Chamber) onWhatSeatsRead(job sandbox.Job) record.ScriptRun {
	return c.confined(func(project string) (record.ScriptRun, error) {
		switch c.Settings.Context {
		case record.Neutral:
			return c.box("", "").Run(c.ctx, job)
		case record.Live:
			job.Folder = strings.TrimPrefix(c.Cwd, project)
			return sandbox.RunOnFiles(c.ctx, project, project, job, sandbox.DefaultLimits)
		}
		job.Tree = c.Snapshot()
		return c.box(project, job.Tree).Run(c.ctx, job)
	})
}

// confined waits for a bench, and runs a script. A sandbox that fails is a result like any other, and does not cost the run.
func (c *Chamber) confined(run func(project string) (record.ScriptRun, error)) (r record.ScriptRun) {
	c.lab.benches <- struct{}{}
	defer func() { <-c.lab.benches }()
	project, _ := git.Top(c.Cwd)
	err := c.lab.tested()
	if err == nil {
		r, err = run(project)
	}
	c.Must(c.ctx.Err())
	if err != nil {
		return record.ScriptRun{Exit: -1, Stopped: "could not be run", Output: err.Error()}
	}
	r.Output = secret.Masked(r.Output)
	return r
}

func (c *Chamber) box(project, tree string) sandbox.Box {
	c.lab.mu.Lock()
	defer c.lab.mu.Unlock()
	if _, made := c.lab.boxes[tree]; !made {
		c.lab.boxes[tree] = sandbox.New(c.ctx, project, tree)
	}
	return c.lab.boxes[tree]
}
