// Package scripted plays runs inside a test's own process, on scripted seats
// that keep their sessions, as the real CLIs do.
package scripted

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"testing"

	"github.com/spf13/pflag"

	"council/internal/agent"
	"council/internal/chamber"
	"council/internal/config"
	"council/internal/demo"
	"council/internal/launch"
	"council/internal/memory"
	"council/internal/record"
	"council/internal/runs"
	"council/transcript"
)

// Main runs a package's tests in a throwaway HOME, which is also the working directory and has a memory.
func Main(m *testing.M) {
	home, err := os.MkdirTemp("", "scripted-")
	if err == nil {
		_, err = memory.Init(home)
	}
	if err = errors.Join(err, os.Chdir(home), os.Setenv("HOME", home), os.Setenv("TMPDIR", home), os.Unsetenv("XDG_STATE_HOME"), os.Unsetenv("XDG_DATA_HOME")); err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	m.Run()
}

// Create makes a run that has not taken a turn, and returns its directory and
// its project. The kinds 0 to 4 are the demo's voices; the first three sit.
func Create(tb testing.TB, flags ...string) (dir, project string) {
	tb.Helper()
	return CreateFor(tb, "", flags...)
}

// CreateFor is Create with a task in the place of the demo's.
func CreateFor(tb testing.TB, task string, flags ...string) (dir, project string) {
	tb.Helper()
	f := pflag.NewFlagSet("", pflag.PanicOnError)
	o := config.Bind(f)
	dir, project = filepath.Join(tb.TempDir(), "run"), tb.TempDir()
	Must(tb, f.Parse(append([]string{"--headless", "--agents=0,1,2", "--seed=1", "--run-dir", dir}, flags...)))
	var err error
	o.Dir, err = os.Getwd()
	Must(tb, err)
	if o.Pattern == "review" {
		o.Dir = project
		Must(tb, demo.Change(project))
	}
	o.Kinds = map[string]agent.Kind{}
	for i := range demo.Voices() {
		o.Kinds[strconv.Itoa(i)] = agent.CommandKind(strconv.Itoa(i), agent.Enforced, "true")
	}
	plan, err := launch.Prepare(tb.Context(), launch.Request{Options: o, Task: []byte(cmp.Or(task, demo.Task(o.Pattern))), Scripted: true})
	Must(tb, err)
	plan.Launch.Cwd = project
	_, err = memory.Init(project)
	Must(tb, err)
	r, err := plan.Create()
	Must(tb, err)
	Must(tb, r.Close())
	return dir, project
}

// Must fails the test on an error.
func Must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// A Cast is the scripted researchers and the user. It outlives a driver, as they do.
type Cast struct {
	Reply  func(voice int, prompt string) string // the demo's, if nil
	Answer map[string]string                     // by checkpoint; any other takes its first choice that is not "stop"
	// Forgetful seats keep no session, as custom commands do.
	Forgetful bool

	mu      sync.Mutex
	Prompts []string
	replies map[string]string // by nonce
}

// Drive takes the run in dir as far as it goes. change, if not nil, may alter the driver's options.
func (c *Cast) Drive(tb testing.TB, dir string, change func(*runs.Run, *chamber.Setup)) *runs.Run {
	tb.Helper()
	r, err := runs.Hold(dir)
	Must(tb, err)
	defer r.Close()
	s, err := r.Setup(nil)
	Must(tb, err)
	s.User, s.NewSeat = c, func(spec agent.Spec, state agent.State) agent.Seat { return &seat{c, spec, state} }
	if change != nil {
		change(r, &s)
	}
	if err := r.Play(tb.Context(), s); change == nil {
		Must(tb, err)
	}
	return r
}

// Show implements chamber.User.
func (c *Cast) Show(chamber.Event) {}

// Ask implements chamber.User.
func (c *Cast) Ask(_ context.Context, q record.Question) (record.Answer, error) {
	if choice, ok := c.Answer[q.ID]; ok {
		return record.Answer{Choice: choice}, nil
	}
	for _, choice := range q.Names() {
		if a := (record.Answer{Choice: choice}); !chamber.Pauses(q, a) {
			return a, nil
		}
	}
	return record.Answer{}, fmt.Errorf("no way past %s", q.ID)
}

type seat struct {
	cast  *Cast
	spec  agent.Spec
	state agent.State
}

func (s *seat) Ready(context.Context) error             { return nil }
func (s *seat) Dismiss(context.Context, []string) error { return nil }
func (s *seat) Retire(context.Context, string)          { s.state = agent.State{Life: s.state.Life + 1} }
func (s *seat) State() agent.State                      { return s.state }

func (s *seat) Send(_ context.Context, r agent.Request) error {
	c := s.cast
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.replies == nil {
		c.replies = map[string]string{}
	}
	reply := c.Reply
	if reply == nil {
		reply = demo.Reply
	}
	voice, _ := strconv.Atoi(s.spec.Kind.Name)
	c.Prompts, c.replies[r.Nonce] = append(c.Prompts, r.Prompt), reply(voice, r.Prompt)
	return demo.Work(s.spec.Dir, r.Prompt)
}

// Collect bills every turn at 100 tokens.
func (s *seat) Collect(_ context.Context, r agent.Request) (agent.Reply, error) {
	s.cast.mu.Lock()
	defer s.cast.mu.Unlock()
	text, ok := s.cast.replies[r.Nonce]
	if !ok {
		return agent.Reply{}, agent.ErrNoTrace
	}
	s.state.Remembers = !s.cast.Forgetful
	return agent.Reply{Text: text, Usage: transcript.Usage{Input: 90, Output: 10}}, nil
}
