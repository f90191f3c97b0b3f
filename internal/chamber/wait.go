package chamber

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"council/internal/agent"
	"council/internal/journal"
	"council/internal/record"
	"council/transcript"
)

// A wait is a step within a turn: one sending met a rate limit, and the turn, which
// stays in flight, is sent again afterwards. So it costs no attempt, and no protocol sees it.
type wait struct {
	Nonce  string           `json:"nonce"` // of that sending
	Until  time.Time        `json:"until"`
	Total  time.Duration    `json:"total"`          // of the turn's waits so far
	Usage  transcript.Usage `json:"usage,omitzero"` // of its sendings so far
	Detail string           `json:"detail"`         // the private file with the raw error
}

func waitID(turn string, n int) string { return fmt.Sprintf("%s%s/%d", waitStep, turn, n) }

// waits returns how often a turn has waited, and the last time that it did.
func (c *Chamber) waits(turn string) (n int, last wait) {
	for ; ; n++ {
		data := locked(c, func() json.RawMessage { return c.log.Steps[waitID(turn, n+1)] })
		if data == nil {
			return n, last
		}
		c.Must(json.Unmarshal(data, &last))
	}
}

// pauseAfter is how long to wait after n earlier waits, or 0 if what is left of --wait is of no use.
func pauseAfter(n int, told, left time.Duration) time.Duration {
	switch {
	case told > left:
		return 0
	case told > 0: // a seat that is told too little again and again still backs off
		return min(max(told, time.Second<<min(n, 6)), left)
	}
	return min(5*time.Second<<min(n, 4), time.Minute, left)
}

// endOrWait ends a turn, unless it met a rate limit that can be waited out. A turn that may have written is never sent again unasked.
func (c *Chamber) endOrWait(t task, reply agent.Reply, err error) *record.Turn {
	var fault *agent.Fault
	if !errors.As(err, &fault) || fault.Class != agent.RateLimited || t.seat.spec.Edit {
		return c.end(t, reply, err)
	}
	n, last := c.waits(t.id())
	pause := pauseAfter(n, fault.Pause(), c.Settings.Wait-last.Total)
	if pause <= 0 {
		fault.Detail += fmt.Sprintf("\nthe limit outlasts --wait, which is %s", c.Settings.Wait)
		return c.end(t, reply, fault)
	}
	sent := c.recorded(t.id())
	return c.sendAfter(t, sent, Record(c, record.Stepped, waitID(t.id(), n+1), func(files journal.Files) wait {
		t.seat.keep(files)
		return wait{
			Nonce: sent.Nonce, Until: time.Now().Add(pause), Total: last.Total + pause,
			Usage: last.Usage.Plus(reply.Usage), Detail: private(files, "errors", fault.Detail),
		}
	}))
}

// sendAfter sends a turn again once w is over by the wall clock, which also runs while a laptop sleeps.
func (c *Chamber) sendAfter(t task, limited *record.Turn, w wait) *record.Turn {
	event := c.seatEvent(t.seat, Waiting, agent.RateLimited)
	event.Until = w.Until
	c.Show(event)
	for time.Now().Before(w.Until) {
		select {
		case <-c.ctx.Done():
		case <-time.After(min(time.Until(w.Until), time.Second)):
		}
		c.proceed()
	}
	return c.send(t, limited)
}
