package transcript

import (
	"cmp"

	"github.com/tidwall/gjson"
)

// Codex also files injected context under the user's role, and marks mid-turn
// questions as final answers, so only its turn events are trusted.

func codexFiles(session string) []string {
	return []string{home("CODEX_HOME", ".codex") + "/sessions/*/*/*/rollout-*" + session + ".jsonl"}
}

func codexRecord(f *fold, r gjson.Result) {
	p := r.Get("payload")
	switch kind := r.Get("type").Str; kind {
	case "session_meta":
		f.Session = p.Get("id").Str
	case "turn_context":
		f.Model = p.Get("model").Str
	case "token_usage_record":
		f.Usage = codexUsage(p.Get("turn_token_usage"))
	case "event_msg":
		switch p.Get("type").Str {
		case "user_message":
			f.prompt(p.Get("message").Str)
		case "item_completed":
			if p.Get("item.type").Str == "UserMessage" {
				f.prompt(text(p.Get("item.content")))
			}
		case "turn_aborted":
			f.State = Interrupted
		case "task_complete":
			f.Reply, f.State = p.Get("last_agent_message").Str, Done
			if e := p.Get("error"); e.IsObject() {
				f.fail(e.Get("message").Str)
			}
		}
	}
}

func codexUsage(u gjson.Result) Usage {
	return Usage{Input: count(u, "input_tokens"), Cached: count(u, "cached_input_tokens"), Output: count(u, "output_tokens")}
}

func codexOutput(f *fold, r gjson.Result) {
	f.Session = cmp.Or(r.Get("thread_id").Str, f.Session)
	switch r.Get("type").Str {
	case "item.completed":
		if item := r.Get("item"); item.Get("type").Str == "agent_message" && item.Get("phase").Str != "commentary" {
			f.Reply = item.Get("text").Str
		}
	case "turn.completed":
		f.State, f.Usage = Done, codexUsage(r.Get("usage"))
	case "turn.failed":
		f.fail(r.Get("error.message").Str)
	}
}
