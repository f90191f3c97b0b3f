package agent

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func writeScript(t *testing.T, path, script string) {
	check(t, os.WriteFile(path, []byte("#!/bin/sh\n"+script), 0o700)) //nolint:gosec // it has to run
}

// fakeCodex is the kind codex, with a shell script for its program.
func fakeCodex(t *testing.T, script string) Kind {
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "PATH", "CODEX_HOME"} {
		t.Setenv(name, home)
	}
	k := builtInKind(t, "codex")
	if _, err := k.Locate(); !errors.Is(err, ErrNotInstalled) {
		t.Fatalf("before it is written: %v", err)
	}
	writeScript(t, filepath.Join(home, "codex"), script)
	k, err := k.Locate()
	check(t, err)
	return k
}

func TestAMissingFlagIsNamed(t *testing.T) {
	k := fakeCodex(t, `[ "$1" = exec ] && echo --ignore-rules; echo --sandbox --ask-for-approval --no-daemon-log --disable`)
	check(t, k.CheckFlags(t.Context(), Subprocess))
	if err := k.CheckFlags(t.Context(), Pane); err == nil || !strings.Contains(err.Error(), "lacks --no-daemon, which read-only depends on") {
		t.Errorf("in a pane: %v", err)
	}
	if err := fakeCodex(t, "echo no node >&2; exit 127").CheckFlags(t.Context(), Subprocess); err == nil || !strings.Contains(err.Error(), "exit status 127: no node") {
		t.Errorf("a broken program: %v", err)
	}
}

func TestAPassLastsUntilTheProgramChanges(t *testing.T) {
	k := fakeCodex(t, `echo >>"$HOME/asked"; echo --sandbox --ignore-rules --disable`)
	check(t, errors.Join(k.CheckFlags(t.Context(), Subprocess), k.CheckFlags(t.Context(), Subprocess)))
	if asked := size(filepath.Join(os.Getenv("HOME"), "asked")); asked != 1 {
		t.Errorf("asked %d times", asked)
	}
	writeScript(t, k.Program(), "echo --sandbox")
	if k.CheckFlags(t.Context(), Subprocess) == nil {
		t.Error("a downgrade passed")
	}
}

func TestTheUsersMCPServersAreTurnedOffOrTheRunIsRefused(t *testing.T) {
	k := fakeCodex(t, `echo '[WARN] first' >&2; echo '[{"name":"notes"},{"name":"db"}]'`)
	servers, err := k.Servers(t.Context())
	check(t, err)
	if argv := (Spec{Kind: k, Servers: servers}).Launch("", false, "", "").Argv; len(servers) != 2 || !slices.Contains(argv, "mcp_servers.db.enabled=false") {
		t.Errorf("the servers %v give %v", servers, argv)
	}
	for _, script := range []string{"exit 1", "echo Name Command"} {
		if servers, err := fakeCodex(t, script).Servers(t.Context()); err == nil {
			t.Errorf("%s: took %v for the list", script, servers)
		}
	}
}

func TestAllowRulesWeakenAPane(t *testing.T) {
	k := fakeCodex(t, "")
	levels := func() string {
		headless, _ := k.Enforcement(Subprocess, "")
		pane, _ := k.Enforcement(Pane, "")
		return headless + " " + pane
	}
	before, rules := levels(), filepath.Join(os.Getenv("CODEX_HOME"), "rules")
	check(t, errors.Join(os.Mkdir(rules, 0o700), os.WriteFile(filepath.Join(rules, "default.rules"), []byte("prefix_rule()"), 0o600)))
	if before != "enforced enforced" || levels() != "enforced partial" {
		t.Errorf("without rules %s, and with them %s", before, levels())
	}
}

func TestAProjectsSettingsWeakenCodexInAPane(t *testing.T) {
	t.Setenv("CODEX_HOME", t.TempDir())
	kinds, err := Kinds(nil)
	project := t.TempDir()
	settings := filepath.Join(project, ".codex", "config.toml")
	if err := errors.Join(err, os.Mkdir(filepath.Dir(settings), 0o700), os.WriteFile(settings, []byte("[mcp_servers.x]"), 0o600)); err != nil {
		t.Fatal(err)
	}
	inside, why := kinds["codex"].Enforcement(Pane, filepath.Join(project, "src"))
	if neutral, _ := kinds["codex"].Enforcement(Pane, ""); inside != Partial || !strings.Contains(why, settings) || neutral != Enforced {
		t.Errorf("in the project %s (%s), and outside it %s", inside, why, neutral)
	}
}
