package transcript

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"council/internal/lazy"
)

// Claude Code writes a line for each content block. The lines of one message
// share its id, and each repeats the stop reason and the usage.

func claudeFiles(session string) []string {
	return []string{home("CLAUDE_CONFIG_DIR", ".claude") + "/projects/*/" + session + ".jsonl"}
}

var (
	pasted = lazy.Regexp(`</?pasted_content[^>]*>`)
	// unasked begins what is filed under the user's role, but asks the model nothing.
	unasked = lazy.Regexp(`^<(local-command-|bash-|user-memory-input|system-reminder>(?s:.*)</system-reminder>\s*$)`)
)

func claudeRecord(f *fold, r gjson.Result) {
	kind := r.Get("type").Str
	if kind != "user" && kind != "assistant" && kind != "system" || r.Get("isSidechain").Bool() {
		return
	}
	f.Session = cmp.Or(r.Get("sessionId").Str, f.Session)
	message := r.Get("message")
	switch {
	case f.beforeCommand != nil && localOutput(r):
		*f = *f.beforeCommand // the CLI answered the command itself, so it began no turn
	case kind == "system":
		if r.Get("subtype").Str == "turn_duration" && f.State < Done {
			f.State = Done
		}
	case kind == "user":
		said := text(message.Get("content"))
		switch {
		case r.Get("isMeta").Bool(), r.Get("isCompactSummary").Bool(), message.Get(`content.#(type=="tool_result")`).Exists():
		case strings.HasPrefix(said, "[Request interrupted"):
			f.Reply, f.State = "", Interrupted
		case strings.HasPrefix(said, "<command-"):
			before := *f
			f.prompt(said)
			before.beforeCommand, f.beforeCommand = nil, &before
		case r.Get("promptSource").Exists() || !unasked().MatchString(said):
			f.prompt(pasted().ReplaceAllString(said, ""))
		}
	case r.Get("isApiErrorMessage").Bool():
		f.fail(strings.TrimSpace(text(message.Get("content")) + " " + r.Get("error").Str))
	case message.Get("model").Str != "<synthetic>":
		if claudeMessage(f, message) {
			f.Usage = f.Usage.Plus(claudeUsage(message.Get("usage")))
		}
		switch stop := message.Get("stop_reason").Str; stop {
		case "end_turn", "stop_sequence":
			if f.Reply != "" {
				f.State = Replied
			}
		case "max_tokens":
			f.joining = true
		case "": // up to 2.1.80 a reply has no reason, and only turn_duration ends it
			if message.Get(`content.#(type=="tool_use")`).Exists() || r.Get("isAbortedMidStream").Bool() {
				f.working()
			}
		default:
			f.working()
		}
	}
}

// localOutput reports whether r is what a command such as /model printed.
func localOutput(r gjson.Result) bool {
	said := cmp.Or(r.Get("content").Str, text(r.Get("message.content")))
	return r.Get("type").Str != "assistant" && strings.HasPrefix(said, "<local-command-std")
}

// claudeMessage adds a block's text, and reports whether it began a new message.
func claudeMessage(f *fold, message gjson.Result) bool {
	id := message.Get("id").Str
	fresh := id != f.message || id == ""
	if fresh && !f.joining {
		f.working()
	}
	if fresh {
		f.message, f.joining, f.Model, f.beforeCommand = id, false, message.Get("model").Str, nil
	}
	f.Reply += text(message.Get("content"))
	return fresh
}

func claudeUsage(u gjson.Result) Usage {
	return Usage{
		Input:  count(u, "input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"),
		Cached: count(u, "cache_read_input_tokens"),
		Output: count(u, "output_tokens"),
	}
}

// claudeOutput reads stream-json. Its result field holds only the last message,
// which is half a reply after the token limit.
func claudeOutput(f *fold, r gjson.Result) {
	f.Session = cmp.Or(r.Get("session_id").Str, f.Session)
	if r.Get("parent_tool_use_id").Str != "" {
		return
	}
	switch r.Get("type").Str {
	case "assistant":
		claudeMessage(f, r.Get("message"))
	case "user":
		f.joining = strings.HasPrefix(text(r.Get("message.content")), "Output token limit hit")
	case "rate_limit_event": // also sent while all is well
		f.ResetsAt = time.Time{}
		if limit := r.Get("rate_limit_info"); limit.Get("status").Str == "rejected" && limit.Get("resetsAt").Int() > 0 {
			f.ResetsAt = time.Unix(limit.Get("resetsAt").Int(), 0)
		}
	case "result":
		f.Usage = claudeUsage(r.Get("usage"))
		f.Usage.Cost = r.Get("total_cost_usd").Num
		f.Reply, f.State = cmp.Or(f.Reply, r.Get("result").Str), Done
		if r.Get("is_error").Bool() {
			f.fail(strings.TrimSpace(r.Get("result").Str + " " + r.Get("api_error_status").String() + " " + r.Get("errors.0").Str))
		}
	}
}
