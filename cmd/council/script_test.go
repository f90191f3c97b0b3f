package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"

	"council/internal/sandbox"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"council": main, "researcher": researcher})
}

// TestScripts plays testdata/script. The scripted researchers ann, bob, cat, dan
// and eve are configured kinds; see researcher for how a script gives them lines.
func TestScripts(t *testing.T) {
	t.Parallel()
	if signal.Ignored(syscall.SIGHUP) { // under nohup, which the scripts' commands must not inherit
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", RequireExplicitExec: true,
		Condition: func(string) (bool, error) { return sandbox.SelfTest(t.Context()) == nil, nil }, // the only one is [sandbox]
		Setup: func(env *testscript.Env) error {
			vars, err := home(env.WorkDir)
			env.Vars, env.Values["terminal"] = append(env.Vars, vars...), &terminal{}
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "await": await, "crash": crash, "models": serveModels, "terminal": onTerminal},
	})
}

var cast = []string{"ann", "bob", "cat", "dan", "eve"}

// home makes a throwaway HOME under work whose config seats ann, bob and cat, and returns its environment.
func home(work string) ([]string, error) {
	config := "headless = true\nagents = ['ann', 'bob', 'cat']\n"
	for _, name := range cast {
		config += fmt.Sprintf("[kinds.%s]\ncommand = ['researcher', '%[1]s']\nread_only = 'enforced'\n", name)
	}
	dir := filepath.Join(work, "home", ".config", "council")
	err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, "config.toml"), []byte(config), 0o600))
	testdata, _ := filepath.Abs("testdata")
	council, _ := exec.LookPath("council")
	return []string{
		"COUNCIL=" + council, "HOME=" + filepath.Join(work, "home"), "WORK=" + work, "R=" + filepath.Join(work, "run"), "TESTDATA=" + testdata,
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
	}, err
}

// exits CODE PROGRAM ARGS... is exec, and wants one exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	var exit *exec.ExitError
	code := 0
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

func eventually(holds func() bool) bool {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if holds() {
			return true
		}
	}
	return false
}

// await FILE... waits until the files exist.
func await(ts *testscript.TestScript, _ bool, args []string) {
	for _, file := range args {
		if !eventually(func() bool { _, err := os.Stat(ts.MkAbs(file)); return err == nil }) {
			ts.Fatalf("%s never appeared", file)
		}
	}
}

// crash [INT|HUP|STOP|CONT] sends SIGKILL, or that signal, to the last command started in the background.
func crash(ts *testscript.TestScript, _ bool, args []string) {
	signal, running := syscall.SIGKILL, ts.BackgroundCmds()
	if len(args) > 0 {
		signal = map[string]syscall.Signal{"INT": syscall.SIGINT, "HUP": syscall.SIGHUP, "STOP": syscall.SIGSTOP, "CONT": syscall.SIGCONT}[args[0]]
	}
	ts.Check(running[len(running)-1].Process.Signal(signal))
}
