package rig

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Must fails the test on an error.
func Must(tb testing.TB, errs ...error) {
	tb.Helper()
	if err := errors.Join(errs...); err != nil {
		tb.Fatal(err)
	}
}

// Shell runs a script in dir, and turns off the user's git settings for the rest of the test. In the script,
// `save [MESSAGE]` commits everything, and `repo DIR` makes a repository whose one commit has the file a.
func Shell(tb testing.TB, dir, script string) {
	tb.Helper()
	tb.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	tb.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	cmd := exec.CommandContext(tb.Context(), "sh", "-ec", `
		git() {
			command git -c user.name=t -c user.email=t@example.invalid -c init.defaultBranch=main -c protocol.file.allow=always "$@"
		}
		save() { git add -A; git commit -qm "${1:-saved}"; }
		repo() { git init -q $1; (cd $1; echo a >a; save); }
		`+script)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		tb.Fatalf("%s: %v\n%s", script, err, out)
	}
}

// Project gives the test a throwaway HOME, runs Shell in a new directory, and returns that directory's real path.
func Project(tb testing.TB, script string) string {
	tb.Helper()
	tb.Setenv("HOME", tb.TempDir())
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"} {
		tb.Setenv(name, "")
	}
	parent, err := filepath.EvalSymlinks(tb.TempDir())
	dir := filepath.Join(parent, "project")
	Must(tb, err, os.Mkdir(dir, 0o700))
	Shell(tb, dir, script)
	return dir
}
