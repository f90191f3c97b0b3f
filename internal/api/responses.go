package api

import (
	"cmp"

	"github.com/tidwall/gjson"

	"council/transcript"
)

// responsesAPI is OpenAI's Responses API, the only one that some of its models are on.
func (r *request) responsesAPI() protocol {
	body := object{"model": r.Model, "stream": true, "store": false, "truncation": "disabled"}
	if r.limit > 0 {
		body["max_output_tokens"] = r.limit
	}
	return protocol{r.URL + "/responses", r.withPrompt(body, "input", "input_text"), (*ending).readResponse}
}

func (e *ending) readResponse(event gjson.Result) (string, error) {
	response := event.Get("response")
	switch event.Get("type").Str {
	case "response.output_text.delta":
		return event.Get("delta").Str, nil
	case "response.refusal.delta":
		e.declined += event.Get("delta").Str
	case "response.failed":
		return "", refusal(0, response.Raw, 0)
	case "response.completed":
		e.closeResponse(response, "stop")
	case "response.incomplete":
		e.closeResponse(response, cmp.Or(response.Get("incomplete_details.reason").Str, "incomplete"))
	}
	return "", nil
}

func (e *ending) closeResponse(response gjson.Result, reason string) {
	u := response.Get("usage")
	e.Model, e.reason, e.closed = response.Get("model").Str, reason, true
	e.Usage = transcript.Usage{
		Input: count(u, "input_tokens"), Cached: count(u, "input_tokens_details.cached_tokens"), Output: count(u, "output_tokens"),
	}
}
