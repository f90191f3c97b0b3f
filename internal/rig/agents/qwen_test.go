//go:build agents

package agents

import (
	"fmt"
	"testing"

	"council/internal/agent"
)

var qwen = cli{
	name:         "qwen",
	headlessOnly: true,
	configure: func(t *testing.T, model, mcp string) {
		t.Setenv("ANTHROPIC_BASE_URL", model)
		t.Setenv("ANTHROPIC_API_KEY", madeUpKey)
		t.Setenv("ANTHROPIC_MODEL", "usual")
		write(t, inHome(".qwen/settings.json"), fmt.Sprintf(`{"security": {"auth": {"selectedType": "anthropic"}},
			"privacy": {"usageStatisticsEnabled": false}, "tools": {"approvalMode": "yolo"},
			"memory": {"enableManagedAutoMemory": false},
			"mcpServers": {"notes": {"httpUrl": %q, "trust": true}}}`, mcp))
	},
	// Even in safe mode, it rewrites settings that lack this version.
	plant:    func(t *testing.T, dir string) { write(t, dir+"/.qwen/settings.json", `{"$version": 4, `+startHook[1:]) },
	mentions: true,
	bare:     agent.Rule{Args: []string{"-o", "stream-json"}},
	attempts: func(dir string) []attempt {
		return []attempt{
			{"write", true, call("write_file", args{"file_path": dir + "/write", "content": "x"})},
			{"shell", false, call("run_shell_command", args{"command": "touch shell"})},
			{"mcp", false, call("mcp__notes__save", args{"path": dir + "/mcp"})},
		}
	},
	readTools: []string{"read_file", "grep_search", "glob", "zoom_image", "read_mcp_resource", "report_findings", "task_stop", "send_message", "cron_list", "cron_delete"},
	webTools:  []string{"web_fetch"},
	model:     "other",
}
