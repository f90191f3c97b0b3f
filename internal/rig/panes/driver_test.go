package panes

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"council/herdr"
	"council/internal/agent"
	"council/internal/demo"
	"council/internal/rig/herdrtest"
	"council/internal/rig/standin"
)

// A workspace is one driver's, in a Herdr of its own.
type workspace struct {
	*agent.Workspace
	*herdrtest.Server
	t     testing.TB
	seats int
}

func newHall(t *testing.T, quirks ...herdrtest.Quirk) *workspace {
	t.Helper()
	t.Parallel()
	s := herdrtest.Start(t, []string{"SERVER_ONLY=a key that the user has since unset"})
	s.Enable(quirks...)
	return hallIn(t, s)
}

func hallIn(tb testing.TB, s *herdrtest.Server) *workspace {
	tb.Helper()
	scratch, err := filepath.EvalSymlinks(tb.TempDir())
	ok(tb, err)
	return &workspace{Server: s, t: tb, Workspace: &agent.Workspace{Herdr: s.Client, Topic: "cache", Scratch: scratch, Save: func(string, any) error { return nil }}}
}

// A seat is a stand-in as the chamber would hold it, with the turn that it is in.
type seat struct {
	agent.Seat
	standin.Agent
	agent.Request
	h    *workspace
	spec agent.Spec
}

func (h *workspace) seat(script standin.Script, changes ...func(*agent.Spec)) *seat {
	h.t.Helper()
	h.seats++
	s := &seat{Agent: standin.Install(h.t, script), h: h, Request: agent.Request{Terminator: "END-OF-PLAN", Timeout: time.Minute}}
	kinds, err := agent.Kinds(map[string]agent.Kind{"x": {Extends: "claude", Executable: s.Path}})
	ok(h.t, err)
	key := fmt.Sprint("seat-", h.seats)
	s.spec = agent.Spec{Name: fmt.Sprint("Goblin ", h.seats), Kind: kinds["x"], Key: key, Dir: filepath.Join(h.Scratch, key), OwnDir: true, Transport: agent.Pane}
	for _, change := range changes {
		change(&s.spec)
	}
	ok(h.t, os.MkdirAll(s.spec.Dir, 0o700))
	s.Seat = h.Seat(s.spec, agent.State{})
	return s
}

func faulty(f standin.Fault) standin.Script {
	return standin.Script{Faults: map[int]standin.Fault{1: f}}
}

// write makes the next prompt. Like the engine's, it has the terminator on a line of its own.
func (s *seat) write() {
	s.Nonce, s.Recovering = uuid.NewString()[:8], false
	s.Prompt = "This message comes from a test.\n\nWhich cache?\nEnd with:\nEND-OF-PLAN\n\nTurn " + s.Nonce + ".\n"
}

func (s *seat) send() *seat {
	s.h.t.Helper()
	ok(s.h.t, s.Ready(s.h.t.Context()))
	s.write()
	ok(s.h.t, s.Send(s.h.t.Context(), s.Request))
	return s
}

// working sends a prompt and waits until it has arrived.
func (s *seat) working() *seat {
	s.h.t.Helper()
	before := len(s.Events(standin.Prompted))
	await(s.h.t, s.send().Agent, standin.Prompted, before+1)
	return s
}

func (s *seat) collect() (agent.Reply, error) { return s.Collect(s.h.t.Context(), s.Request) }

// answers checks that the turn ends in the scripted reply, whole.
func (s *seat) answers() agent.Reply {
	s.h.t.Helper()
	reply, err := s.collect()
	ok(s.h.t, err)
	if want := demo.Reply(0, s.Prompt); strings.TrimSpace(reply.Text) != strings.TrimSpace(want) {
		s.h.t.Errorf("the reply is\n%s\nwant\n%s", reply.Text, want)
	}
	return reply
}

// fails checks that the turn ends in a fault that names its cause.
func (s *seat) fails(class, cause string) {
	s.h.t.Helper()
	var fault *agent.Fault
	if reply, err := s.collect(); !errors.As(err, &fault) || fault.Class != class || !strings.Contains(fault.Detail, cause) {
		s.h.t.Fatalf("got %q and %v, want %s: %s", reply.Text, err, class, cause)
	}
}

// crash hands the seat to a new driver, which has only what was stored.
func (s *seat) crash() *seat {
	s.Seat, s.Recovering = s.h.Seat(s.spec, s.State()), true
	return s
}

func (h *workspace) pane(id string) herdr.Pane {
	h.t.Helper()
	p, err := h.Herdr.Pane(h.t.Context(), id)
	ok(h.t, err)
	return p
}

func (h *workspace) close(want bool) {
	h.t.Helper()
	if closed, err := h.Close(h.t.Context()); closed != want || err != nil {
		h.t.Errorf("Close gave %v and %v, want %v", closed, err, want)
	}
}
