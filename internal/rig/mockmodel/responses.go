package mockmodel

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

// responses is OpenAI's API, which Codex speaks.
var responses = dialect{
	read:  readResponses,
	write: writeResponses,
	refusal: func(a Answer) object {
		return object{"error": object{"type": "mock_error", "message": a.Text}}
	},
	housekeeping: `{"title":"Mock title"}`,
}

func readResponses(body gjson.Result) Request {
	r := Request{Model: body.Get("model").Str, Tools: toolNames(body.Get("tools"))}
	if body.Get("text.format").Exists() {
		return Request{Model: r.Model}
	}
	for _, item := range body.Get("input").Array() {
		switch kind := item.Get("type").Str; {
		case kind == "additional_tools":
			r.Tools = append(r.Tools, toolNames(item.Get("tools"))...)
		case strings.HasSuffix(kind, "_output"):
			r.Parts = append(r.Parts, Part{Tool, flat(item.Get("output"))})
		case item.Get("role").Exists():
			for _, text := range item.Get("content.#.text").Array() {
				r.Parts = append(r.Parts, Part{speaker(item), text.Str})
			}
		}
	}
	return r
}

// Codex offers most tools as functions of one that runs JavaScript, in whose description they are headings.
var nestedTool = regexp.MustCompile("(?m)^### `(\\w+)`")

func toolNames(tools gjson.Result) []string {
	var names []string
	for _, tool := range tools.Array() {
		names = append(names, cmp.Or(tool.Get("name").Str, tool.Get("type").Str))
		names = append(names, toolNames(tool.Get("tools"))...)
		for _, nested := range nestedTool.FindAllStringSubmatch(tool.Get("description").Str, -1) {
			names = append(names, nested[1])
		}
	}
	return names
}

func writeResponses(w http.ResponseWriter, id string, _ Request, a Answer) {
	var items []object
	if a.Text != "" {
		phase := "final_answer"
		if len(a.Calls) > 0 {
			phase = "commentary"
		}
		items = append(items, object{
			"type": "message", "role": "assistant", "id": "msg_" + id, "phase": phase,
			"content": []object{{"type": "output_text", "text": a.Text}},
		})
	}
	for i, c := range a.Calls {
		item := object{"type": "function_call", "arguments": encode(c.Args)}
		if c.Code != "" {
			item = object{"type": "custom_tool_call", "input": c.Code}
		}
		if c.Namespace != "" {
			item["namespace"] = c.Namespace
		}
		item["name"], item["call_id"] = c.Name, fmt.Sprint("call_", id, "_", i)
		items = append(items, item)
	}
	event(w, "response.created", object{"response": object{"id": "resp_" + id}})
	for i, item := range items {
		event(w, "response.output_item.added", object{"output_index": i, "item": item})
		event(w, "response.output_item.done", object{"output_index": i, "item": item})
	}
	event(w, "response.completed", object{"response": object{"id": "resp_" + id, "usage": object{
		"input_tokens": InputTokens, "input_tokens_details": object{"cached_tokens": CachedTokens},
		"output_tokens": OutputTokens, "total_tokens": InputTokens + OutputTokens,
	}}})
}
