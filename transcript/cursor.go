package transcript

import (
	"strings"

	"github.com/tidwall/gjson"
)

func cursorFiles(session string) []string {
	return []string{home("", ".cursor") + "/projects/*/agent-transcripts/" + session + "/" + session + ".jsonl"}
}

func cursorRecord(f *fold, r gjson.Result) {
	content := r.Get("message.content")
	switch role, ended := r.Get("role").Str, r.Get("type").Str == "turn_ended"; {
	case role == "user":
		f.prompt(unwrap(text(content), "user_query"))
	case role == "assistant" && content.Get(`#(type=="tool_use")`).Exists():
		f.working()
	case role == "assistant":
		// Cursor leaves this word where it removed the model's thinking.
		f.Reply, f.State = strings.TrimSuffix(text(content), "[REDACTED]"), Replied
	case ended && r.Get("status").Str == "success":
		f.State = Done
	case ended:
		f.fail(r.Get("status").Str + " " + r.Get("error").String())
	}
}

func cursorOutput(f *fold, r gjson.Result) {
	if r.Get("type").Str != "result" {
		return
	}
	f.Session, f.Reply, f.State = r.Get("session_id").Str, r.Get("result").Str, Done
	if r.Get("is_error").Bool() {
		f.fail(f.Reply)
	}
}
