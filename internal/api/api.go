// Package api asks a model over HTTP for one reply, in OpenAI's or Anthropic's
// dialect, and names whatever keeps that reply from being whole. It reads no
// variable of its own accord, so a key goes only where its caller sends it.
package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"council/transcript"
)

// The dialects.
const (
	OpenAI    = "openai"
	Anthropic = "anthropic"
)

// The hosts of vendors that refuse a prompt which does not fit, and never cut it.
const (
	openAIHost    = "api.openai.com"
	anthropicHost = "api.anthropic.com"
)

// A Question is one prompt for one model.
type Question struct {
	Dialect    string
	URL        string
	Key        string // none is sent if it is empty
	Model      string
	Prompt     string
	Images     [][]byte      // PNG, JPEG, GIF or WebP
	Stable     int           // how many bytes at the start of Prompt the next question will share, for the vendor's cache
	OpenRouter bool          // the server is OpenRouter, or stands in front of it
	MaxOutput  int           // tokens; 0 leaves it to the server, where the dialect allows that
	Parallel   int           // how many may ask this server at once, in all processes; 0 is any number
	Timeout    time.Duration // from when it is this question's turn
}

// An Outcome is how a question ended. Without a Failure, the server said that the reply is complete.
type Outcome struct {
	Model   string           `json:"model,omitempty"`
	Usage   transcript.Usage `json:"usage"`
	Failure *Failure         `json:"failure,omitempty"`
}

// A Cause is why there is no whole reply.
type Cause string

// The causes.
const (
	TimedOut    Cause = "timeout"
	KeyRefused  Cause = "key"
	RateLimited Cause = "rate"
	OutOfQuota  Cause = "quota"
	ReplyCut    Cause = "reply"
	PromptCut   Cause = "prompt"
	Declined    Cause = "declined"
	Other       Cause = "other"
)

// A Failure is a question without a whole reply.
type Failure struct {
	Cause      Cause         `json:"cause"`
	Detail     string        `json:"detail"`
	RetryAfter time.Duration `json:"retry_after,omitempty"`

	status  int    // of HTTP, if the server refused
	codes   string // the server's own names for the error
	passing bool   // it is the server's own error, and may be over in seconds
}

func (f *Failure) Error() string { return f.Detail }

// An ending is what a stream told besides its text.
type ending struct {
	Outcome
	reason   string // why the model stopped, in the dialect's word
	declined string // why the model would not answer
	ollama   bool
	begun    bool // some of the reply has been written
	closed   bool // the server has said that nothing follows

	uncached, cacheWritten int // the parts of Usage.Input, besides Usage.Cached, that the Messages API counts apart
}

// Ask writes the reply to w as it arrives, and leaves waiting out a rate limit to its caller.
// The key is in neither the reply nor the outcome.
func (q Question) Ask(ctx context.Context, w io.Writer) Outcome {
	reply := &redactor{w: w, key: q.Key}
	end, err := q.ask(ctx, reply)
	if err = errors.Join(err, reply.flush()); err != nil {
		if !errors.As(err, &end.Failure) {
			end.Failure = &Failure{Cause: Other, Detail: err.Error()}
		}
		end.Failure.Detail = redact(end.Failure.Detail, q.Key)
	}
	end.Model = redact(end.Model, q.Key)
	return end.Outcome
}

func (q Question) ask(ctx context.Context, w io.Writer) (end ending, err error) {
	release, err := queue(ctx, q.URL, q.Parallel)
	if err != nil {
		return end, err
	}
	defer release()
	ctx, cancel := context.WithTimeout(ctx, q.Timeout)
	defer cancel()
	r := q.request()
	if end, err = r.send(ctx, w); err == nil && end.reason != "" { // an unfinished stream has no counts to go by
		err = r.checkWindow(ctx, &end)
	}
	switch {
	case err == nil:
		return end, end.check()
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return end, &Failure{Cause: TimedOut, Detail: err.Error()}
	}
	return end, err
}

// root is the server's address without the version of its API.
func (q Question) root() string { return strings.TrimSuffix(q.URL, "/v1") }

func (e *ending) check() error {
	if e.declined != "" || e.reason == "refusal" || e.reason == "content_filter" {
		return &Failure{Cause: Declined, Detail: cmp.Or(e.declined, fmt.Sprintf("the server gives only the reason %q", e.reason))}
	}
	switch strings.ToLower(e.reason) {
	case "stop", "end_turn", "stop_sequence", "eos", "eos_token":
		return nil
	case "length", "max_tokens", "max_output_tokens":
		return &Failure{Cause: ReplyCut, Detail: "the reply and any thinking reached the token limit; raise the kind's max_output"}
	case "model_context_window_exceeded", "model_length":
		return &Failure{Cause: ReplyCut, Detail: "the reply reached the end of the model's context window"}
	case "":
		return errors.New("the stream ended before the server said that the reply was complete")
	}
	return fmt.Errorf("the model stopped for the reason %q", e.reason)
}
