package api

import (
	"context"
	"io"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"council/internal/lazy"
)

const ollamaAdvice = "start Ollama with a larger OLLAMA_CONTEXT_LENGTH, " +
	"or raise the context length in the settings of its desktop app, which overrides that variable"

// ollamaWindow is the context window that a model is loaded with, or 0 if the server does not say.
func (q Question) ollamaWindow(ctx context.Context, model string) int {
	for _, loaded := range q.askOllama(ctx, "/api/ps", nil).Get("models").Array() {
		if name := loaded.Get("name").Str; strings.EqualFold(name, model) || strings.EqualFold(name, model+":latest") {
			return count(loaded, "context_length")
		}
	}
	return 0
}

var numKeep = lazy.Regexp(`(?m)^num_keep\s+(\d+)`)

// ollamaCut is how many tokens Ollama leaves of a prompt that does not fit, from version 0.30.11 on:
// the first few, which a model's num_keep sets, and as much of the end as fills half of the remaining window.
func (q Question) ollamaCut(ctx context.Context, model string, window int) int {
	keep := 4
	if m := numKeep().FindStringSubmatch(q.askOllama(ctx, "/api/show", object{"model": model}).Get("parameters").Str); m != nil {
		keep, _ = strconv.Atoi(m[1]) // the pattern admits only numbers
	}
	return window - (window-keep)/2
}

// askOllama calls Ollama's own API. The answer is empty if that fails, as it does behind some proxies.
func (q Question) askOllama(ctx context.Context, path string, body object) gjson.Result {
	answer, err := q.call(ctx, q.root()+path, body)
	if err != nil {
		return gjson.Result{}
	}
	defer answer.Close()
	data, _ := io.ReadAll(io.LimitReader(answer, maxChunk)) // half an answer names no figure
	return gjson.ParseBytes(data)
}
