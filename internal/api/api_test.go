package api

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"council/transcript"
)

const key = "sk-made-up-0123456789"

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL + "/v1"
}

func events(data ...string) string { return "data: " + strings.Join(data, "\n\ndata: ") + "\n\n" }

func said(text string) string { return fmt.Sprintf(`{"choices":[{"delta":{"content":%q}}]}`, text) }

func stopped(reason string, read int) string {
	return fmt.Sprintf(`{"choices":[{"finish_reason":%q}],"usage":{"prompt_tokens":%d,"completion_tokens":5}}`, reason, read)
}

func ask(t *testing.T, q Question) (string, Outcome) {
	var reply strings.Builder
	q.Model, q.Timeout = cmp.Or(q.Model, "m"), cmp.Or(q.Timeout, time.Minute)
	outcome := q.Ask(t.Context(), &reply)
	return reply.String(), outcome
}

func TestAReplyHasItsUsageAndNeitherReasoningNorTheKey(t *testing.T) {
	for dialect, c := range map[string]struct{ path, header, stream string }{
		OpenAI: {"/v1/chat/completions", "Authorization", strings.Repeat(": waiting\n\n", 400) + events(
			`{"model":"m1","choices":[{"delta":{"reasoning":"hm","reasoning_content":"hm"}}]}`, said("Use "+key[:9]), said(key[9:]+" s"), stopped("stop", 0),
			`{"usage":{"prompt_tokens":30,"completion_tokens":5,"prompt_tokens_details":{"cached_tokens":20}}}`, "[DONE]")},
		Anthropic: {"/v1/messages", "X-Api-Key", events(
			`{"type":"message_start","message":{"model":"m1","usage":{"input_tokens":10,"cache_read_input_tokens":20,"output_tokens":1}}}`,
			`{"type":"content_block_delta","delta":{"thinking":"hm"}}`, `{"type":"content_block_delta","delta":{"text":"Use `+key+` s"}}`,
			`{"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":5}}`, `{"type":"message_stop"}`)},
	} {
		url := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != c.path || !strings.HasSuffix(r.Header.Get(c.header), key) {
				t.Errorf("%s asked %s with %v", dialect, r.URL, r.Header)
			}
			_, _ = io.WriteString(w, c.stream)
		})
		reply, outcome := ask(t, Question{Dialect: dialect, URL: url, Key: key})
		if reply != "Use [key] s" || outcome != (Outcome{Model: "m1", Usage: transcript.Usage{Input: 30, Cached: 20, Output: 5}}) {
			t.Errorf("%s: %q, %+v", dialect, reply, outcome)
		}
	}
}

func TestFailuresAreNamedAndNotRetried(t *testing.T) {
	for _, c := range []struct {
		dialect string
		status  int
		body    string
		want    Cause
	}{
		{OpenAI, 401, `{"error":{"message":"wrong key ` + key + `, or sk-ma****6789"}}`, KeyRefused},
		{OpenAI, 429, `{"error":{"message":"slow down"}}`, RateLimited},
		{OpenAI, 429, `{"error":{"code":"insufficient_quota"}}`, OutOfQuota},
		{OpenAI, 400, `{"error":{"code":"context_length_exceeded"}}`, PromptCut},
		{OpenAI, 404, key, Other},
		{OpenAI, 500, key, RateLimited}, // it says when to come back
		{OpenAI, 429, `{"error":{"code":"rate_limit_exceeded","message":"Request too large for m on tokens per min (TPM)"}}`, PromptCut},
		{OpenAI, 429, `{"error":{"code":"insufficient_quota","message":"Quota exceeded for requests per minute"}}`, RateLimited},
		{OpenAI, 402, `{"error":{"metadata":{"limit_source":"openrouter_in_flight_budget"}}}`, RateLimited},
		{OpenAI, 200, ": waiting\n\n" + events(`{"error":{"code":429,"message":"busy"}}`), RateLimited},
		{OpenAI, 200, `{"error":{"code":429,"message":"busy"}}`, RateLimited},
		{OpenAI, 200, events(said("half"), `{"error":{"code":502,"message":"gone"}}`), Other},
		{OpenAI, 200, events(said("half"), `{"choices":[{"delta":{"content":"lost`, stopped("stop", 4000)), Other},
		{Anthropic, 200, events(`{"type":"content_block_de`, `{"type":"message_delta","delta":{"stop_reason":"end_turn"}}`), Other},
		{OpenAI, 307, "", Other},
		{OpenAI, 200, "<html>", Other},
		{OpenAI, 200, events(said("half")), Other},
		{OpenAI, 200, events(said("half"), `{"error":{"code":429,"message":"busy"}}`), RateLimited},
		{OpenAI, 200, events(said("half"), stopped("length", 4000)), ReplyCut},
		{OpenAI, 200, events(said("half"), stopped("content_filter", 4000)), Declined},
		{OpenAI, 200, events(said("all"), stopped("stop", 2048)), PromptCut},
		{OpenAI, 200, events(`{"model":"m","system_fingerprint":"fp_ollama"}`, said("all"), stopped("stop", 4094)), PromptCut},
		{OpenAI, 200, events(`{"model":"m","system_fingerprint":"fp_ollama"}`, said("half")), Other},
		{Anthropic, 307, "", Other},
		{Anthropic, 529, `{"error":{"type":"overloaded_error"}}`, RateLimited},
		{Anthropic, 400, `{"error":{"message":"Your credit balance is too low"}}`, OutOfQuota},
		{Anthropic, 400, `{"error":{"message":"prompt is too long"}}`, PromptCut},
		{Anthropic, 200, events(`{"type":"error","error":{"type":"overloaded_error"}}`), RateLimited},
		{Anthropic, 200, events(`{"type":"message_delta","delta":{"stop_reason":"max_tokens"}}`), ReplyCut},
	} {
		var asked atomic.Int32
		url := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/api/ps" {
				_, _ = io.WriteString(w, `{"models":[{"name":"m:latest","context_length":4096}]}`)
				return
			}
			asked.Add(1)
			w.Header().Set("Location", "/elsewhere")
			w.Header().Set("Retry-After", "7")
			w.WriteHeader(c.status)
			_, _ = io.WriteString(w, c.body)
		})
		_, outcome := ask(t, Question{Dialect: c.dialect, URL: url, Key: key, Prompt: strings.Repeat("word ", 3000)})
		if f := outcome.Failure; f == nil || f.Cause != c.want || asked.Load() != 1 || strings.Contains(f.Detail, "6789") || c.status == 429 && f.RetryAfter != 7*time.Second {
			t.Errorf("%+v: asked %d times, and got %#v", c, asked.Load(), f)
		}
	}
}

func TestAServerIsAskedByOneAtATimeAndTheWaitIsNoTimeout(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", "")
	var asking, asked atomic.Int32
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		if asked.Add(1) == 1 {
			<-r.Context().Done() // it uses up a whole timeout, while the others wait
			return
		}
		if asking.Add(1) > 1 {
			t.Error("two ask at once")
		}
		time.Sleep(20 * time.Millisecond)
		asking.Add(-1)
		_, _ = io.WriteString(w, events(said("yes"), stopped("stop", 1)))
	})
	var wg sync.WaitGroup
	var late, answered atomic.Int32
	for range 4 {
		wg.Go(func() {
			if _, o := ask(t, Question{Dialect: OpenAI, URL: url, Parallel: 1, Timeout: 2 * time.Second}); o.Failure == nil {
				answered.Add(1)
			} else if o.Failure.Cause == TimedOut {
				late.Add(1)
			}
		})
	}
	if wg.Wait(); late.Load() != 1 || answered.Load() != 3 {
		t.Errorf("%d timed out and %d were answered", late.Load(), answered.Load())
	}
}
