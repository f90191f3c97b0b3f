package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"
)

// slack is how far a server's count of a cut prompt may be from the figure that it cuts to.
const slack = 16

// fewest is the lowest count that a cut is looked for in. No window in use is smaller.
const fewest = 256 - slack

// probePause is how long countLonger waits after a rate limit that names no wait.
const probePause = 20 * time.Second

// checkWindow fails if the model did not have the whole prompt. A server may
// drop what does not fit in silence, so this goes by the tokens that it counted.
func (r *request) checkWindow(ctx context.Context, end *ending) error {
	read, words := end.Usage.Input, len(strings.Fields(r.Prompt))
	window, advice := 0, "give the model a larger context window"
	if end.ollama || r.Dialect == Anthropic && r.host() != anthropicHost && read >= fewest { // in that dialect, Ollama does not name itself
		window = r.ollamaWindow(ctx, end.Model)
	}
	if end.ollama || window > 0 {
		advice = ollamaAdvice
	}
	cut := func(format string, args ...any) error {
		return &Failure{Cause: PromptCut, Detail: fmt.Sprintf(format, args...) + "; " + advice}
	}
	switch {
	// Ollama also drops the start of a prompt that fitted, once the reply needs the room.
	case window > 0 && read+end.Usage.Output > window:
		return cut("the prompt and reply overran Ollama's context window of %d tokens", window)
	case window > 0 && read == 0 && len(r.Prompt) > window:
		return cut("Ollama counted no tokens, and a prompt of %d bytes may overrun its context window of %d tokens", len(r.Prompt), window)
	case read < fewest:
		return nil
	// A word is at least a token. But some servers leave what they had cached out of
	// their count, so it must also be the size of a window, or be very far short.
	case read < words/4, read < words && nearMultiple(read, 256):
		return cut("the server read only %d tokens of a prompt of %d words", read, words)
	case !r.looksCut(ctx, *end, window):
		return nil
	}
	switch longer, err := r.countLonger(ctx, end); {
	case err != nil:
		return fmt.Errorf("checking that the server read the whole prompt: %w", err)
	case longer == read || longer == 0:
		return cut("the server cut the prompt to %d tokens to fit its context window", read)
	}
	return nil
}

// looksCut reports whether the count is one that a server cuts a prompt to. A whole prompt can have that count by chance.
func (r *request) looksCut(ctx context.Context, end ending, window int) bool {
	read := end.Usage.Input
	switch {
	case window > 0:
		return read >= window-slack || read >= window/2 && near(read, r.ollamaCut(ctx, end.Model, window))
	case end.ollama: // it has already unloaded the model, or a proxy hides its list
		return nearMultiple(read, 256) || nearMultiple(read, 250)
	case r.OpenRouter, r.host() == openAIHost, r.host() == anthropicHost:
		return false
	}
	return nearMultiple(read, 1024) // any other server may have Ollama, or its like, behind it
}

// countLonger has the server count a slightly longer prompt, for the shortest reply that every API allows.
// The count of a whole prompt changes, and that of a cut one does not. What this uses is added to end.
// It waits out a rate limit, since the reply is already paid for.
func (r *request) countLonger(ctx context.Context, end *ending) (int, error) {
	longer := *r
	longer.Prompt, longer.limit = r.Prompt+"\nThis line only makes the message a little longer.", 16
	deadline, _ := ctx.Deadline()
	for {
		probe, err := longer.send(ctx, io.Discard)
		end.Usage = end.Usage.Plus(probe.Usage)
		if err == nil && probe.reason == "" {
			err = probe.check()
		}
		f, refused := errors.AsType[*Failure](err)
		if !refused || f.Cause != RateLimited {
			return probe.Usage.Input, err
		}
		pause := cmp.Or(f.RetryAfter, probePause)
		if pause > time.Until(deadline) {
			return 0, err
		}
		select {
		case <-ctx.Done():
			return 0, err
		case <-time.After(pause):
		}
	}
}

func near(n, figure int) bool { return max(n-figure, figure-n) <= slack }

func nearMultiple(n, step int) bool { return near(n, (n+step/2)/step*step) }
