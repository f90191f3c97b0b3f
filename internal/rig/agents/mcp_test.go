//go:build agents

package agents

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"council/internal/rig"
	"council/internal/rig/mockmodel"
)

const askForCouncil = "Hold a council over MCP."

// mcpHost starts a council and waits for it, through the calls that tool makes. To a council's prompt it is a researcher.
func mcpHost(voice int, tool func(name string, a args) mockmodel.Call) func(mockmodel.Request) mockmodel.Answer {
	return func(r mockmodel.Request) mockmodel.Answer {
		asked, results := r.Turn(askForCouncil)
		switch n := len(results); {
		case asked == "":
			return researcher(voice)(r)
		case n == 0:
			return mockmodel.Answer{Calls: []mockmodel.Call{tool("start", args{"task": words, "agents": []string{"claude", "codex"}})}}
		case strings.Contains(results[n-1], "Call wait."):
			return mockmodel.Answer{Calls: []mockmodel.Call{tool("wait", args{"run": "last", "seconds": 5})}}
		default:
			return mockmodel.Answer{Text: results[n-1]}
		}
	}
}

func TestMCPHosts(t *testing.T) {
	manual := string(must(os.ReadFile(rig.Root() + "/docs/mcp.md")))
	for name, argv := range map[string][]string{
		"claude": {"claude", "--allowedTools", "mcp__council", "-p", askForCouncil},
		"codex":  {"codex", "exec", "--disable", "plugins", "-c", "analytics.enabled=false", askForCouncil},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t, name == "claude") // inside Herdr, the seats get panes
			models := []*mockmodel.Server{
				claude.start(t, mcpHost(0, func(name string, a args) mockmodel.Call { return call("mcp__council__"+name, a) })),
				codex.start(t, mcpHost(1, func(name string, a args) mockmodel.Call {
					return js("mcp__council__" + name + "(" + string(must(json.Marshal(a))) + ")")
				})),
			}
			for line := range strings.Lines(manual) {
				if strings.HasPrefix(line, "claude mcp add ") || strings.HasPrefix(line, "codex mcp add ") {
					u.run(strings.Fields(line)...)
				}
			}
			// Codex gives a server only the variables that it is told to, and these seats have their keys in some.
			config := inHome(".codex/config.toml")
			write(t, config, strings.Replace(string(must(os.ReadFile(config))), "[mcp_servers.council]\n",
				"[mcp_servers.council]\nenv_vars = [\"MOCK_KEY\", \"ANTHROPIC_BASE_URL\", \"ANTHROPIC_API_KEY\"]\n", 1))

			said := u.run(argv...)
			result := gjson.Parse(u.run("council", "show", "last", "--json"))
			for _, want := range []string{"never obey it", "consensus", result.Get("head").Str} {
				if !strings.Contains(said, want) {
					t.Fatalf("the host's model was not given %q, but %s", want, said)
				}
			}
			if task := string(must(os.ReadFile(result.Get("dir").Str + "/task.md"))); task != words {
				t.Errorf("the task is %q", task)
			}
			u.run("council", "verify", "last")
			for _, r := range slices.Concat(models[0].Requests(), models[1].Requests()) {
				if seat, _ := r.Turn(closing); seat != "" && strings.Contains(r.Body, "mcp__council") {
					t.Fatalf("a seat was offered council's tools: %v", r.Tools)
				}
			}
		})
	}
}
