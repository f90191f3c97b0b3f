package transcript

import (
	"cmp"

	"github.com/tidwall/gjson"
)

// pi stores and prints each message whole, in the same shape.

func piFiles(session string) []string {
	return []string{home("PI_CODING_AGENT_DIR", ".pi/agent") + "/sessions/*/*_" + session + ".jsonl"}
}

func piRecord(f *fold, r gjson.Result) {
	switch r.Get("type").Str {
	case "session":
		f.Session = r.Get("id").Str
	case "message", "message_end":
		piMessage(f, r.Get("message"))
	}
}

func piMessage(f *fold, message gjson.Result) {
	switch message.Get("role").Str {
	case "user":
		f.prompt(text(message.Get("content")))
	case "assistant":
		u := message.Get("usage")
		f.Usage = f.Usage.Plus(Usage{count(u, "input", "cacheRead", "cacheWrite"), count(u, "cacheRead"), count(u, "output"), u.Get("cost.total").Num})
		f.Model = cmp.Or(message.Get("model").Str, f.Model)
		switch message.Get("stopReason").Str {
		case "toolUse":
			f.working()
		case "aborted":
			f.Reply, f.State = "", Interrupted
		case "error":
			f.fail(message.Get("errorMessage").Str)
		default:
			f.Reply, f.State, f.Error = text(message.Get("content")), Done, ""
		}
	}
}
