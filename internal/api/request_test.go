package api

import (
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// yes is a whole reply in both dialects.
var yes = events(said("yes"), stopped("stop", 1),
	`{"type":"content_block_delta","delta":{"text":"yes"}}`, `{"type":"message_delta","delta":{"stop_reason":"end_turn"}}`)

type answerer func(path string, body gjson.Result) (status int, answer string)

// exchange asks a server that answers as told, and also returns the bodies that the server got.
func exchange(t *testing.T, q Question, answer answerer) (reply string, f *Failure, bodies []gjson.Result) {
	var mu sync.Mutex
	q.URL = serve(t, func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		body, _ := io.ReadAll(r.Body)
		bodies = append(bodies, gjson.ParseBytes(body))
		status, text := answer(r.URL.Path, gjson.ParseBytes(body))
		w.WriteHeader(status)
		_, _ = io.WriteString(w, text)
	})
	reply, outcome := ask(t, q)
	mu.Lock()
	defer mu.Unlock()
	return reply, outcome.Failure, bodies
}

func always(status int, answer string) answerer {
	return func(string, gjson.Result) (int, string) { return status, answer }
}

func TestEachModelGetsTheCacheMarkThatItKnows(t *testing.T) {
	const (
		plain   = `["same new"]`
		control = `[[{"cache_control":{"type":"ephemeral"},"text":"same","type":"text"},{"text":" new","type":"text"}]]`
		point   = `[[{"prompt_cache_breakpoint":{"mode":"explicit"},"text":"same","type":"text"},` +
			`{"text":" new","type":"text"}],"explicit"]`
	)
	for _, c := range []struct {
		dialect, model string
		stable         int
		want           string
	}{
		{Anthropic, "m", 4, control}, {OpenAI, "anthropic/claude-opus-5", 4, control},
		{OpenAI, "gpt-5.6-sol", 4, point}, {OpenAI, "openai/gpt-6.3-astra", 4, point}, {OpenAI, "gpt-5.10", 4, point},
		{OpenAI, "gpt-5.5", 4, plain}, {OpenAI, "gpt-35-turbo", 4, plain}, {OpenAI, "gpt-oss:20b", 4, plain},
		{Anthropic, "m", 0, plain}, {Anthropic, "m", 8, plain}, {OpenAI, "gpt-6", 0, `["same new","explicit"]`},
	} {
		_, _, bodies := exchange(t, Question{Dialect: c.dialect, Model: c.model, Prompt: "same new", Stable: c.stable}, always(200, yes))
		if got := bodies[0].Get("[messages.0.content,prompt_cache_options.mode]").Raw; got != c.want {
			t.Errorf("%+v: sent %s", c, got)
		}
	}
}

func TestTheFirstRequestSuitsTheModelAndServer(t *testing.T) {
	for _, c := range []struct {
		q    Question
		want string
	}{
		{Question{Dialect: OpenAI}, `{}`},
		{Question{Dialect: OpenAI, Model: "llama3.3", MaxOutput: 9}, `{"max_tokens":9}`},
		{Question{Dialect: OpenAI, Model: "gpt-6.2-sol", MaxOutput: 9}, `{"max_completion_tokens":9}`},
		{Question{Dialect: OpenAI, Model: "o3-mini", MaxOutput: 9}, `{"max_completion_tokens":9}`},
		{Question{Dialect: OpenAI, OpenRouter: true}, `{"plugins":[{"enabled":false,"id":"context-compression"}]}`},
		{Question{Dialect: Anthropic}, `{"max_tokens":128000}`},
		{Question{Dialect: Anthropic, MaxOutput: 9}, `{"max_tokens":9}`},
	} {
		if _, _, bodies := exchange(t, c.q, always(200, yes)); bodies[0].Get("{max_tokens,max_completion_tokens,plugins}").Raw != c.want {
			t.Errorf("%+v: sent %s", c.q, bodies[0].Raw)
		}
	}
}

func TestARequestGoesAgainWithoutWhatTheServerRefused(t *testing.T) {
	for _, c := range []struct {
		q                    Question
		refused, words, want string
	}{
		{Question{Dialect: OpenAI}, "stream_options", "unknown field stream_options", `"stream":true}`},
		{Question{Dialect: OpenAI, Model: "gpt-6", Stable: 4}, "prompt_cache", "unknown field", "stream_options"},
		{Question{Dialect: Anthropic, Stable: 4}, "cache_control", "content must be a string", `"content":"same new"`},
		{Question{Dialect: OpenAI, MaxOutput: 9}, "max_tokens", "Use 'max_completion_tokens' instead", `"max_completion_tokens":9`},
		{Question{Dialect: Anthropic}, "128000", "max_tokens: 128000 > 64000, which is the maximum", `"max_tokens":64000`},
		{Question{Dialect: Anthropic}, "128000", "`max_tokens` exceed context limit: 190000 + 128000 > 200000", `"max_tokens":10000`},
		{Question{Dialect: Anthropic}, "128000", "Invalid request", `"max_tokens":16000`},
		{Question{Dialect: Anthropic}, "128000", "max_tokens is too large", `"max_tokens":16000`},
	} {
		c.q.Prompt = "same new"
		reply, f, bodies := exchange(t, c.q, func(_ string, body gjson.Result) (int, string) {
			if strings.Contains(body.Raw, c.refused) {
				return 400, c.words
			}
			return 200, yes
		})
		if reply != "yes" || f != nil || len(bodies) != 2 || !strings.Contains(bodies[1].Raw, c.want) {
			t.Errorf("%s: got %q and %v after %v", c.words, reply, f, bodies)
		}
		if _, f, _ := exchange(t, c.q, always(400, c.words)); f == nil {
			t.Errorf("%s: a server that refuses every form gave no failure", c.words)
		}
	}
}

func TestAModelThatIsOnlyOnTheResponsesAPIIsAskedThere(t *testing.T) {
	for last, want := range map[string]Cause{
		`{"type":"response.completed","response":{"error":null}}`:                                         "",
		`{"type":"response.incomplete","response":{"incomplete_details":{"reason":"max_output_tokens"}}}`: ReplyCut,
		`{"type":"response.failed","response":{"error":{"code":"rate_limit_exceeded"}}}`:                  RateLimited,
		`{"type":"error","code":"context_length_exceeded"}`:                                               PromptCut,
		`{"type":"response.in_progress"}`:                                                                 Other,
	} {
		q := Question{Dialect: OpenAI, Prompt: "p", MaxOutput: 99}
		reply, f, bodies := exchange(t, q, func(path string, _ gjson.Result) (int, string) {
			if path != "/v1/responses" {
				return 404, `{"error":{"message":"This model is only supported in v1/responses and not in v1/chat/completions."}}`
			}
			return 200, events(`{"type":"response.output_text.delta","delta":"yes"}`, last)
		})
		if reply != "yes" || causeOf(f) != want || bodies[1].Get("[input.0.content,store,max_output_tokens]").Raw != `["p",false,99]` {
			t.Errorf("%s: got %q and %v after %v", last, reply, f, bodies)
		}
	}
}

func causeOf(f *Failure) Cause {
	if f == nil {
		return ""
	}
	return f.Cause
}

func TestAServersOwnErrorIsTriedAgainAFewTimes(t *testing.T) {
	usual := backoff
	t.Cleanup(func() { backoff = usual })
	backoff = make([]time.Duration, len(usual))
	statuses := []int{500, 502, 504, 200}
	reply, f, _ := exchange(t, Question{Dialect: OpenAI}, func(string, gjson.Result) (status int, _ string) {
		status, statuses = statuses[0], statuses[1:]
		return status, yes
	})
	if reply != "yes" || f != nil {
		t.Errorf("got %q and %v", reply, f)
	}
	if _, f, bodies := exchange(t, Question{Dialect: OpenAI}, always(500, "down")); causeOf(f) != Other || len(bodies) != 1+len(backoff) {
		t.Errorf("got %v after %d requests", f, len(bodies))
	}
}

func TestRepliesOfServersThatOnlyResembleOpenAIsAreRead(t *testing.T) {
	for name, answer := range map[string]string{
		"typed parts": events(`{"choices":[{"delta":{"content":[{"type":"thinking","text":"hm"},{"type":"text","text":"yes"}]}}]}`,
			stopped("stop", 1)),
		"no blank lines": "data:" + said("yes") + "\ndata: " + stopped("stop", 1) + "\ndata: [DONE]",
		"CRLF":           strings.ReplaceAll(": hello\n\ndata:\n\n"+yes, "\n", "\r\n"),
		"a long chunk":   events(`{"padding":"`+strings.Repeat("x", 100<<10)+`"}`) + yes,
		"spaces first":   "\n  " + `{"object":"chat.completion","choices":[{"message":{"content":"yes"},"finish_reason":"stop"}]}`,
		"no stream":      `{"object":"chat.completion","choices":[{"message":{"content":"yes"},"finish_reason":"stop"}]}`,
	} {
		if reply, f, _ := exchange(t, Question{Dialect: OpenAI}, always(200, answer)); reply != "yes" || f != nil {
			t.Errorf("%s: got %q and %v", name, reply, f)
		}
	}
}

func TestAFailureTellsItsCause(t *testing.T) {
	for _, c := range []struct {
		dialect string
		status  int
		answer  string
		cause   Cause
		detail  string
		wait    time.Duration
	}{
		{OpenAI, 400,
			`{"error":{"message":"Provider returned error","metadata":{"raw":"too big","error_type":"context_length_exceeded"}}}`,
			PromptCut, "too big", 0},
		{OpenAI, 429, `{"error":{"message":"Quota exceeded. Retry in 20s","details":[{"violations":[{"quotaId":"RequestsPerDay"}]}]}}`,
			OutOfQuota, "Quota", 0},
		{OpenAI, 429, `{"error":{"message":"Quota exceeded per minute, limit: 0"}}`, OutOfQuota, "Quota", 0},
		{OpenAI, 429, `{"error":{"message":"Rate limit reached on tokens per day. Try again in 7m"}}`, RateLimited, "Rate", 0},
		{OpenAI, 402, `{"error":{"message":"You requested up to 64000 tokens, but can only afford 900"}}`, OutOfQuota, "max_output", 0},
		{OpenAI, 429, `[{"error":{"message":"Quota exceeded per minute. Please retry in 20s","details":[{},{"retryDelay":"20s"}]}}]`,
			RateLimited, "429: Quota exceeded", 20 * time.Second},
		{OpenAI, 200,
			events(`{"choices":[{"delta":{"refusal":"I will"}}]}`, `{"choices":[{"delta":{"refusal":" not"}}]}`, stopped("stop", 1)),
			Declined, "I will not", 0},
		{Anthropic, 200,
			events(`{"type":"message_delta","delta":{"stop_reason":"refusal","stop_details":{"category":"cyber","explanation":"No."}}}`),
			Declined, "(cyber) No.", 0},
	} {
		_, f, _ := exchange(t, Question{Dialect: c.dialect}, always(c.status, c.answer))
		if causeOf(f) != c.cause || !strings.Contains(f.Detail, c.detail) || f.RetryAfter != c.wait {
			t.Errorf("%s: got %#v", c.answer, f)
		}
	}
}

func TestAMessageIsReadWholeOrWithCorrectedCounts(t *testing.T) {
	const usage = `"usage":{"input_tokens":0,"cache_read_input_tokens":30}`
	for _, answer := range []string{
		`{"type":"message","content":[{"type":"thinking"},{"type":"text","text":"yes"}],"stop_reason":"end_turn",` + usage + `}`,
		events(`{"type":"message_start","message":{"usage":{"input_tokens":30}}}`) + yes + events(`{"type":"message_delta",`+usage+`}`),
	} {
		url := serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, answer) })
		if reply, o := ask(t, Question{Dialect: Anthropic, URL: url}); reply != "yes" || o.Failure != nil || o.Usage.Input != 30 {
			t.Errorf("%s: got %q and %+v", answer, reply, o)
		}
	}
}
