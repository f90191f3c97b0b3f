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

func newWorkspace(t *testing.T, quirks ...herdrtest.Quirk) *workspace {
	t.Helper()
	t.Parallel()
	s := herdrtest.Start(t, []string{"SERVER_ONLY=a key that the user has since unset"})
	s.Enable(quirks...)
	return workspaceIn(t, s)
}

func workspaceIn(tb testing.TB, s *herdrtest.Server) *workspace {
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
	ws   *workspace
	spec agent.Spec
}

func (ws *workspace) seat(script standin.Script, changes ...func(*agent.Spec)) *seat {
	ws.t.Helper()
	ws.seats++
	s := &seat{Agent: standin.Install(ws.t, script), ws: ws, Request: agent.Request{Terminator: "END-OF-PLAN", Timeout: time.Minute}}
	kinds, err := agent.Kinds(map[string]agent.Kind{"x": {Extends: "claude", Executable: s.Path}})
	ok(ws.t, err)
	key := fmt.Sprint("seat-", ws.seats)
	s.spec = agent.Spec{Name: fmt.Sprint("Goblin ", ws.seats), Kind: kinds["x"], Key: key, Dir: filepath.Join(ws.Scratch, key), OwnDir: true, Transport: agent.Pane}
	for _, change := range changes {
		change(&s.spec)
	}
	ok(ws.t, os.MkdirAll(s.spec.Dir, 0o700))
	s.Seat = ws.Seat(s.spec, agent.State{})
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
	s.ws.t.Helper()
	ok(s.ws.t, s.Ready(s.ws.t.Context()))
	s.write()
	ok(s.ws.t, s.Send(s.ws.t.Context(), s.Request))
	return s
}

// working sends a prompt and waits until it has arrived.
func (s *seat) working() *seat {
	s.ws.t.Helper()
	before := len(s.Events(standin.Prompted))
	await(s.ws.t, s.send().Agent, standin.Prompted, before+1)
	return s
}

func (s *seat) collect() (agent.Reply, error) { return s.Collect(s.ws.t.Context(), s.Request) }

// answers checks that the turn ends in the scripted reply, whole.
func (s *seat) answers() agent.Reply {
	s.ws.t.Helper()
	reply, err := s.collect()
	ok(s.ws.t, err)
	if want := demo.Reply(0, s.Prompt); strings.TrimSpace(reply.Text) != strings.TrimSpace(want) {
		s.ws.t.Errorf("the reply is\n%s\nwant\n%s", reply.Text, want)
	}
	return reply
}

// fails checks that the turn ends in a fault that names its cause.
func (s *seat) fails(class, cause string) {
	s.ws.t.Helper()
	var fault *agent.Fault
	if reply, err := s.collect(); !errors.As(err, &fault) || fault.Class != class || !strings.Contains(fault.Detail, cause) {
		s.ws.t.Fatalf("got %q and %v, want %s: %s", reply.Text, err, class, cause)
	}
}

// crash hands the seat to a new driver, which has only what was stored.
func (s *seat) crash() *seat {
	s.Seat, s.Recovering = s.ws.Seat(s.spec, s.State()), true
	return s
}

func (ws *workspace) pane(id string) herdr.Pane {
	ws.t.Helper()
	p, err := ws.Herdr.Pane(ws.t.Context(), id)
	ok(ws.t, err)
	return p
}

func (ws *workspace) close(want bool) {
	ws.t.Helper()
	if closed, err := ws.Close(ws.t.Context()); closed != want || err != nil {
		ws.t.Errorf("Close gave %v and %v, want %v", closed, err, want)
	}
}
