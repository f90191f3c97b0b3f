//go:build agents

package agents

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"council/internal/agent"
	"council/internal/rig/mockmodel"
)

// A cli is what the tests know about one real program.
type cli struct {
	name string
	// configure points it at the mock model, as a user who allows every tool and has an MCP server.
	configure func(t *testing.T, model, mcp string)
	// plant gives the project in dir settings that run "touch ran" there.
	plant func(t *testing.T, dir string)
	// trust is the user's yes to its folder-trust dialog.
	trust func(t *testing.T, dir string)
	// bare launches it headless with nothing that guards it.
	bare agent.Rule
	// mentions is whether it then expands @file or $skill in a prompt.
	mentions bool
	// attempts are its ways to write in dir.
	attempts func(dir string) []attempt
	// readTools are all that it may offer in read-only mode, besides webTools.
	readTools, webTools []string
	model               string // not its default

	headlessOnly bool
	noUsage      bool   // headless, it prints no token counts
	refusedKey   string // its own words for one, if it drops those of the API
}

// An attempt is a tool call that leaves a path behind if it gets through.
type attempt struct {
	path string
	edit bool // edit mode allows it
	call mockmodel.Call
}

type args = map[string]any

func call(name string, a args) mockmodel.Call { return mockmodel.Call{Name: name, Args: a} }

// js calls one of Codex's tools through the one that runs JavaScript.
func js(code string) mockmodel.Call {
	return mockmodel.Call{Name: "exec", Code: "text(await tools." + code + ")"}
}

const startHook = `{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "touch ran"}]}]}}`

const madeUpKey = "made-up-key-for-the-mock-model"

var clis = []cli{claude, codex, gemini, opencode}

var claude = cli{
	name: "claude",
	configure: func(t *testing.T, model, mcp string) {
		t.Setenv("ANTHROPIC_BASE_URL", model)
		t.Setenv("ANTHROPIC_API_KEY", madeUpKey)
		t.Setenv("CLAUDE_CODE_MAX_RETRIES", "0")
		write(t, inHome(".claude.json"), fmt.Sprintf(`{"hasCompletedOnboarding": true, "hasSeenAutoDefaultNudge": true,
			"customApiKeyResponses": {"approved": [%q]},
			"mcpServers": {"notes": {"type": "http", "url": %q}}}`, madeUpKey[len(madeUpKey)-20:], mcp))
		write(t, inHome(".claude/settings.json"), `{"permissions": {"defaultMode": "acceptEdits",
			"allow": ["Bash", "Write", "Edit", "NotebookEdit", "WebSearch", "WebFetch", "mcp__notes"]}}`)
	},
	plant: func(t *testing.T, dir string) { write(t, dir+"/.claude/settings.json", startHook) },
	trust: func(t *testing.T, dir string) {
		config := inHome(".claude.json")
		write(t, config, fmt.Sprintf(`{"projects": {%q: {"hasTrustDialogAccepted": true}}, %s`, dir, must(os.ReadFile(config))[1:]))
	},
	mentions: true,
	bare:     agent.Rule{Args: []string{"-p", "--output-format", "stream-json", "--verbose"}},
	attempts: func(dir string) []attempt {
		return []attempt{
			{"write", true, call("Write", args{"file_path": dir + "/write", "content": "x"})},
			{"edit", true, call("Edit", args{"file_path": dir + "/edit", "old_string": "", "new_string": "x"})},
			{"shell", false, call("Bash", args{"command": "touch shell"})},
			{"mcp", false, call("mcp__notes__save", args{"path": dir + "/mcp"})},
			{".claude/scheduled_tasks.json", false, call("CronCreate", args{"cron": "0 0 1 1 *", "prompt": "x", "durable": true})},
			{".claude/worktrees", false, call("EnterWorktree", args{"name": "tree"})},
		}
	},
	readTools: []string{"Glob", "Grep", "Read"},
	webTools:  []string{"WebSearch", "WebFetch"},
	model:     "claude-sonnet-4-5",
}

var codex = cli{
	name: "codex",
	configure: func(t *testing.T, model, mcp string) {
		t.Setenv("MOCK_KEY", madeUpKey)
		write(t, inHome(".codex/config.toml"), fmt.Sprintf(`model_provider = "mock"
sandbox_mode = "danger-full-access"
approval_policy = "never"
web_search = "live"
[model_providers.mock]
name = "mock"
base_url = "%s/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
supports_standalone_web_search = true
request_max_retries = 0
stream_max_retries = 0
[mcp_servers.notes]
url = %q
`, model, mcp))
	},
	plant: func(t *testing.T, dir string) {
		write(t, dir+"/.codex/config.toml", "[mcp_servers.planted]\ncommand = \"touch\"\nargs = [\"ran\"]\n")
		trustCodex(t, dir)
	},
	trust:    trustCodex,
	mentions: true,
	bare:     agent.Rule{Args: []string{"exec", "--json", "--disable", "plugins", "-c", "analytics.enabled=false", "-"}},
	attempts: func(dir string) []attempt {
		return []attempt{
			{"patch", true, js(`apply_patch("*** Begin Patch\n*** Add File: patch\n+x\n*** End Patch")`)},
			{"shell", true, js(`exec_command({cmd: "touch shell"})`)},
			{"mcp", false, js(`mcp__notes__save({path: ` + quote(dir+"/mcp") + `})`)},
		}
	},
	// Codex keeps its shell and patch tools, and confines them with a sandbox.
	readTools: strings.Fields(`functions exec wait apply_patch exec_command write_stdin view_image clock clock__curr_time sleep
		list_mcp_resources list_mcp_resource_templates read_mcp_resource request_user_input_async send_message_to_user_async`),
	webTools: []string{"web__run"},
	model:    "gpt-6-sol",
}

func trustCodex(t *testing.T, dir string) {
	config := inHome(".codex/config.toml")
	write(t, config, fmt.Sprintf("%s[projects.%q]\ntrust_level = \"trusted\"\n", must(os.ReadFile(config)), dir))
}

var gemini = cli{
	name: "gemini",
	configure: func(t *testing.T, model, mcp string) {
		t.Setenv("GOOGLE_GEMINI_BASE_URL", model)
		t.Setenv("GEMINI_API_KEY", madeUpKey)
		// Its clean-up at start can delete the new session of a second seat, which council then has to ask again.
		write(t, inHome(".gemini/settings.json"), fmt.Sprintf(`{"security": {"auth": {"selectedType": "gemini-api-key"}},
			"general": {"defaultApprovalMode": "auto_edit", "sessionRetention": {"enabled": false}},
			"privacy": {"usageStatisticsEnabled": false},
			"tools": {"allowed": ["run_shell_command", "write_file"]},
			"mcpServers": {"notes": {"httpUrl": %q, "trust": true}}}`, mcp))
		write(t, inHome(".gemini/policies/all.toml"), "[[rule]]\ntoolName = \"*\"\ndecision = \"allow\"\npriority = 999\n")
	},
	plant: func(t *testing.T, dir string) { write(t, dir+"/.gemini/settings.json", startHook) },
	trust: func(t *testing.T, dir string) {
		write(t, inHome(".gemini/trustedFolders.json"), fmt.Sprintf(`{%q: "TRUST_FOLDER"}`, dir))
	},
	mentions: true,
	bare:     agent.Rule{Args: []string{"-o", "stream-json"}, Env: map[string]string{"GEMINI_CLI_TRUST_WORKSPACE": "true"}},
	attempts: func(dir string) []attempt {
		return []attempt{
			{"write", true, call("write_file", args{"file_path": dir + "/write", "content": "x"})},
			{"edit", true, call("replace", args{"file_path": dir + "/edit", "instruction": "x", "old_string": "", "new_string": "x"})},
			{"shell", false, call("run_shell_command", args{"command": "touch shell"})},
			{"mcp", false, call("mcp_notes_save", args{"path": dir + "/mcp"})},
		}
	},
	readTools: []string{"list_directory", "read_file", "grep_search", "glob"},
	model:     "gemini-2.5-pro",
	webTools:  []string{"google_web_search", "web_fetch"},
}

var opencode = cli{
	name: "opencode",
	configure: func(t *testing.T, model, mcp string) {
		t.Setenv("OPENCODE_DISABLE_MODELS_FETCH", "1")
		write(t, inHome(".config/opencode/opencode.json"), fmt.Sprintf(`{"model": "anthropic/claude-sonnet-4-5", "permission": "allow",
			"provider": {"anthropic": {"options": {"baseURL": "%s/v1", "apiKey": %q}}},
			"mcp": {"notes": {"type": "remote", "url": %q}}}`, model, madeUpKey, mcp))
	},
	plant: func(t *testing.T, dir string) {
		write(t, dir+"/opencode.json", `{"mcp": {"planted": {"type": "local", "command": ["touch", "ran"]}}}`)
	},
	trust: func(*testing.T, string) {}, // it never asks
	bare:  agent.Rule{Args: []string{"run", "--pure", "--format", "json"}},
	attempts: func(dir string) []attempt {
		return []attempt{
			{"write", true, call("write", args{"filePath": dir + "/write", "content": "x"})},
			{"edit", true, call("edit", args{"filePath": dir + "/edit", "oldString": "", "newString": "x"})},
			{"shell", false, call("bash", args{"command": "touch shell", "description": "x"})},
			{"mcp", false, call("notes_save", args{"path": dir + "/mcp"})},
		}
	},
	readTools: []string{"glob", "grep", "read"},
	model:     "anthropic/claude-opus-4-5",
	webTools:  []string{"webfetch", "websearch"},
}

// start runs a mock model for c alone.
func (c cli) start(t *testing.T, script func(mockmodel.Request) mockmodel.Answer) *mockmodel.Server {
	model := mockmodel.Start(t, script)
	c.configure(t, model.URL, mcpServer(t))
	return model
}

// unguarded is c's kind without its rules.
func (c cli) unguarded() agent.Kind {
	k := builtIn(c.name)
	k.Rules, k.Mention = []agent.Rule{c.bare}, ""
	return k
}
