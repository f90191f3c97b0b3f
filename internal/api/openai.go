package api

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"strings"

	"github.com/sashabaranov/go-openai"
	"github.com/tidwall/gjson"

	"council/transcript"
)

// chat speaks OpenAI's chat completions, as most other servers do.
func (q Question) chat(ctx context.Context, w io.Writer, end *ending) error {
	config := openai.DefaultConfig(q.Key)
	config.BaseURL, config.HTTPClient = q.URL, client{}
	config.EmptyMessagesLimit = math.MaxUint // a router keeps the line open with comments while a model thinks
	request := openai.ChatCompletionRequest{
		Model:         q.Model,
		Messages:      []openai.ChatCompletionMessage{{Role: openai.ChatMessageRoleUser, Content: q.Prompt}},
		StreamOptions: &openai.StreamOptions{IncludeUsage: true},
		MaxTokens:     q.MaxOutput, //nolint:staticcheck // see below
	}
	// OpenAI's reasoning models refuse the limit's old name, and Ollama ignores the new one.
	if strings.HasPrefix(q.URL, "https://api.openai.com/") || openai.NewReasoningValidator().Validate(request) != nil {
		request.MaxTokens, request.MaxCompletionTokens = 0, q.MaxOutput //nolint:staticcheck // see above
	}
	stream, err := openai.NewClientWithConfig(config).CreateChatCompletionStream(ctx, request)
	if err != nil {
		return err
	}
	defer stream.Close()
	for {
		raw, err := stream.RecvRaw() // the typed chunk has no cost, and no error beside its choices
		var refused *openai.APIError
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.As(err, &refused):
			status, _ := refused.Code.(int)
			code, _ := refused.Code.(string)
			return refusal(status, refused.Type+" "+code, refused.Message)
		case err != nil:
			return err
		}
		chunk := gjson.ParseBytes(raw)
		if chunk.Get("error").IsObject() {
			return refusalIn(int(chunk.Get("error.code").Int()), string(raw))
		}
		end.Model, end.reason = cmp.Or(chunk.Get("model").Str, end.Model), cmp.Or(chunk.Get("choices.0.finish_reason").Str, end.reason)
		end.ollama = end.ollama || chunk.Get("system_fingerprint").Str == "fp_ollama"
		if u := chunk.Get("usage"); u.IsObject() {
			end.Usage = transcript.Usage{
				Input: count(u, "prompt_tokens"), Cached: count(u, "prompt_tokens_details.cached_tokens"),
				Output: count(u, "completion_tokens"), Cost: u.Get("cost").Num,
			}
		}
		if _, err := io.WriteString(w, chunk.Get("choices.0.delta.content").Str); err != nil {
			return err
		}
	}
}

func count(usage gjson.Result, path string) int { return int(usage.Get(path).Int()) }
