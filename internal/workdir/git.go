// Package workdir looks after the directories that researchers work in: it
// watches them, copies them, reads attachments from them, and makes worktrees.
package workdir

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func git(dir string, args ...string) (string, error) {
	return gitFed(dir, nil, nil, args...)
}

// gitFed is git with a standard input.
func gitFed(dir string, env []string, in io.Reader, args ...string) (string, error) {
	cmd := exec.CommandContext(context.Background(), "git", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), append(env, "GIT_OPTIONAL_LOCKS=0")...)
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = in, &stderr
	out, err := cmd.Output()
	if err != nil {
		cause, _, _ := strings.Cut(strings.TrimSpace(stderr.String()), "\n")
		return "", fmt.Errorf("git %s: %s", args[0], cmp.Or(cause, err.Error()))
	}
	return string(out), nil
}

// Project returns the top of the git checkout that holds dir, or else dir.
func Project(dir string) (top string, isGit bool) {
	for d := dir; ; d = filepath.Dir(d) {
		if _, err := os.Stat(filepath.Join(d, ".git")); err == nil {
			return d, true
		}
		if d == filepath.Dir(d) {
			return dir, false
		}
	}
}

func splitNUL(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return r == 0 })
}
