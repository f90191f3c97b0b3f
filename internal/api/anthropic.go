package api

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2/packages/ssestream"
	"github.com/tidwall/gjson"
)

// defaultMaxOutput is for the Messages API, which takes no question without a limit.
const defaultMaxOutput = 16000

// messages speaks Anthropic's Messages API. Of the SDK it takes only the stream
// decoder: its client is large, and finds keys by itself.
func (q Question) messages(ctx context.Context, w io.Writer, end *ending) error {
	body, err := json.Marshal(map[string]any{
		"model": q.Model, "stream": true, "max_tokens": cmp.Or(q.MaxOutput, defaultMaxOutput),
		"messages": []map[string]string{{"role": "user", "content": q.Prompt}},
	})
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, strings.TrimSuffix(q.URL, "/v1")+"/v1/messages", bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Anthropic-Version", "2023-06-01")
	if q.Key != "" {
		request.Header.Set("X-Api-Key", q.Key)
	}
	response, err := client{}.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	events := ssestream.NewDecoder(response)
	for events.Next() {
		var text string
		switch event := gjson.ParseBytes(events.Event().Data); event.Get("type").Str {
		case "error":
			return refusalIn(0, event.Raw)
		case "message_start":
			end.Model = event.Get("message.model").Str
			end.addMessageUsage(event.Get("message.usage"))
		case "content_block_start":
			text = event.Get("content_block.text").Str
		case "content_block_delta":
			text = event.Get("delta.text").Str
		case "message_delta":
			end.reason = cmp.Or(event.Get("delta.stop_reason").Str, end.reason)
			end.addMessageUsage(event.Get("usage"))
		case "message_stop":
			return nil
		}
		if _, err := io.WriteString(w, text); err != nil {
			return err
		}
	}
	return events.Err()
}

// addMessageUsage takes running totals, of which an event may give only some.
func (e *ending) addMessageUsage(u gjson.Result) {
	cached := count(u, "cache_read_input_tokens")
	e.Usage.Input = max(e.Usage.Input, count(u, "input_tokens")+count(u, "cache_creation_input_tokens")+cached)
	e.Usage.Cached, e.Usage.Output = max(e.Usage.Cached, cached), max(e.Usage.Output, count(u, "output_tokens"))
}
