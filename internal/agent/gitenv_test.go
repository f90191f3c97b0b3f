package agent

import (
	"os/exec"
	"strings"
	"testing"
)

func TestNoSeatInheritsAHooksGitVariables(t *testing.T) {
	listed, err := exec.CommandContext(t.Context(), "git", "rev-parse", "--local-env-vars").Output()
	check(t, err)
	for name := range strings.FieldsSeq(string(listed)) {
		t.Setenv(name, "from-the-hook")
	}
	t.Setenv("GIT_CONFIG_COUNT", "1")
	t.Setenv("GIT_CONFIG_KEY_0", "safe.directory")
	t.Setenv("GIT_CONFIG_VALUE_0", "the-users-own")

	b := newBench(t, "", "env | grep ^GIT_")
	headless, err := b.send(State{}).Collect(t.Context(), b.turn)
	check(t, err)
	l := wrappedLaunch("seat", t.TempDir(), Launch{Argv: []string{"env"}}, nil)
	cmd := exec.CommandContext(t.Context(), l.Command[0], l.Command[1:]...)
	cmd.Env = append(cmd.Environ(), environ(l.Env)...) // Herdr's server may have them too
	inPane, err := cmd.Output()
	check(t, err)
	for where, env := range map[string]string{"headless": headless.Text, "in a pane": string(inPane)} {
		if strings.Contains(env, "from-the-hook") || !strings.Contains(env, "the-users-own") || !strings.Contains(env, "COUNT=1") {
			t.Errorf("%s, a seat has the hook's variables or lacks the user's", where)
		}
	}
}
