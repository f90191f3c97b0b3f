package transcript

import (
	"cmp"

	"github.com/tidwall/gjson"
)

// Copilot stores and prints the same events, but only stores those that count tokens.

func copilotFiles(session string) []string {
	return []string{home("COPILOT_HOME", ".copilot") + "/session-state/" + session + "/events.jsonl"}
}

func copilotRecord(f *fold, r gjson.Result) {
	data := r.Get("data")
	switch r.Get("type").Str {
	case "session.start":
		f.Session = data.Get("sessionId").Str
	case "user.message":
		f.prompt(data.Get("content").Str)
	case "session.usage_record":
		u := data.Get("usage")
		f.Usage = f.Usage.Plus(Usage{Input: count(u, "inputTokens"), Cached: count(u, "cacheReadTokens"), Output: count(u, "outputTokens")})
	case "assistant.message":
		f.Model = cmp.Or(data.Get("model").Str, f.Model)
		f.Reply, f.State = data.Get("content").Str, Replied
		if data.Get("toolRequests.0").Exists() {
			f.working()
		}
	case "session.error":
		f.fail(data.Get("message").Str)
	case "result":
		if f.Session = r.Get("sessionId").Str; f.State == Replied {
			f.State = Done
		}
	}
}
