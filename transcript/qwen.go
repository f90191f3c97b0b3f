package transcript

import (
	"cmp"

	"github.com/tidwall/gjson"
)

// Qwen Code stores messages in Gemini's shape and prints them in Claude's, but its input count includes what was cached.

func qwenFiles(session string) []string {
	return []string{home("QWEN_HOME", ".qwen") + "/projects/*/chats/" + session + ".jsonl"}
}

func qwenRecord(f *fold, r gjson.Result) {
	f.Session = cmp.Or(r.Get("sessionId").Str, f.Session)
	parts := r.Get("message.parts")
	switch r.Get("type").Str {
	case "user":
		f.prompt(text(parts))
	case "assistant":
		u := r.Get("usageMetadata")
		f.Usage = f.Usage.Plus(Usage{Input: count(u, "promptTokenCount"), Cached: count(u, "cachedContentTokenCount"), Output: count(u, "candidatesTokenCount")})
		f.Reply, f.State, f.Model = text(parts), Replied, cmp.Or(r.Get("model").Str, f.Model)
		if parts.Get("#(functionCall)").Exists() {
			f.working()
		}
	}
}

func qwenOutput(f *fold, r gjson.Result) {
	f.Session = cmp.Or(r.Get("session_id").Str, f.Session)
	switch r.Get("type").Str {
	case "assistant":
		u := r.Get("message.usage")
		f.Usage = f.Usage.Plus(Usage{Input: count(u, "input_tokens"), Cached: count(u, "cache_read_input_tokens"), Output: count(u, "output_tokens")})
		f.Model = cmp.Or(r.Get("message.model").Str, f.Model)
	case "result":
		f.Reply, f.State = r.Get("result").Str, Done
		if r.Get("is_error").Bool() {
			f.fail(r.Get("error.message").Str)
		}
	}
}
