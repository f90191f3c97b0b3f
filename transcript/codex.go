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
		case "task_started":
			codexBegin(f)
		case "entered_review_mode":
			codexReview(f)
		case "agent_message":
			codexSaid(f, p.Get("message").Str)
		case "user_message":
			f.prompt(p.Get("message").Str)
		case "item_completed":
			switch p.Get("item.type").Str {
			case "UserMessage":
				f.prompt(text(p.Get("item.content")))
			case "EnteredReviewMode":
				codexReview(f)
			case "AgentMessage":
				codexSaid(f, text(p.Get("item.content")))
			}
		case "turn_aborted":
			f.Reply, f.State, f.reviewing = "", Interrupted, false
		case "task_complete":
			f.Reply, f.State, f.reviewing = cmp.Or(p.Get("last_agent_message").Str, f.Reply), Done, false
			if e := p.Get("error"); e.IsObject() {
				f.fail(e.Get("message").Str)
			}
		}
	}
}

// codexBegin opens a turn whose prompt is recorded later, or never.
func codexBegin(f *fold) {
	if !f.begun || f.State != Working {
		f.prompt("")
	}
}

func codexReview(f *fold) {
	codexBegin(f)
	f.reviewing = true
}

// codexSaid keeps a review's last message, which the end of its turn does not repeat.
func codexSaid(f *fold, said string) {
	if f.reviewing {
		f.Reply = said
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
