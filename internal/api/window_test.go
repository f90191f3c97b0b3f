package api

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// A cuttingServer counts four bytes as a token, and cuts a prompt that does not fit as Ollama does.
type cuttingServer struct {
	window, keep int
	old          bool // before 0.30.11, it cuts to the whole window
	unlisted     bool // its own API cannot be reached
	disguised    bool // a proxy also drops its fingerprint
}

func (s cuttingServer) answer(path string, body gjson.Result) (status int, answer string) {
	switch {
	case strings.HasPrefix(path, "/api/") && (s.unlisted || s.disguised):
		return 404, ""
	case path == "/api/ps":
		return 200, fmt.Sprintf(`{"models":[{"name":"m:latest","context_length":%d}]}`, s.window)
	case path == "/api/show":
		return 200, fmt.Sprintf(`{"parameters":"stop \"x\"\nnum_keep     %d"}`, s.keep)
	}
	sent := len(body.Get("messages.0.content").Str) / 4
	read := sent
	switch {
	case read >= s.window && s.old:
		read = s.window
	case read >= s.window:
		read = s.window - (s.window-s.keep-1)/2 // it also keeps the token that opens a prompt
	}
	if path == "/v1/messages" {
		return 200, events(fmt.Sprintf(`{"type":"message_start","message":{"model":"m","usage":{"input_tokens":%d}}}`, sent),
			fmt.Sprintf(`{"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"input_tokens":%d,"output_tokens":5}}`, read))
	}
	if !s.disguised {
		answer = events(`{"model":"m","system_fingerprint":"fp_ollama"}`)
	}
	return 200, answer + events(said("READ: ALL"), stopped("stop", read))
}

func TestAPromptFailsIfAndOnlyIfItWasCut(t *testing.T) {
	for _, s := range []cuttingServer{
		{window: 4096, keep: 4}, {window: 4096, keep: 24}, {window: 7777, keep: 700}, {window: 32768, keep: 4},
		{window: 4096, old: true}, {window: 4096, keep: 4, unlisted: true}, {window: 5000, keep: 4, unlisted: true},
		{window: 4096, keep: 4, disguised: true}, {window: 4096, old: true, disguised: true},
	} {
		cutTo := s.window - (s.window-s.keep-1)/2
		for _, tokens := range []int{300, s.window / 2, cutTo, cutTo + 100, s.window - 10, s.window + 1, s.window + 1000, s.window * 3} {
			prompt := strings.Repeat("a_long_name ", tokens/3) + strings.Repeat("four", tokens%3) // three tokens to a word, as in a diff
			var want Cause
			if tokens > s.window {
				want = PromptCut
			}
			dialects := []string{OpenAI, Anthropic}
			if s.unlisted { // without its list, only OpenAI's dialect shows that it is Ollama
				dialects = dialects[:1]
			}
			for _, dialect := range dialects {
				if _, f, _ := exchange(t, Question{Dialect: dialect, Prompt: prompt}, s.answer); causeOf(f) != want {
					t.Errorf("%+v, with a prompt of %d tokens in %s's dialect: got %v", s, tokens, dialect, f)
				}
			}
		}
	}
}

func TestAProbeThatFailsProvesNoCut(t *testing.T) {
	for probe, want := range map[string]Cause{
		`{"error":{"code":429,"details":[{"retryDelay":"1ms"}]}}`: "",
		`{"error":{"code":429,"details":[{"retryDelay":"9h"}]}}`:  RateLimited,
		said("y"): Other,
	} {
		answers := []string{events(said("yes"), stopped("stop", 1024)), events(probe), events(stopped("length", 1034))}
		_, f, _ := exchange(t, Question{Dialect: OpenAI}, func(string, gjson.Result) (_ int, answer string) {
			answer, answers = answers[0], answers[1:]
			return 200, answer
		})
		if causeOf(f) != want {
			t.Errorf("%s: got %v", probe, f)
		}
	}
}

func TestACutIsFoundWhereOllamaHasAHostName(t *testing.T) {
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_, answer := cuttingServer{window: 20000, keep: 4}.answer(r.URL.Path, gjson.ParseBytes(body))
		_, _ = io.WriteString(w, answer)
	})
	usual := http.DefaultTransport
	t.Cleanup(func() { http.DefaultTransport = usual })
	http.DefaultTransport = &http.Transport{DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, strings.Split(url, "/")[2]) // every name leads to the test's server
	}}
	_, outcome := ask(t, Question{Dialect: Anthropic, URL: "http://ollama.test/v1", Prompt: strings.Repeat("a_long_name ", 9000)})
	if causeOf(outcome.Failure) != PromptCut {
		t.Errorf("got %+v", outcome)
	}
}
