package main

import (
	"io"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
	"github.com/rogpeppe/go-internal/testscript"
)

// A terminal is 80 by 24, and runs one command at a time for a script:
//
//	terminal start COMMAND...
//	terminal shows REGEXP      waits until the screen matches; with !, fails if it does now
//	terminal wrote REGEXP      is shows, on the raw output so far
//	terminal types WORDS...    where enter, down and ctrl-c are keys
//	terminal ends CODE
type terminal struct {
	cmd    *exec.Cmd
	tty    *os.File
	closed chan struct{}

	mu     sync.Mutex
	screen *vt.Emulator
	raw    []byte
}

func (t *terminal) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.raw = append(t.raw, p...)
	return t.screen.Write(p)
}

func (t *terminal) text(raw bool) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if raw {
		return string(t.raw)
	}
	return t.screen.String()
}

func onTerminal(ts *testscript.TestScript, negated bool, args []string) {
	t := ts.Value("terminal").(*terminal)
	switch verb, args := args[0], args[1:]; verb {
	case "start":
		t.start(ts, args)
	case "shows", "wrote":
		matches := func() bool { return regexp.MustCompile("(?m)" + args[0]).MatchString(t.text(verb == "wrote")) }
		if negated && matches() || !negated && !eventually(matches) {
			ts.Fatalf("the screen is:\n%s", t.text(false))
		}
	case "types":
		keys := strings.NewReplacer("enter", "\r", "down", "\x1b[B", "ctrl-c", "\x03")
		for _, word := range args {
			_, err := t.tty.WriteString(keys.Replace(word))
			ts.Check(err)
		}
	case "ends":
		_ = t.cmd.Wait()
		code := t.cmd.ProcessState.ExitCode()
		if status := t.cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
			code = 128 + int(status.Signal())
		}
		if strconv.Itoa(code) != args[0] {
			ts.Fatalf("%v, and the screen is:\n%s", t.cmd.ProcessState, t.text(false))
		}
		<-t.closed
	default:
		ts.Fatalf("a terminal cannot %s", verb)
	}
}

func (t *terminal) start(ts *testscript.TestScript, args []string) {
	cmd, screen := exec.Command(args[0], args[1:]...), vt.NewEmulator(80, 24)
	cmd.Dir, cmd.Env = ts.MkAbs("."), []string{"TERM=xterm-256color"}
	for _, name := range strings.Fields("PATH HOME WORK TMPDIR NO_COLOR ACCESSIBLE PAGER") {
		cmd.Env = append(cmd.Env, name+"="+ts.Getenv(name))
	}
	tty, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 80, Rows: 24})
	ts.Check(err)
	ts.Defer(func() { _, _ = cmd.Process.Kill(), tty.Close() })
	t.cmd, t.tty, t.screen, t.raw, t.closed = cmd, tty, screen, nil, make(chan struct{})
	go func() { _, _ = io.Copy(tty, screen) }()
	go func() { _, _ = io.Copy(t, tty); close(t.closed) }()
}
