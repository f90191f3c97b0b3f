package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"

	"council/internal/api"
	"council/internal/inert"
)

// Classes of fault that only an API tells of.
const (
	ReplyCut  = "cut at the token limit"
	PromptCut = "over the context window"
	Declined  = "declined to answer"
)

var apiClasses = map[api.Cause]string{
	api.KeyRefused: LoggedOut, api.RateLimited: RateLimited, api.OutOfQuota: OutOfQuota,
	api.ReplyCut: ReplyCut, api.PromptCut: PromptCut, api.Declined: Declined,
}

// patience is how long a driver waits for a turn. An API's turn keeps its own
// time, because waiting for a place at the server is no part of it.
func (s Spec) patience(timeout time.Duration) time.Duration {
	if s.Transport == API {
		return timeout + 24*time.Hour
	}
	return timeout
}

// collectAPI reads what an API's turn left, once its process has ended or been stopped.
func (s *subprocess) collectAPI(ctx context.Context, r Request, exit, stopped error) (Reply, error) {
	text, err := os.ReadFile(s.spool(r, ".out"))
	stderr, _ := os.ReadFile(s.spool(r, ".err")) // absent if the driver died before starting the child
	var outcome api.Outcome
	if err != nil || json.Unmarshal(stderr, &outcome) != nil {
		switch {
		case ctx.Err() != nil:
			return Reply{}, ctx.Err()
		case stopped != nil:
			return Reply{}, stopped
		case r.Recovering:
			return Reply{}, ErrNoTrace
		}
		return Reply{}, cmp.Or[error](s.diskFull(r), &Fault{Class: Exited, Detail: inert.Clip(fmt.Sprintf("%s %v", stderr, exit), 2000)})
	}
	s.state.Model = cmp.Or(inert.Clip(outcome.Model, 200), s.state.Model)
	spent := Reply{Usage: outcome.Usage, Partial: partial(string(text))}
	switch f := outcome.Failure; {
	case f != nil && f.Cause == api.TimedOut:
		return spent, timedOut(r.Timeout)
	case f != nil:
		return spent, &Fault{Class: cmp.Or(apiClasses[f.Cause], APIError), Detail: inert.Clip(f.Detail, 2000), RetryAfter: f.RetryAfter}
	case len(text) > MaxReply:
		return spent, flooded()
	case strings.TrimSpace(string(text)) == "":
		return spent, &Fault{Class: Empty, Detail: "the model ended its turn without a word"}
	}
	return Reply{Text: string(text), Usage: outcome.Usage, Complete: true}, nil
}
