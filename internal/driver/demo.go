package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"council/internal/agent"
	"council/internal/config"
	"council/internal/demo"
	"council/internal/hint"
	"council/internal/launch"
	"council/internal/memory"
	"council/internal/pattern"
	"council/internal/record"
)

// fitsRecording lists the options that do not change the course of a council.
var fitsRecording = []string{"pattern", "headless", "run-dir", "output", "timeout"}

// Demo is Start with the demo's task, and seats scripted researchers who each take delay to reply.
// A plain council is a recording of a real model.
func (d Driver) Demo(ctx context.Context, r Request, seats int, delay time.Duration) (State, error) {
	s := d.newStart(ctx, r)
	o := &s.Options
	if o.Given("agents") || o.Given("lead") || o.Given("architect") || r.Task != nil || r.TaskFile != "" || r.Config != "" {
		return State{}, errors.New("the demo brings its own researchers and task, and reads no config")
	}
	if seats < 1 || seats > demo.Voices() {
		return State{}, fmt.Errorf("--seats is %d, not 1 to %d", seats, demo.Voices())
	}
	self, err := os.Executable()
	if err != nil {
		return State{}, Failed(err)
	}
	r.Task = []byte(demo.Task(o.Pattern))
	altered := slices.ContainsFunc(o.GivenFlags(), func(name string) bool { return !slices.Contains(fitsRecording, name) })
	if seats == demo.RecordedSeats && !altered && o.Pattern == config.Defaults().Pattern {
		r.Task = []byte(demo.RecordedTask())
		_ = o.Set("seed", demo.RecordedSeed) // it is a number
	}
	var names []string
	o.Kinds = map[string]agent.Kind{}
	for i := range seats {
		name := fmt.Sprint("scripted-", i+1)
		o.Kinds[name] = agent.CommandKind(name, agent.Enforced, self, "scripted", strconv.Itoa(i), delay.String())
		names = append(names, name)
	}
	if !o.Headless {
		s.herdr, err = connect(ctx)
		o.Headless = err != nil
	}
	if err := o.Set("agents", strings.Join(names, ",")); err != nil {
		return State{}, err
	}
	return s.launchScripted(ctx, launch.Request{Task: r.Task})
}

// launchScripted puts the run in a sample project if the pattern would write to the user's.
func (s *start) launchScripted(ctx context.Context, r launch.Request) (State, error) {
	o := &s.Options
	p, err := pattern.Find(o.Pattern)
	if err == nil {
		err = o.Validate()
	}
	if err != nil {
		return State{}, err
	}
	r.Scripted = true
	if p.Linked && r.Follows.Change != nil { // it is about the files of the review's sample
		l, err := r.Follows.Launch()
		if err != nil {
			return State{}, Failed(err)
		}
		if _, err := os.Stat(l.Cwd); err != nil && p.Writes {
			return State{}, hint.With(errors.New("the sample project of that demo is gone"), "council demo --pattern review makes another")
		} else if err == nil {
			return s.launchIn(ctx, l.Cwd, r)
		}
	}
	writes := p.Writes || o.Mode == record.Edit
	if !writes && !p.Reviews && !o.IsSet("context") {
		_ = o.Set("context", record.Neutral) // any string will do
	}
	if !writes && !p.Reviews && !p.Takes("roles") && !o.Memory {
		return s.launch(ctx, r)
	}
	sample, err := sampleProject()
	if err == nil && p.Reviews {
		err = demo.Change(sample)
	}
	if err != nil {
		return State{}, Failed(err)
	}
	if writes {
		o.Check = cmp.Or(o.Check, demo.Check)
	}
	if s.DryRun {
		defer os.RemoveAll(sample)
	} else {
		s.terminal().Warn("The demo works in a sample project, which is yours to delete: " + sample)
	}
	return s.launchIn(ctx, sample, r)
}

// launchIn starts a run in a sample project, and lists it under the user's directory.
func (s *start) launchIn(ctx context.Context, sample string, r launch.Request) (State, error) {
	o := &s.Options
	o.RunDir, o.Output = o.Files().Path(o.RunDir), o.Files().Path(o.Output)
	r.From, o.Dir = o.Dir, sample
	return s.launch(ctx, r)
}

// sampleProject makes an empty project with a memory, and returns its real path, which the CLIs and Herdr report.
func sampleProject() (string, error) {
	dir, err := os.MkdirTemp("", "council-sample-")
	if err == nil {
		_, err = memory.Init(dir)
	}
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}
