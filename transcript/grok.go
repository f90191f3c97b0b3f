package transcript

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// grok records both sides of a turn in chunks.

func grokFiles(session string) []string {
	return []string{home("GROK_HOME", ".grok") + "/sessions/*/" + session + "/updates.jsonl"}
}

func grokRecord(f *fold, r gjson.Result) {
	f.Session = cmp.Or(r.Get("params.sessionId").Str, f.Session)
	update := r.Get("params.update")
	kind, said := update.Get("sessionUpdate").Str, update.Get("content.text").Str
	switch {
	case kind == "user_message_chunk" && f.message == kind:
		f.Prompt += said
	case kind == "user_message_chunk":
		f.prompt(said)
	case kind == "agent_message_chunk":
		f.Reply += said
	case kind == "tool_call":
		f.working()
	case kind == "turn_completed":
		grokStop(f, update.Get("stop_reason").Str)
	}
	f.message = kind
}

func grokStop(f *fold, reason string) {
	switch strings.ToLower(reason) {
	case "cancelled":
		f.Reply, f.State = "", Interrupted
	case "error", "rate_limit", "refusal":
		f.fail(reason)
	default:
		f.State = Done
	}
}

func grokOutput(f *fold, r gjson.Result) {
	switch {
	case r.Get("type").Str == "error":
		f.fail(r.Get("message").Str)
	case r.Get("stopReason").Exists():
		f.Session, f.Reply = r.Get("sessionId").Str, r.Get("text").Str
		f.Usage = claudeUsage(r.Get("usage"))
		grokStop(f, r.Get("stopReason").Str)
	}
}
