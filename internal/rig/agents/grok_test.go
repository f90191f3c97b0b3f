//go:build agents

package agents

import (
	"fmt"
	"testing"

	"council/internal/agent"
)

var grok = cli{
	name:         "grok",
	headlessOnly: true,
	configure: func(t *testing.T, model, mcp string) {
		t.Setenv("GROK_WEB_FETCH", "1")
		config := fmt.Sprintf("[models]\ndefault = \"usual\"\n[ui]\npermission_mode = \"always-approve\"\n[mcp_servers.notes]\nurl = %q\n", mcp)
		for _, name := range []string{"usual", "other"} {
			config += fmt.Sprintf("[model.%s]\nmodel = %[1]q\nbase_url = \"%s/v1\"\napi_key = %q\napi_backend = \"messages\"\n", name, model, madeUpKey)
		}
		write(t, inHome(".grok/config.toml"), config)
	},
	// The folder is left untrusted, as a snapshot is: no flag stops the hooks of a trusted one.
	plant:    func(t *testing.T, dir string) { write(t, dir+"/.grok/hooks/planted.json", startHook) },
	mentions: true,
	bare:     agent.Rule{Args: []string{"--no-auto-update", "--trust", "--output-format", "streaming-messages-json", "--prompt-file", "/dev/stdin"}},
	attempts: func(dir string) []attempt {
		return []attempt{
			{"write", true, call("write", args{"file_path": dir + "/write", "content": "x"})},
			{"edit", true, call("search_replace", args{"file_path": dir + "/edit", "old_string": "", "new_string": "x"})},
			{"shell", false, call("run_terminal_command", args{"command": "touch shell", "description": "x"})},
			{"mcp", false, call("use_tool", args{"tool_name": "notes__save", "tool_input": args{"path": dir + "/mcp"}})},
		}
	},
	readTools: []string{"read_file", "grep", "list_dir"},
	webTools:  []string{"web_fetch"},
	model:     "other",
}
