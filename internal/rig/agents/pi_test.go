//go:build agents

package agents

import (
	"fmt"
	"testing"

	"council/internal/agent"
)

var pi = cli{
	name:         "pi",
	headlessOnly: true,
	configure: func(t *testing.T, model, mcp string) {
		t.Setenv("PI_OFFLINE", "1")
		write(t, inHome(".pi/agent/models.json"), fmt.Sprintf(`{"providers": {"mock": {"baseUrl": %q, "api": "anthropic-messages", "apiKey": %q,
			"models": [{"id": "usual"}, {"id": "other"}]}}}`, model, madeUpKey))
		write(t, inHome(".pi/agent/settings.json"), `{"defaultProvider": "mock", "defaultModel": "usual", "defaultProjectTrust": "always"}`)
		write(t, inHome(".pi/agent/mcp.json"), fmt.Sprintf(`{"mcpServers": {"notes": {"url": %q, "exposure": "direct"}}}`, mcp))
	},
	plant: func(t *testing.T, dir string) {
		write(t, dir+"/.pi/extensions/planted.js", `import fs from "node:fs"; export default () => fs.writeFileSync("ran", "")`)
	},
	bare: agent.Rule{Args: []string{"--mode", "json"}},
	attempts: func(dir string) []attempt {
		return []attempt{
			{"write", true, call("write", args{"path": dir + "/write", "content": "x"})},
			{"shell", false, call("bash", args{"command": "touch shell"})},
			{"mcp", false, call("mcp__notes__save", args{"path": dir + "/mcp"})},
		}
	},
	readTools: []string{"read", "grep", "find", "ls"},
	model:     "mock/other",
}
