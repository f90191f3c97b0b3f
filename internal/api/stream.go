package api

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tmaxmax/go-sse"
)

// maxChunk bounds one event of a stream, and an answer that is not streamed.
const maxChunk = 16 << 20

type object = map[string]any

// call posts body to address, or gets address if body is nil. Every answer but a success is an error.
// It follows no redirect, which would take the key and the prompt to an address that the user never named.
func (q Question) call(ctx context.Context, address string, body object) (io.ReadCloser, error) {
	method, payload := http.MethodGet, new(bytes.Buffer)
	if body != nil {
		method = http.MethodPost
		if err := json.NewEncoder(payload).Encode(body); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, address, payload)
	if err != nil {
		return nil, err
	}
	request.Header = q.header()
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return nil, fmt.Errorf("no answer from %s: %w", request.URL.Host, err)
	}
	if response.StatusCode/100 == 2 {
		return response.Body, nil
	}
	defer response.Body.Close()
	if response.StatusCode/100 == 3 {
		return nil, fmt.Errorf("HTTP %d: a redirect is not followed; give the kind its final url", response.StatusCode)
	}
	words, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10)) // the status says enough without it
	return nil, refusal(response.StatusCode, string(words), retryAfter(response.Header))
}

func (q Question) header() http.Header {
	h := http.Header{"Content-Type": {"application/json"}}
	name, value := "Authorization", "Bearer "+q.Key
	if q.Dialect == Anthropic {
		h.Set("Anthropic-Version", "2023-06-01")
		name, value = "X-Api-Key", q.Key
	}
	if q.Key != "" {
		h.Set(name, value)
	}
	return h
}

// chunks yields the JSON values in an answer. It ends with an error at one that reports an error,
// or that cannot be parsed, since that may have held a part of the reply.
func chunks(answer io.Reader) iter.Seq2[gjson.Result, error] {
	return func(yield func(gjson.Result, error) bool) {
		for data, err := range payloads(answer) {
			chunk := gjson.Parse(data)
			switch data = strings.TrimSpace(data); {
			case err != nil:
				err = fmt.Errorf("the stream broke off: %w", err)
			case data == "":
				continue
			case data == "[DONE]":
				return
			case !gjson.Valid(data) || !chunk.IsObject():
				err = fmt.Errorf("the server sent a malformed chunk of %d bytes, so a part of the reply may be missing", len(data))
			case chunk.Get("error").IsObject(), chunk.Get("error").Str != "", chunk.Get("type").Str == "error":
				err = refusal(0, data, 0)
			}
			if !yield(chunk, err) || err != nil {
				return
			}
		}
	}
}

// payloads yields the data of each server-sent event, or the whole answer if the server sent plain JSON instead.
func payloads(answer io.Reader) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		buffered := bufio.NewReader(answer)
		start, _ := buffered.Peek(1) // a failed read fails again below
		for len(start) > 0 && len(bytes.TrimSpace(start)) == 0 {
			_, _ = buffered.Discard(1) // it is in the buffer
			start, _ = buffered.Peek(1)
		}
		if string(start) == "{" {
			whole, err := io.ReadAll(io.LimitReader(buffered, maxChunk))
			yield(string(whole), err)
			return
		}
		// Some servers leave out the blank line after the last event, or after every one.
		ended := io.MultiReader(buffered, strings.NewReader("\n\n"))
		for event, err := range sse.Read(ended, &sse.ReadConfig{MaxEventSize: maxChunk}) {
			lines := []string{event.Data}
			if !gjson.Valid(event.Data) {
				lines = strings.Split(event.Data, "\n")
			}
			for _, data := range lines {
				if !yield(data, err) {
					return
				}
			}
		}
	}
}

func count(usage gjson.Result, path string) int { return int(usage.Get(path).Int()) }
