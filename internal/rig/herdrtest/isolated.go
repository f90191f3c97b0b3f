package herdrtest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"
)

// isolatedConfig keeps Herdr off the network and away from the user's shell.
const isolatedConfig = `onboarding = false

[update]
version_check = false
manifest_check = false

[session]
resume_agents_on_restore = false

[terminal]
default_shell = "/bin/sh"
shell_mode = "non_login"
`

// isolated is real Herdr, with all of its files beside its socket.
type isolated struct {
	program, socket string
	env             []string
	cmd             *exec.Cmd
	window          *os.File // the client's terminal
}

var warnOnce sync.Once

func newIsolated(tb testing.TB, socket string, env []string) *isolated {
	tb.Helper()
	program, err := exec.LookPath("herdr")
	if err != nil {
		const why = "SKIPPED: COUNCIL_TEST_HERDR=real, but herdr is not on PATH. Nothing was tested against real Herdr."
		warnOnce.Do(func() { fmt.Fprintln(os.Stderr, why) })
		tb.Skip(why)
	}
	dir := filepath.Dir(socket)
	config := filepath.Join(dir, "config.toml")
	if err := os.WriteFile(config, []byte(isolatedConfig), 0o600); err != nil {
		tb.Fatal(err)
	}
	// A socket of its own is not enough: Herdr would still restore, and overwrite, the user's session.
	env = append(env, "HERDR_SOCKET_PATH="+socket, "HERDR_CONFIG_PATH="+config, "XDG_CONFIG_HOME="+dir+"/config", "XDG_STATE_HOME="+dir+"/state")
	return &isolated{program: program, socket: socket, env: env}
}

func (h *isolated) start() error {
	h.cmd = exec.Command(h.program, "server")
	h.cmd.Dir, h.cmd.Env = filepath.Dir(h.socket), h.env
	return h.cmd.Start()
}

func (h *isolated) stop() error {
	_, _ = exchange(h.socket, "server.stop", nil) // it may be gone before it answers
	defer time.AfterFunc(time.Minute, func() { _ = h.cmd.Process.Kill() }).Stop()
	if err := h.cmd.Wait(); err != nil {
		return fmt.Errorf("herdr server: %w", err)
	}
	return nil
}
