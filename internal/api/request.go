package api

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/tidwall/gjson"

	"council/internal/lazy"
)

// A request is a question in the form that one server takes. Servers differ in
// the fields that they know, and tell so only by refusing a request.
type request struct {
	Question
	limit        int  // of the reply, in tokens; 0 sends none
	newLimitName bool // max_completion_tokens, in place of max_tokens
	askUsage     bool // with stream_options
	responses    bool // the model is only on OpenAI's Responses API
	marks        marking
}

// A protocol is one API: where a request goes, what it holds, and how to read a chunk of the answer.
type protocol struct {
	address string
	body    object
	read    func(end *ending, chunk gjson.Result) (text string, err error)
}

var oSeries = lazy.Regexp(`(^|/)o\d\b`)

func (q Question) request() *request {
	r := &request{Question: q, limit: q.MaxOutput, marks: q.marking()}
	if q.Dialect == Anthropic {
		r.limit = cmp.Or(r.limit, longestOutput)
		return r
	}
	// OpenAI's reasoning models refuse the limit's old name, and Ollama ignores the new one.
	r.newLimitName = q.host() == openAIHost || oSeries().MatchString(q.Model) || gptSince(q.Model, 5, 0)
	r.askUsage = true
	return r
}

func (q Question) host() string {
	u, err := url.Parse(q.URL)
	if err != nil {
		return ""
	}
	return u.Hostname()
}

// backoff is the pause before each new try after an error of the server's own.
var backoff = []time.Duration{time.Second, 2 * time.Second, 4 * time.Second, 8 * time.Second}

// send asks until the server takes the request, or refuses it for a cause that
// neither another form nor a short pause mends. Once a reply has begun, it never asks again.
func (r *request) send(ctx context.Context, w io.Writer) (ending, error) {
	for pauses := backoff; ; {
		end, err := r.sendOnce(ctx, w)
		var f *Failure
		switch {
		case !errors.As(err, &f) || end.begun:
			return end, err
		case r.adapt(f):
			continue
		case !f.passing || len(pauses) == 0:
			return end, err
		}
		select {
		case <-ctx.Done():
			return end, err
		case <-time.After(pauses[0]):
			pauses = pauses[1:]
		}
	}
}

func (r *request) sendOnce(ctx context.Context, w io.Writer) (end ending, err error) {
	p := r.protocol()
	answer, err := r.call(ctx, p.address, p.body)
	if err != nil {
		return end, err
	}
	defer answer.Close()
	for chunk, err := range chunks(answer) {
		if err != nil {
			return end, err
		}
		text, err := p.read(&end, chunk)
		if err != nil {
			return end, err
		}
		end.begun = end.begun || text != ""
		if _, err := io.WriteString(w, text); err != nil || end.closed {
			return end, err
		}
	}
	return end, nil
}

func (r *request) protocol() protocol {
	switch {
	case r.Dialect == Anthropic:
		return r.messagesAPI()
	case r.responses:
		return r.responsesAPI()
	}
	return r.chatAPI()
}

// adapt changes what the server objected to, and reports whether there was such a thing. No change is ever undone, so the tries end.
func (r *request) adapt(f *Failure) bool {
	unprocessable := f.Cause == Other && f.status == http.StatusUnprocessableEntity
	invalid := unprocessable || f.Cause == Other && f.status == http.StatusBadRequest
	switch {
	case r.Dialect == Anthropic && r.MaxOutput == 0 && r.shorterOutput(f) < r.limit:
		r.limit = r.shorterOutput(f)
	case r.Dialect == OpenAI && !r.responses && f.says(`v1/responses|responses (api|endpoint)|not a chat model|chatCompletion operation`):
		r.responses = true
	case r.Dialect == OpenAI && r.limit > 0 && !r.newLimitName && invalid && f.says(`max_completion_tokens`):
		r.newLimitName = true
	case r.OpenRouter && invalid && f.says(`\bplugins\b`):
		r.OpenRouter = false
	case r.marks != unmarked && (invalid || f.says(`cache_control|prompt_cache`)):
		r.marks = unmarked
	case r.askUsage && (unprocessable || f.says(`stream_options|include_usage`)):
		r.askUsage = false
	case r.Dialect == Anthropic && r.MaxOutput == 0 && r.limit > modestOutput && invalid: // it may not say what it objects to
		r.limit = modestOutput
	default:
		return false
	}
	return true
}
