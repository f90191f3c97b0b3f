package agent

import (
	"context"
	"errors"
	"time"

	"council/transcript"
)

// A stage is how far a turn in a pane is known to have come. It only moves
// forward, and may skip a stage.
type stage int

const (
	// stageSent: nothing shows that the prompt arrived. It may need an Enter, or be lost.
	stageSent stage = iota
	// stageSighted: the agent was seen working, or the prompt was on its screen, but it is in no transcript.
	stageSighted
	// stageRecorded: the transcript has the prompt as it was sent, and will have the reply.
	stageRecorded
	// stageClosed: the transcript's turn ended in good order, whatever it said, so the session can go on.
	stageClosed
)

// A watch is what Collect has seen of one turn. The transcript moves it in
// collect_transcript.go, and the screen in collect_screen.go.
type watch struct {
	*pane
	Request
	start    time.Time
	expired  func() error // not nil once the turn has had its time
	patience time.Duration

	stage    stage
	turn     transcript.Turn
	changed  time.Time // when turn last did
	looks    looks
	nextLook time.Time
	enters   int // pressed to submit the prompt
}

// An ending is what Collect returns. A turn that is still under way has none.
type ending struct {
	reply Reply
	err   error
}

func failure(err error) *ending { return &ending{err: err} }

// Collect follows the transcript as it is written, and looks at the pane now and then.
func (p *pane) Collect(ctx context.Context, r Request) (Reply, error) {
	now := time.Now()
	w := watch{pane: p, Request: r, start: now, patience: min(patience, r.Timeout/2), stage: stageSent, nextLook: now}
	deadline, cancel := WithAwakeTimeout(context.WithoutCancel(ctx), r.Timeout)
	defer cancel()
	w.expired = deadline.Err
	if !r.Recovering {
		w.nextLook = now.Add(time.Second)
	}
	end := w.follow(ctx)
	var fault *Fault
	switch {
	case end.err == nil, w.stage == stageClosed:
		p.state.Answered = r.Nonce
	case errors.As(end.err, &fault):
		p.replace(ctx, fault) // nobody knows what its input box holds now
		if r.Recovering && (fault.Class == PaneClosed || fault.Class == Undelivered) {
			return Reply{}, ErrNoTrace
		}
	}
	if end.err != nil {
		end.reply.Partial = p.spec.restoreTabs(partial(w.turn.Reply), r.Prompt)
	}
	end.reply.Text = p.spec.restoreTabs(end.reply.Text, r.Prompt)
	return end.reply, end.err
}

func (w *watch) reach(s stage) { w.stage = max(w.stage, s) }

// follow steps whenever there may be news, until the turn ends.
func (w *watch) follow(ctx context.Context) *ending {
	var writes writeNotifier
	defer writes.close()
	for {
		writes.watch(w.state.Transcript)
		if end := w.step(ctx); end != nil {
			return end
		}
		if err := writes.wait(ctx, w.nextLook); err != nil {
			return failure(err)
		}
	}
}

// step asks the transcript first and last, so that a reply survives its pane and its deadline.
func (w *watch) step(ctx context.Context) *ending {
	now := time.Now()
	if end := w.readTranscript(); end != nil {
		return end
	}
	if w.expired() != nil {
		return w.replyOnScreen(ctx, failure(timedOut(w.Timeout)))
	}
	if now.Before(w.nextLook) {
		return nil
	}
	end := w.readPane(ctx)
	if end == nil {
		w.nextLook = now.Add(w.betweenLooks()).Round(time.Second / 2) // with the other seats, which costs less than alone
		return nil
	}
	if late := w.readTranscript(); late != nil {
		return late
	}
	return end
}

// betweenLooks is longer while all is well, which is nearly all of the time.
func (w *watch) betweenLooks() time.Duration {
	if w.stage == stageRecorded && w.looks.working && w.looks.dialogs == 0 {
		return 3 * time.Second
	}
	return time.Second
}
