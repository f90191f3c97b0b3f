package chamber

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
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

	mu       sync.Mutex
	boxes    map[string]sandbox.Box // by tree
	copies   map[string]string      // the trees that scripts share, by what they are of
	releases []func()               // one removes each
}

func (c *Chamber) newLab() *lab {
	tested := untilPassed(func() error {
		scratch := c.setup.Launch.Scratch // it may be gone after a pause
		return cmp.Or(os.MkdirAll(scratch, 0o700), sandbox.SelfTestIn(c.ctx, scratch))
	})
	return &lab{tested: tested, benches: make(chan struct{}, 2), boxes: map[string]sandbox.Box{}, copies: map[string]string{}}
}

// shared takes a snapshot for the first script that needs it, and keeps it for the others until the lab closes.
func (l *lab) shared(name string, spec snapshot.Spec) (string, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.copies[name] == "" {
		root, release, err := spec.Hold()
		if err != nil {
			return "", err
		}
		l.copies[name], l.releases = root, append(l.releases, release)
	}
	return l.copies[name], nil
}

func (l *lab) close() {
	for _, release := range l.releases {
		release()
	}
}

// untilPassed returns a function that repeats test at each call, until it has passed once.
func untilPassed(test func() error) func() error {
	var mu sync.Mutex
	var passed bool
	return func() (err error) {
		mu.Lock()
		defer mu.Unlock()
		if !passed {
			err = test()
			passed = err == nil
		}
		return err
	}
}

// Experimenting reports whether seats may have scripts run.
func (c *Chamber) Experimenting() bool { return c.Settings.Experiments == "on" }

// RunScript runs a seat's script once for the life of the run, in a copy of what the seats read. With before, it also runs without the change.
func (c *Chamber) RunScript(step string, e record.Experiment, before bool) record.Experiment {
	return Record(c, record.Ran, step, func(journal.Files) record.Experiment {
		if before {
			e.Before = new(c.onBase(e.Script))
		}
		e.After = c.onWhatSeatsRead(sandbox.Job{Script: e.Script})
		return e
	})
}

// RunScriptIn is RunScript on a copy of the files that a build has left. The scripts of one attempt share that copy.
func (c *Chamber) RunScriptIn(step string, e record.Experiment, built worktree.Target, attempt string) record.Experiment {
	return Record(c, record.Ran, step, func(journal.Files) record.Experiment {
		e.After = c.confined(func(project string) (record.ScriptRun, error) {
			tree, err := c.lab.shared(attempt, snapshot.Spec{Project: built.Recorded()})
			if err != nil {
				return record.ScriptRun{}, err
			}
			return c.box(project, tree).Run(c.ctx, sandbox.Job{Script: e.Script, Tree: tree})
		})
		return e
	})
}

// onBase runs a script in a copy of the commit that the change starts from.
func (c *Chamber) onBase(script string) record.ScriptRun {
	return c.confined(func(project string) (record.ScriptRun, error) {
		tree, err := c.lab.shared("base", snapshot.Spec{Project: project, Tree: git.Tree{Commit: c.Change.Base}})
		if err != nil {
			return record.ScriptRun{}, err
		}
		return c.box(project, c.Snapshot()).Run(c.ctx, sandbox.Job{Script: script, Tree: tree})
	})
}

// ownNames maps the project's name of each file that the snapshot at root has set aside to its name there.
// A script needs them back, or it would fail after a change only because a file was renamed.
func ownNames(root string) (map[string]string, error) {
	names := map[string]string{}
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if path == snapshot.Extras {
			return fs.SkipDir
		}
		own := strings.ReplaceAll(path, snapshot.Inert, "")
		if err == nil && own != path && entry.Type().IsRegular() && snapshot.Path(root, own) == path {
			names[own] = path
		}
		return err
	})
	return names, err
}

func (c *Chamber) onWhatSeatsRead(job sandbox.Job) record.ScriptRun {
	return c.confined(func(project string) (record.ScriptRun, error) {
		switch c.Settings.Context {
		case record.Neutral:
			return c.box(project, "").Run(c.ctx, job)
		case record.Live:
			if snapshot.HoldsHome(project) {
				return record.ScriptRun{}, errors.New("the run started in a folder that holds the home directory, which is not copied for a script")
			}
			job.Folder = strings.TrimPrefix(c.Cwd, project)
			return sandbox.RunOnFiles(c.ctx, c.sandboxed(project), project, job, sandbox.DefaultLimits)
		}
		names, err := ownNames(c.Snapshot())
		if err != nil {
			return record.ScriptRun{}, err
		}
		job.Tree, job.Restore = c.Snapshot(), names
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
		c.lab.boxes[tree] = sandbox.New(c.ctx, c.sandboxed(project), tree)
	}
	return c.lab.boxes[tree]
}

// sandboxed describes the project at top, and the run's change, to the sandbox.
func (c *Chamber) sandboxed(top string) sandbox.Project {
	p := sandbox.Project{Top: top, Pull: c.setup.Launch.Change.PR != ""}
	if c.Change != nil {
		p.Base = c.Change.Base
	}
	return p
}
