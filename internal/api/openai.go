package api

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"council/transcript"
)

// chatAPI is OpenAI's chat completions, which most other servers speak too.
func (r *request) chatAPI() protocol {
	body := object{"model": r.Model, "stream": true}
	if r.askUsage {
		body["stream_options"] = object{"include_usage": true}
	}
	switch {
	case r.limit > 0 && r.newLimitName:
		body["max_completion_tokens"] = r.limit
	case r.limit > 0:
		body["max_tokens"] = r.limit
	}
	if r.OpenRouter { // it would otherwise cut the middle out of a prompt that a small model has no room for
		body["plugins"] = []object{{"id": "context-compression", "enabled": false}}
	}
	return protocol{r.URL + "/chat/completions", r.withPrompt(body, "messages", "text"), (*ending).readChat}
}

func (e *ending) readChat(chunk gjson.Result) (string, error) {
	choice := chunk.Get("choices.0")
	if choice.Get("error").IsObject() {
		return "", refusal(0, choice.Raw, 0)
	}
	e.Model, e.reason = cmp.Or(chunk.Get("model").Str, e.Model), cmp.Or(choice.Get("finish_reason").Str, e.reason)
	e.ollama = e.ollama || chunk.Get("system_fingerprint").Str == "fp_ollama"
	if u := chunk.Get("usage"); u.IsObject() {
		e.Usage = transcript.Usage{
			Input: count(u, "prompt_tokens"), Cached: count(u, "prompt_tokens_details.cached_tokens"),
			Output: count(u, "completion_tokens"), Cost: u.Get("cost").Num,
		}
	}
	said := choice.Get("delta")
	if chunk.Get("object").Str == "chat.completion" && !said.Exists() { // the server does not stream
		said = choice.Get("message")
	}
	e.declined += said.Get("refusal").Str
	return textIn(said.Get("content")), nil
}

// textIn reads content that is a string or a list of typed parts, and leaves out the parts that hold thinking.
func textIn(content gjson.Result) string {
	var text strings.Builder
	for _, part := range content.Array() {
		text.WriteString(part.Str)
		if part.Get("type").Str == "text" {
			text.WriteString(part.Get("text").Str)
		}
	}
	return text.String()
}
