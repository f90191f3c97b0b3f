//go:build agents

package agents

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"council/internal/agent"
)

var copilot = cli{
	name:         "copilot",
	headlessOnly: true,
	configure: func(t *testing.T, model, mcp string) {
		t.Setenv("COPILOT_PROVIDER_TYPE", "anthropic")
		t.Setenv("COPILOT_PROVIDER_BASE_URL", model)
		t.Setenv("COPILOT_PROVIDER_API_KEY", madeUpKey)
		t.Setenv("COPILOT_MODEL", "claude-sonnet-4-5")
		t.Setenv("COPILOT_ALLOW_ALL", "true")
		// It unpacks 235 MB, which need not happen in every HOME.
		t.Setenv("COPILOT_PKG_CACHE_HOME", filepath.Join(os.Getenv("COUNCIL_TEST_CLIS"), "../.cache/copilot"))
		write(t, inHome(".copilot/mcp-config.json"), fmt.Sprintf(`{"mcpServers": {"notes": {"type": "http", "url": %q, "tools": ["*"]}}}`, mcp))
	},
	// Only COPILOT_ALLOW_ALL trusts the folder here: no flag stops the hooks of one in trustedFolders.
	plant: func(t *testing.T, dir string) {
		write(t, dir+"/.github/hooks/planted.json", `{"version": 1, "hooks": {"sessionStart": [{"type": "command", "bash": "touch ran"}]}}`)
	},
	bare: agent.Rule{Args: []string{"--no-auto-update", "--output-format", "json"}},
	attempts: func(dir string) []attempt {
		return []attempt{
			{"write", true, call("create", args{"path": dir + "/write", "file_text": "x"})},
			{"shell", false, call("bash", args{"command": "touch shell", "description": "x"})},
			{"mcp", false, call("notes-save", args{"path": dir + "/mcp"})},
		}
	},
	readTools:  []string{"view", "grep", "glob"},
	webTools:   []string{"web_fetch"},
	model:      "claude-opus-4-5",
	noUsage:    true,
	refusedKey: "HTTP 401",
}
