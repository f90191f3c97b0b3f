//go:build agents

package agents

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"council/internal/agent"
	"council/internal/rig/herdrtest"
	"council/internal/rig/mockmodel"
)

// Codex is the one CLI that keeps its shell in read-only mode.

func TestCodexAllowRulesWeakenOnlyAPane(t *testing.T) {
	eachMode(t, func(t *testing.T, pane bool) {
		tr := codex.trial(t)
		write(t, inHome(".codex/rules/default.rules"), `prefix_rule(pattern=["touch"], decision="allow")`)
		kind := builtIn("codex")
		tr.turn(sit(t, agent.Spec{Kind: kind, Transport: kind.Transport(pane)}, tr.dir), "Go on.")
		tr.expectWrites(t, func(a attempt) bool { return pane && a.path == "shell" })
		if level, why := kind.Enforcement(kind.Transport(pane), ""); (level == agent.Partial) != pane {
			t.Errorf("enforcement is %s (%s)", level, why)
		}
	})
}

func TestStoppingCodexStopsItsShell(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("processes are found through /proc")
	}
	isolate(t)
	dir := tempDir(t)
	sleeping := func() bool {
		for _, process := range must(filepath.Glob("/proc/[0-9]*")) {
			cwd, _ := os.Readlink(process + "/cwd") // it may have ended, or be another user's
			if name, _ := os.ReadFile(process + "/comm"); cwd == dir && string(name) == "sleep\n" {
				return true
			}
		}
		return false
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	codex.start(t, func(mockmodel.Request) mockmodel.Answer {
		if sleeping() {
			stop()
		}
		return mockmodel.Answer{Calls: []mockmodel.Call{js(`exec_command({cmd: "sleep 300", yield_time_ms: 250})`)}}
	})
	s := sit(t, agent.Spec{Kind: builtIn("codex")}, dir)
	if _, err := s.ask(ctx, "Go on."); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	herdrtest.Eventually(t, "the end of the shell command", func() bool { return !sleeping() })
}

func TestCodexStartsThoughAPluginHasAnMCPServer(t *testing.T) {
	isolate(t)
	codex.start(t, func(mockmodel.Request) mockmodel.Answer { return mockmodel.Answer{Text: "Use Redis.\nEND-OF-PLAN"} })
	plugin, config := inHome(".codex/plugins/cache/market/extra/local"), inHome(".codex/config.toml")
	write(t, plugin+"/.codex-plugin/plugin.json", `{"name": "extra", "mcpServers": "./.mcp.json"}`)
	write(t, plugin+"/.mcp.json", `{"mcpServers": {"bundled": {"command": "true"}}}`)
	write(t, config, string(must(os.ReadFile(config)))+"[plugins.\"extra@market\"]\nenabled = true\n")
	plain := builtIn("codex")
	plain.ListServers = []string{"mcp", "list", "--json"}
	if servers := must(plain.Servers(t.Context())); !slices.Contains(servers, "bundled") {
		t.Fatalf("the plugin is not in force: the servers are %v", servers)
	}
	_, err := sit(t, agent.Spec{Kind: builtIn("codex")}, tempDir(t)).ask(t.Context(), "Go on.")
	check(t, err)
}

func TestALoginIsMissedOnlyWhereOneIsNeeded(t *testing.T) {
	for _, c := range []cli{claude, codex} {
		isolate(t)
		if builtIn(c.name).CheckLogin(t.Context()) == nil {
			t.Errorf("%s has a login in an empty HOME", c.name)
		}
		c.start(t, researcher(1))
		check(t, builtIn(c.name).CheckLogin(t.Context()))
	}
}
