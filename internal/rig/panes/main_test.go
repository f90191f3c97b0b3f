package panes

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"strings"
	"testing"

	"council/herdr"
	"council/internal/rig/herdrtest"
	"council/internal/rig/standin"
)

func TestMain(m *testing.M) {
	standin.Main()
	home, err := os.MkdirTemp("", "council-panes-")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(home)
	// Seats pass this process's environment on to their panes.
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); name != "PATH" && name != "TMPDIR" && !strings.HasPrefix(name, "COUNCIL_") {
			err = errors.Join(err, os.Unsetenv(name))
		}
	}
	// These tests mostly wait, so more of them run at once than there are cores.
	if err = errors.Join(err, os.Setenv("HOME", home), flag.Set("test.parallel", "12")); err != nil {
		panic(err)
	}
	m.Run()
}

func ok(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// await waits until a stand-in has had n events of one sort.
func await(tb testing.TB, a standin.Agent, what string, n int) {
	tb.Helper()
	herdrtest.Eventually(tb, fmt.Sprintf("a stand-in has %s %d times", what, n), func() bool { return len(a.Events(what)) >= n })
}

func expect(tb testing.TB, a standin.Agent, what string, n int) {
	tb.Helper()
	if events := a.Events(what); len(events) != n {
		tb.Errorf("the stand-in has %s %d times, want %d: %.300q", what, len(events), n, events)
	}
}

// workspaces returns all but the user's.
func workspaces(tb testing.TB, s *herdrtest.Server) []herdr.Workspace {
	tb.Helper()
	all, err := s.Client.Workspaces(tb.Context())
	ok(tb, err)
	if all[0].Label != "user" || !all[0].Focused {
		tb.Errorf("the user's workspace lost its place or the focus: %+v", all)
	}
	return all[1:]
}

func panes(tb testing.TB, s *herdrtest.Server, workspace string) []herdr.Pane {
	tb.Helper()
	all, err := s.Client.Panes(tb.Context(), workspace)
	ok(tb, err)
	return all
}
