package panes

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"council/internal/rig"
	"council/internal/rig/herdrtest"
	"council/internal/rig/standin"
)

// A user runs the council binary in a Herdr pane, with a home of their own and a kind for each stand-in.
type user struct {
	*herdrtest.Server
	tb     testing.TB
	home   string
	agents []standin.Agent
	kinds  []string
	config string
}

func newUser(t *testing.T, scripts ...standin.Script) *user {
	t.Helper()
	t.Parallel()
	return userIn(t, herdrtest.Start(t, nil), scripts...)
}

func userIn(tb testing.TB, s *herdrtest.Server, scripts ...standin.Script) *user {
	tb.Helper()
	u := &user{Server: s, tb: tb, home: tb.TempDir()}
	for i, script := range scripts {
		script.Voice = i
		a := standin.Install(tb, script)
		u.agents = append(u.agents, a)
		u.addKind(fmt.Sprintf("extends = \"claude\"\nexecutable = %q", a.Path))
	}
	return u
}

func (u *user) addKind(table string) {
	name := fmt.Sprint("kind", len(u.kinds))
	u.kinds, u.config = append(u.kinds, name), u.config+"[kinds."+name+"]\n"+table+"\n"
	ok(u.tb, os.WriteFile(filepath.Join(u.home, "config.toml"), []byte(u.config), 0o600))
}

// run returns the arguments of a council of all the user's kinds.
func (u *user) run(flags ...string) []string {
	return append([]string{"run", "--json", "--config", "config.toml", "--agents", strings.Join(u.kinds, ","), "Which cache should we use?"}, flags...)
}

// A command is council, under way.
type command struct {
	*exec.Cmd
	tb             testing.TB
	stdout, stderr strings.Builder
}

func (u *user) start(args ...string) *command {
	u.tb.Helper()
	c := &command{Cmd: exec.CommandContext(u.tb.Context(), rig.Council(u.tb), args...), tb: u.tb}
	c.Dir, c.Stdout, c.Stderr = u.home, &c.stdout, &c.stderr
	c.Env = append(u.Env(), "PATH="+os.Getenv("PATH"), "HOME="+u.home, "XDG_STATE_HOME="+u.home, "TMPDIR="+u.home)
	ok(u.tb, c.Start())
	return c
}

// exits waits for the exit code, and returns what was printed.
func (c *command) exits(code int) string {
	c.tb.Helper()
	if err := c.Wait(); c.ProcessState.ExitCode() != code {
		c.tb.Fatalf("council %q: %v, want exit %d\n%s%s", c.Args[1:], err, code, &c.stderr, &c.stdout)
	}
	return c.stdout.String()
}

func (c *command) kill() {
	c.tb.Helper()
	ok(c.tb, c.Process.Kill())
	c.exits(-1)
}

// agrees checks that a command ends in a consensus that verifies, and returns the report.
func (u *user) agrees(c *command) string {
	u.tb.Helper()
	result := gjson.Parse(c.exits(0))
	if result.Get("status").Str != "consensus" {
		u.tb.Fatalf("the result is %s", result.Raw)
	}
	u.start("verify", result.Get("dir").Str).exits(0)
	report, err := os.ReadFile(result.Get("report").Str)
	ok(u.tb, err)
	return string(report)
}

// askedOnce checks that the stand-ins got as many prompts as the run has turns, but for those that were lost.
func (u *user) askedOnce(lost int) {
	u.tb.Helper()
	replies, err := filepath.Glob(filepath.Join(u.home, "council", "runs", "*", "turns", "*", "*.reply.md"))
	ok(u.tb, err)
	prompts := 0
	for _, a := range u.agents {
		prompts += len(a.Events(standin.Prompted))
	}
	if prompts != len(replies)+lost {
		u.tb.Errorf("%d prompts were paid for, and the run has %d replies", prompts, len(replies))
	}
}

// workspace returns the one workspace that runs have made, and its panes by label. A researcher hides a later author of its kind.
func (u *user) workspace() (id string, byLabel map[string]string) {
	u.tb.Helper()
	all := workspaces(u.tb, u.Server)
	if len(all) != 1 || all[0].Label != "council-cache" {
		u.tb.Fatalf("the workspaces are %+v", all)
	}
	byLabel = map[string]string{}
	for _, p := range slices.Backward(panes(u.tb, u.Server, all[0].ID)) {
		_, role, _ := strings.Cut(p.Label, " researcher · ")
		byLabel[cmp.Or(role, p.Label)] = p.ID
	}
	return all[0].ID, byLabel
}
