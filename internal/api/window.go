package api

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

// checkWindow fails if the model did not have the whole prompt. A local server
// may drop what does not fit in silence, so this goes by the tokens that it counted.
func (q Question) checkWindow(ctx context.Context, end ending) error {
	read, words := end.Usage.Input, len(strings.Fields(q.Prompt))
	if end.ollama {
		// Ollama also drops the start of a prompt that fitted, once the reply needs the room.
		if window := q.ollamaWindow(ctx, end.Model); window > 0 && read+end.Usage.Output > window {
			return &Failure{Cause: PromptCut, Detail: fmt.Sprintf(
				"the prompt and reply overran Ollama's context window of %d tokens; start it with a larger OLLAMA_CONTEXT_LENGTH", window)}
		}
	}
	// A word is at least a token. But some servers leave what they had cached out of
	// their count, so it must also be the size of a window, or be very far short.
	const step, slack = 256, 8
	likeWindow := (read+slack)%step <= 2*slack
	if read >= step-slack && (likeWindow && read < words || read < words/4) {
		return &Failure{Cause: PromptCut, Detail: fmt.Sprintf(
			"the server read only %d tokens of a prompt of %d words; give the model a larger context window", read, words)}
	}
	return nil
}

// ollamaWindow is the context window that a model is loaded with, or 0 if the server does not say.
func (q Question) ollamaWindow(ctx context.Context, model string) int {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSuffix(q.URL, "/v1")+"/api/ps", nil)
	if err != nil {
		return 0
	}
	response, err := client{}.Do(request)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(response.Body, 1<<20)) // half a list names no window
	for _, loaded := range gjson.GetBytes(body, "models").Array() {
		if name := loaded.Get("name").Str; strings.EqualFold(name, model) || strings.EqualFold(name, model+":latest") {
			return count(loaded, "context_length")
		}
	}
	return 0
}
