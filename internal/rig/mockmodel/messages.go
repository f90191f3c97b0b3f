package mockmodel

import (
	"fmt"
	"net/http"

	"github.com/tidwall/gjson"
)

// messages is Anthropic's API, which Claude Code and OpenCode speak.
var messages = dialect{
	read:  readMessages,
	write: writeMessages,
	refusal: func(a Answer) object {
		kinds := map[int]string{400: "invalid_request_error", 401: "authentication_error", 429: "rate_limit_error", 500: "api_error"}
		return object{"type": "error", "error": object{"type": kinds[a.Status], "message": a.Text}}
	},
	housekeeping: "Mock title",
}

func readMessages(body gjson.Result) Request {
	r := Request{Model: body.Get("model").Str}
	for _, name := range body.Get("tools.#.name").Array() {
		r.Tools = append(r.Tools, name.Str)
	}
	for _, message := range body.Get("messages").Array() {
		for _, block := range message.Get("content").Array() {
			switch kind := block.Get("type").Str; {
			case block.Type == gjson.String:
				r.Parts = append(r.Parts, Part{speaker(message), block.Str})
			case kind == "text":
				r.Parts = append(r.Parts, Part{speaker(message), block.Get("text").Str})
			case kind == "tool_result":
				r.Parts = append(r.Parts, Part{Tool, flat(block.Get("content"))})
			}
		}
	}
	return r
}

func writeMessages(w http.ResponseWriter, id string, r Request, a Answer) {
	event(w, "message_start", object{"message": object{
		"id": "msg_" + id, "type": "message", "role": "assistant", "model": r.Model, "content": []any{},
		"usage": object{"input_tokens": InputTokens - CachedTokens, "cache_read_input_tokens": CachedTokens, "cache_creation_input_tokens": 0, "output_tokens": 1},
	}})
	index, stop := 0, "end_turn"
	block := func(start, delta object) {
		event(w, "content_block_start", object{"index": index, "content_block": start})
		event(w, "content_block_delta", object{"index": index, "delta": delta})
		event(w, "content_block_stop", object{"index": index})
		index++
	}
	if a.Text != "" {
		block(object{"type": "text", "text": ""}, object{"type": "text_delta", "text": a.Text})
	}
	for _, c := range a.Calls {
		stop = "tool_use"
		block(object{"type": "tool_use", "id": fmt.Sprint("toolu_", id, "_", index), "name": c.Name, "input": object{}},
			object{"type": "input_json_delta", "partial_json": encode(c.Args)})
	}
	event(w, "message_delta", object{"delta": object{"stop_reason": stop}, "usage": object{"output_tokens": OutputTokens}})
	event(w, "message_stop", object{})
}
