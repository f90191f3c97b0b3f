package transcript

import (
	"os"
	"path/filepath"
	"testing"
)

// The records are written by hand, in the shapes of each CLI's own.
func TestTheLastTurnIsNeverAnEarlierOne(t *testing.T) {
	user := func(said string) string { return `{"type":"user","message":{"content":"` + said + `"}}` + "\n" }
	model := func(id, stop, content string) string {
		return `{"type":"assistant","message":{"id":"` + id + `","stop_reason":` + stop + `,"content":` + content + "}}\n"
	}
	event := func(kind, rest string) string {
		return `{"type":"event_msg","payload":{"type":"` + kind + `"` + rest + "}}\n"
	}
	const ended = `{"type":"system","subtype":"turn_duration"}` + "\n"
	var (
		claude   = user("Which store?") + model("1", `"end_turn"`, `"SQLite."`) + ended
		tidy     = user("<command-message>tidy</command-message><command-name>/tidy</command-name>")
		local    = user("<command-name>/model</command-name>")
		codex    = event("task_started", "") + event("user_message", `,"message":"Which store?"`) + event("task_complete", `,"last_agent_message":"SQLite."`)
		review   = event("entered_review_mode", "") + event("task_started", "") + event("user_message", `,"message":"Look."`)
		finding  = event("agent_message", `,"message":"It loops."`)
		complete = event("task_complete", `,"last_agent_message":null`)
		gemini   = "{\n\"sessionId\":\"s\",\n\"messages\":[\n" + `{"id":"1","type":"user",` + "\n" + `"content":"Which?"},{"id":"2","type":"gemini","content":"SQLite."}`
	)
	for name, c := range map[string]struct {
		format, records string
		state           State
		reply           string
	}{
		"an open slash command":      {"claude", claude + tidy, Working, ""},
		"the same, named first":      {"claude", claude + local, Working, ""},
		"an answered slash command":  {"claude", tidy + model("2", `"end_turn"`, `"Tidied."`) + ended, Done, "Tidied."},
		"a local command":            {"claude", claude + local + user("<local-command-stdout>Set.</local-command-stdout>"), Done, "SQLite."},
		"its output as a system one": {"claude", claude + local + `{"type":"system","content":"<local-command-stdout></local-command-stdout>"}`, Done, "SQLite."},
		"a shell command":            {"claude", claude + user("<bash-input>ls</bash-input>"), Done, "SQLite."},
		"a prompt that is markup":    {"claude", claude + user("<div> is broken"), Working, ""},
		"no stop reason":             {"claude", user("Which?") + model("1", "null", `"SQLite."`) + ended, Done, "SQLite."},
		"nor one for a tool call":    {"claude", user("Which?") + model("1", "null", `"Looking."`) + model("1", "null", `[{"type":"tool_use"}]`) + ended, Done, ""},
		"a task with no prompt yet":  {"codex", codex + event("task_started", ""), Working, ""},
		"an open review":             {"codex", codex + event("entered_review_mode", ""), Working, ""},
		"a review":                   {"codex", codex + review + finding + complete, Done, "It loops."},
		"chatter after a review":     {"codex", review + finding + complete + event("user_message", `,"message":"Go."`) + finding + complete, Done, ""},
		"one document":               {"gemini", gemini + "]}", Replied, "SQLite."},
		"one with an open prompt":    {"gemini", gemini + `,{"id":"3","type":"user","content":"Why?"}]}`, Working, ""},
	} {
		path := filepath.Join(t.TempDir(), "session")
		check(t, os.WriteFile(path, []byte(c.records), 0o600))
		got, err := Find(c.format, path, "", "")
		check(t, err)
		expect(t, name, got, c.state, c.reply)
	}
}
