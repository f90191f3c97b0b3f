// Package herdrtest gives a test a Herdr of its own: a double on a real socket
// and real terminals or, with COUNCIL_TEST_HERDR=real, the herdr on PATH, kept
// apart from the user's. The contract suite in package herdr holds the two to
// the same behaviour.
package herdrtest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"council/herdr"
)

// A Server is a running Herdr. It starts with one workspace, the user's, in focus.
type Server struct {
	Socket string
	Client *herdr.Client
	// UserPane is the shell in the user's workspace.
	UserPane string

	tb      testing.TB
	backend backend
	running bool
}

// A backend can be started again after it was stopped, and then restores its workspaces.
type backend interface {
	start() error
	stop() error
	attach(window size) error
}

// Real reports whether tests run against real Herdr.
func Real() bool { return os.Getenv("COUNCIL_TEST_HERDR") == "real" }

// Start runs a Herdr until the test ends. Its panes inherit env, with this
// process's PATH and a throwaway HOME unless env has its own.
func Start(tb testing.TB, env []string) *Server {
	tb.Helper()
	tb.TempDir()                              // now, so that the test's directories are removed only after the panes have ended
	dir, err := os.MkdirTemp("/tmp", "herdr") //nolint:usetesting // a socket's path is limited to about 100 bytes
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = os.RemoveAll(dir) })
	s := &Server{Socket: filepath.Join(dir, "api.sock"), tb: tb}
	s.Client = &herdr.Client{Socket: s.Socket}
	env = slices.DeleteFunc(slices.Concat([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir}, env),
		func(pair string) bool { return strings.HasPrefix(pair, "HERDR_") })
	if Real() {
		s.backend = newIsolated(tb, s.Socket, env)
	} else {
		s.backend = newDouble(tb, s.Socket, env)
	}
	tb.Cleanup(s.Stop)
	s.Restart()
	s.UserPane = s.Call("workspace.create", map[string]any{"label": "user", "cwd": dir, "focus": true}).Get("root_pane.pane_id").Str
	return s
}

// Env returns the variables that a program in the user's pane would have.
func (s *Server) Env() []string { return inside(s.Socket, "w1:t1", s.UserPane) }

func inside(socket, tab, pane string) []string {
	workspace, _, _ := strings.Cut(pane, ":")
	return []string{"HERDR_ENV=1", "HERDR_SOCKET_PATH=" + socket, "HERDR_WORKSPACE_ID=" + workspace, "HERDR_TAB_ID=" + tab, "HERDR_PANE_ID=" + pane}
}

// Stop makes Herdr go away, and with it every process in its panes.
func (s *Server) Stop() {
	s.tb.Helper()
	if s.running {
		s.running = false
		s.must(s.backend.stop())
	}
}

// Restart stops Herdr if it runs, and starts it. Panes come back as shells under
// their old ids, and the ids of closed workspaces are free to be used again.
func (s *Server) Restart() {
	s.tb.Helper()
	s.Stop()
	s.must(s.backend.start())
	s.running = true
	Eventually(s.tb, "Herdr answers", func() bool {
		_, err := exchange(s.Socket, "workspace.list", nil)
		return err == nil
	})
}

// Call makes a request that package herdr has no use for, and returns its result.
func (s *Server) Call(method string, params map[string]any) gjson.Result {
	s.tb.Helper()
	result, err := exchange(s.Socket, method, params)
	s.must(err)
	return result
}

func (s *Server) must(err error) {
	s.tb.Helper()
	if err != nil {
		s.tb.Fatal(err)
	}
}

func exchange(socket, method string, params map[string]any) (gjson.Result, error) {
	conn, err := net.Dial("unix", socket)
	if err != nil {
		return gjson.Result{}, err
	}
	defer conn.Close()
	if params == nil {
		params = object{}
	}
	if err := json.NewEncoder(conn).Encode(object{"id": "1", "method": method, "params": params}); err != nil {
		return gjson.Result{}, err
	}
	line, err := bufio.NewReader(conn).ReadString('\n')
	if refusal := gjson.Get(line, "error"); refusal.Exists() {
		err = fmt.Errorf("%s: %s", method, refusal.Raw)
	}
	return gjson.Get(line, "result"), err
}

// Eventually waits until holds is true, and fails the test after a minute.
func Eventually(tb testing.TB, what string, holds func() bool) {
	tb.Helper()
	for start := time.Now(); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			tb.Fatalf("waited in vain until %s", what)
		}
	}
}

// WaitFor waits until a pane shows text, and returns its screen.
func (s *Server) WaitFor(pane, text string) (screen string) {
	s.tb.Helper()
	defer func() {
		if !strings.Contains(screen, text) {
			s.tb.Logf("pane %s shows:\n%s", pane, screen)
		}
	}()
	Eventually(s.tb, fmt.Sprintf("pane %s shows %q", pane, text), func() bool {
		screen, _ = s.Client.Screen(s.tb.Context(), pane) // the pane may be yet to open
		return strings.Contains(screen, text)
	})
	return screen
}

// A Quirk is a way in which some Herdr, some time, behaves.
type Quirk string

// The quirks of the double.
const (
	// Version09 answers a prompt only after its Enter, and calls an agent unknown when no rule matches its screen.
	Version09 Quirk = "version 0.9"
	// LostEnter never presses the Enter after a prompt.
	LostEnter Quirk = "lost Enter"
	// AlwaysIdle calls an agent idle, whatever it does or asks.
	AlwaysIdle Quirk = "always idle"
	// AlwaysBlocked calls an agent blocked, as when its reply reads like a question.
	AlwaysBlocked Quirk = "always blocked"
	// LateScreen has drawn nothing yet at the first few reads of a screen.
	LateScreen Quirk = "late screen"
)

// Enable turns quirks on. Against real Herdr it skips the test, if there are any.
func (s *Server) Enable(quirks ...Quirk) {
	s.tb.Helper()
	for _, q := range quirks {
		d := s.double("the quirk " + string(q))
		d.mu.Lock()
		d.quirks[q] = true
		d.mu.Unlock()
	}
}

// Requests returns the parameters of each request for method so far. Against real Herdr it skips the test.
func (s *Server) Requests(method string) []gjson.Result {
	s.tb.Helper()
	d := s.double("a log of requests")
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.requests[method])
}

func (s *Server) double(need string) *double {
	s.tb.Helper()
	d, ok := s.backend.(*double)
	if !ok {
		s.tb.Skip("only the double has " + need)
	}
	return d
}
