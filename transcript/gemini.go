package transcript

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

// Gemini has no end-of-turn record. It writes a message again under the same id
// as it changes, and commentary looks like an answer until its tool calls are added.

func geminiFiles(session string) []string {
	root := globQuote.Replace(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), os.Getenv("HOME")))
	name := filepath.Join(root, ".gemini/tmp/*/chats/session-*"+session[:min(len(session), 8)])
	return []string{name + ".jsonl", name + ".json"}
}

// geminiDocument reads a session of an older version, which has the same records in one list.
func geminiDocument(f *fold, r gjson.Result) {
	f.Session = r.Get("sessionId").Str
	for _, message := range r.Get("messages").Array() {
		geminiRecord(f, message)
	}
}

func geminiRecord(f *fold, r gjson.Result) {
	f.Session = cmp.Or(r.Get("sessionId").Str, f.Session)
	content := r.Get("content")
	switch r.Get("type").Str {
	case "user":
		if !content.Get("0.functionResponse").Exists() {
			f.prompt(text(content))
		}
	case "gemini":
		if id := r.Get("id").Str; id != f.message {
			tokens := r.Get("tokens")
			f.message, f.Model = id, r.Get("model").Str
			f.Usage = f.Usage.Plus(Usage{Input: count(tokens, "input"), Cached: count(tokens, "cached"), Output: count(tokens, "output", "thoughts")})
		}
		f.Reply, f.State = text(content), Replied
		if r.Get("toolCalls.#").Int() > 0 || f.Reply == "" {
			f.working()
		}
	case "info":
		if strings.HasPrefix(text(content), "Request cancelled") {
			f.Reply, f.State = "", Interrupted
		}
	case "error":
		f.fail(text(content))
	}
}

func geminiOutput(f *fold, r gjson.Result) {
	f.Session = cmp.Or(r.Get("session_id").Str, f.Session)
	switch r.Get("type").Str {
	case "message":
		if r.Get("role").Str == "assistant" {
			f.Reply += r.Get("content").Str
		}
	case "tool_use":
		f.working()
	case "result":
		stats := r.Get("stats")
		f.State = Done
		f.Usage = Usage{Input: count(stats, "input_tokens"), Cached: count(stats, "cached"), Output: count(stats, "output_tokens")}
		if r.Get("status").Str != "success" {
			f.fail(r.Get("error.message").Str)
		}
	}
}
