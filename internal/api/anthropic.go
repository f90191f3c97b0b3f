package api

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"council/internal/lazy"
)

// The Messages API takes no question without a limit on the reply, and the model's thinking counts towards it.
const (
	longestOutput = 128000 // the most that current models write
	modestOutput  = 16000  // for a server that refuses the longest, and names no limit of its own
)

// messagesAPI is Anthropic's Messages API.
func (r *request) messagesAPI() protocol {
	body := object{"model": r.Model, "stream": true, "max_tokens": r.limit}
	return protocol{r.root() + "/v1/messages", r.withPrompt(body, "messages", "text"), (*ending).readMessage}
}

var (
	overModelLimit = lazy.Regexp(`max_tokens: \d+ > (\d+)`)
	overWindow     = lazy.Regexp(`context limit: (\d+) \+ \d+ > (\d+)`)
)

// shorterOutput is the limit on the reply that a refusal calls for, or the present one if it calls for none.
func (r *request) shorterOutput(f *Failure) int {
	if m := overModelLimit().FindStringSubmatch(f.Detail); m != nil {
		most, _ := strconv.Atoi(m[1]) // the patterns admit only numbers
		return cmp.Or(most, r.limit)
	}
	if m := overWindow().FindStringSubmatch(f.Detail); m != nil {
		prompt, _ := strconv.Atoi(m[1])
		if window, _ := strconv.Atoi(m[2]); prompt < window {
			return window - prompt
		}
	}
	if f.says(`max_?(completion_|output_?)?tokens|(output|completion) tokens|context.(length|window|size)`) && f.Cause != RateLimited {
		return modestOutput
	}
	return r.limit
}

func (e *ending) readMessage(event gjson.Result) (string, error) {
	switch event.Get("type").Str {
	case "message": // the server does not stream
		e.Model, e.reason = event.Get("model").Str, event.Get("stop_reason").Str
		e.addMessageUsage(event.Get("usage"))
		return textIn(event.Get("content")), nil
	case "message_start":
		e.Model = event.Get("message.model").Str
		e.addMessageUsage(event.Get("message.usage"))
	case "content_block_start":
		return event.Get("content_block.text").Str, nil
	case "content_block_delta":
		return event.Get("delta.text").Str, nil
	case "message_delta":
		e.reason = cmp.Or(event.Get("delta.stop_reason").Str, e.reason)
		e.addMessageUsage(event.Get("usage"))
		if details := event.Get("delta.stop_details"); e.reason == "refusal" {
			if category := details.Get("category").Str; category != "" {
				e.declined = "(" + category + ") "
			}
			e.declined = strings.TrimSpace(e.declined + details.Get("explanation").Str)
		}
	case "message_stop":
		e.closed = true
	}
	return "", nil
}

// addMessageUsage takes running totals, of which an event may give only some.
// The latest counts, even if it is lower: Ollama's first is an estimate for the prompt before any cut.
func (e *ending) addMessageUsage(u gjson.Result) {
	e.uncached = cmp.Or(count(u, "input_tokens"), e.uncached)
	if u.Get("input_tokens").Raw == "0" && count(u, "cache_read_input_tokens") > 0 { // any other 0 only fills the field
		e.uncached = 0
	}
	e.cacheWritten = cmp.Or(count(u, "cache_creation_input_tokens"), e.cacheWritten)
	e.Usage.Cached = cmp.Or(count(u, "cache_read_input_tokens"), e.Usage.Cached)
	e.Usage.Input, e.Usage.Output = e.uncached+e.cacheWritten+e.Usage.Cached, cmp.Or(count(u, "output_tokens"), e.Usage.Output)
}
