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
		c.lab.benches <- struct{}{}
		defer func() { <-c.lab.benches }()
		if before {
			e.Before = new(c.confined(c.undo(e.Script)))
		}
		e.After = c.confined(sandbox.Job{Script: e.Script})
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

// confined runs a job. A sandbox that fails is a result like any other, and does not cost the run.
func (c *Chamber) confined(job sandbox.Job) (r record.ScriptRun) {
	project, _ := git.Top(c.Cwd)
	err := c.lab.tested()
	switch {
	case err != nil:
	case c.Settings.Context == record.Neutral:
		r, err = c.box("", "").Run(c.ctx, job)
	case c.Settings.Context == record.Live:
		job.Folder = strings.TrimPrefix(c.Cwd, project)
		r, err = sandbox.RunOnFiles(c.ctx, project, project, job, sandbox.DefaultLimits)
	default:
		job.Tree = c.Snapshot()
		r, err = c.box(project, job.Tree).Run(c.ctx, job)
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
