package agent

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"council/internal/form"
	"council/transcript"
)

// MaxReply is the longest reply that is taken.
const MaxReply = 128 << 10

// A Seat is one researcher's session. A turn is Ready, Send, then Collect;
// after a crash it is Collect alone. A *Fault fails the turn, a *Dialog needs
// the user and may be tried again, and any other error stops the run.
type Seat interface {
	// Ready makes sure that the seat can take a prompt under its own flags. It may start a new life.
	Ready(ctx context.Context) error
	Send(ctx context.Context, r Request) error
	Collect(ctx context.Context, r Request) (Reply, error)
	// Dismiss tells the seat that the user dealt with its dialog, and presses keys if there are any.
	Dismiss(ctx context.Context, keys []string) error
	// Retire ends the present life; why is shown on its pane.
	Retire(ctx context.Context, why string)
	// State must be stored before Send and with each result.
	State() State
}

// A Request is one turn.
type Request struct {
	Prompt     string   // before escaping; it contains Nonce
	Stable     int      // how many bytes at the start of Prompt are the same in the seat's next turn
	Images     []string // files that an API seat sends with Prompt
	Nonce      string
	Terminator string
	Timeout    time.Duration
	Recovering bool // an earlier driver sent it, or was about to
}

// A Reply is what a seat answered.
type Reply struct {
	Text       string
	Partial    string // beside a Fault: what the model had written by then
	Usage      transcript.Usage
	FromScreen bool   // read from the pane, and so possibly incomplete
	Complete   bool   // its API says so, and it needs no terminator
	Abnormal   bool   // it is complete, but its program then exited with an error
	Detail     string // that error; it may tell which CLI it was
}

// said is what the model itself said in reply to r.
func (r Request) said(reply string) string { return form.Spoken(form.Unechoed(reply, r.Prompt)) }

// answeredBy reports whether reply is complete. A terminator in thinking, or in an echo of the prompt, ends nothing.
func (r Request) answeredBy(reply string) bool {
	said := r.said(reply)
	return form.Ended(said, r.Terminator) || form.Ended(said, form.EndOfExperiment)
}

// ErrNoTrace means that a turn being recovered left no reply and is not under way.
var ErrNoTrace = errors.New("the turn left no reply")

// Classes of fault. Only the class is public.
const (
	TimedOut    = "timeout"
	Exited      = "exited"
	Empty       = "empty reply"
	Usage       = "printed its usage"
	LoggedOut   = "logged out"
	RateLimited = "rate limited"
	OutOfQuota  = "out of quota"
	APIError    = "API error"
	Denied      = "tool denied"
	Undelivered = "not delivered"
	TypedInto   = "typed into"
	Interrupted = "interrupted"
	PaneClosed  = "pane closed"
	Flooded     = "reply too long"
	TooLong     = "prompt too long"
	Stuck       = "dialog"
)

// A Fault is a turn that gave no reply.
type Fault struct {
	Class  string
	Detail string // may tell which CLI it was
	// RetryAfter is how long the CLI or the API said to wait, if it did.
	RetryAfter time.Duration
}

func (f *Fault) Error() string { return f.Class + ": " + f.Detail }

// A Dialog is a screen that only the user may answer.
type Dialog struct {
	Screen string
}

func (d *Dialog) Error() string { return "the pane shows a dialog:\n" + d.Screen }

// partial is as much of an unfinished reply as may be stored.
func partial(text string) string { return text[:min(len(text), MaxReply)] }

// judge turns a finished turn into a reply or a fault.
func judge(t transcript.Turn, r Request) (Reply, error) {
	reply := Reply{Text: t.Reply, Usage: t.Usage}
	spent := Reply{Usage: t.Usage}
	switch {
	case t.State == transcript.Failed:
		fault := Classify(t.Error, APIError)
		fault.RetryAfter = max(time.Until(t.ResetsAt), 0)
		return spent, fault
	case t.State == transcript.Interrupted:
		return spent, &Fault{Class: Interrupted, Detail: "the turn was cancelled, or another prompt was typed over it"}
	case len(t.Reply) > MaxReply:
		return spent, flooded()
	case strings.TrimSpace(t.Reply) == "":
		return spent, &Fault{Class: Empty, Detail: "it ended without an error and without a word"}
	case !r.answeredBy(t.Reply):
		// Some CLIs print their errors as if they were answers.
		if fault := printedError(r.said(t.Reply)); fault != nil {
			return spent, fault
		}
	}
	return reply, nil
}

func flooded() *Fault {
	return &Fault{Class: Flooded, Detail: fmt.Sprintf("the reply is over the limit of %d KiB", MaxReply>>10)}
}

func timedOut(after time.Duration) *Fault {
	return &Fault{Class: TimedOut, Detail: fmt.Sprintf("no reply after %s; --timeout raises the limit", after)}
}

// tick is how often a seat looks for news.
const tick = 50 * time.Millisecond

// nextTick wakes all seats together, which costs the driver less than each alone.
func nextTick(every time.Duration) <-chan time.Time {
	return time.After(time.Until(time.Now().Truncate(every).Add(every)))
}

func sleep(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-nextTick(tick):
		return nil
	}
}
