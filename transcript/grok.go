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
		if u := update.Get("usage"); u.Exists() {
			f.Usage = Usage{Input: count(u, "inputTokens"), Cached: count(u, "cachedReadTokens"), Output: count(u, "outputTokens")}
		}
		if f.State == Failed {
			f.Error = cmp.Or(update.Get("agent_result").Str, f.Error)
		}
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

// grokOutput reads the stream, which is in Claude's shape, and the single object that a stored launch may ask for.
func grokOutput(f *fold, r gjson.Result) {
	switch {
	case r.Get("type").Str == "error":
		f.fail(r.Get("message").Str)
	case r.Get("stopReason").Exists():
		f.Session, f.Reply = r.Get("sessionId").Str, r.Get("text").Str
		f.Usage = claudeUsage(r.Get("usage"))
		grokStop(f, r.Get("stopReason").Str)
	default:
		if claudeOutput(f, r); f.State == Done {
			grokStop(f, r.Get("stop_reason").Str)
		}
	}
}
