package agent

import (
	"context"
	"strings"
	"time"

	"council/internal/form"
)

// looks is what the latest looks at a pane add up to.
type looks struct {
	screen  string
	moved   time.Time // when the screen last did, or the agent was seen working
	working bool      // by Herdr's status
	still   int       // looks in a row at which nothing moved
	dialogs int       // looks in a row at a dialog
}

// convincing is how many looks in a row tell a state from a screen that is half drawn.
const convincing = 2

// An activity is what a pane seems to be doing.
type activity int

const (
	working  activity = iota
	mayAsk            // it shows a dialog, for the first time
	asking            // the dialog has stayed
	stirring          // it is not working, but has only just moved
	halting           // it has come to rest at this very look
	resting           // it has stayed so
)

func (l *looks) add(v view, dialog bool) activity {
	l.working = v.Status == "working"
	l.still = inARow(l.still, v.screen == l.screen && !l.working)
	l.dialogs = inARow(l.dialogs, dialog)
	if l.still == 0 {
		l.screen, l.moved = v.screen, time.Now()
	}
	switch {
	case l.dialogs >= convincing:
		return asking
	case l.still == convincing:
		return halting
	case l.dialogs > 0:
		return mayAsk
	case l.working:
		return working
	case l.still > convincing:
		return resting
	}
	return stirring
}

func inARow(n int, holds bool) int {
	if holds {
		return n + 1
	}
	return 0
}

// readPane takes one look, which may move the watch to stageSighted.
func (w *watch) readPane(ctx context.Context) *ending {
	v, err := w.look(ctx)
	if err != nil {
		return failure(err)
	}
	doing := w.looks.add(v, w.dialog(v))
	echoed := strings.Contains(v.screen, w.Nonce) && !w.draft(v)
	if w.looks.working || echoed {
		w.reach(stageSighted)
	}
	switch doing {
	case asking:
		// A CLI may draw its input box first, and ask about the folder only after the prompt was pasted.
		if w.stage < stageRecorded && !echoed && w.mayTrust(v) {
			w.looks.dialogs = 0
			if err := w.giveTrust(ctx, v); err != nil {
				return failure(err)
			}
			return nil
		}
		return w.replyOnScreen(ctx, failure(&Dialog{v.tail(25)})) // unless it is a reply that reads like a dialog
	case halting:
		return w.replyOnScreen(ctx, nil)
	case stirring, resting:
		if w.stage < stageRecorded {
			return w.chase(ctx, v, doing == resting)
		}
	case working, mayAsk:
	}
	return nil
}

// replyOnScreen returns a finished reply from the pane's text, or else otherwise.
func (w *watch) replyOnScreen(ctx context.Context, otherwise *ending) *ending {
	if v, err := w.look(ctx); err != nil || !strings.Contains(v.screen, w.Terminator) && !strings.Contains(v.screen, form.EndOfExperiment) {
		return otherwise
	}
	text, _ := w.workspace.Herdr.Scrollback(ctx, w.state.Pane) // no text is no reply
	if reply := afterPrompt(text, w.Nonce, w.Terminator); reply != "" {
		return &ending{reply: Reply{Text: reply, FromScreen: true}}
	}
	return otherwise
}

// chase follows up a prompt that is in no transcript, while the agent is not working.
func (w *watch) chase(ctx context.Context, v view, atRest bool) *ending {
	elapsed := time.Since(w.start)
	switch {
	// The text is never sent twice. After a crash the box may hold half of it, so it is not submitted either.
	case !w.Recovering && (w.needsEnter(v) || w.tallDraft(v, w.Nonce)) && w.enters < 3 && elapsed > time.Second<<(2*w.enters):
		w.enters++
		if err := w.workspace.Herdr.Press(ctx, w.state.Pane, "enter"); err != nil {
			return failure(err)
		}
	case w.stage == stageSighted:
		if atRest && time.Since(w.looks.moved) > w.patience {
			fault := v.fault(w.Nonce, Empty)
			fault.Detail += "\nit stopped, and no finished reply is in its transcript or on its screen"
			return failure(fault)
		}
	case atRest && w.Recovering && w.empty != nil && w.box(v) && !w.draft(v):
		return failure(ErrNoTrace)
	case atRest && (w.Recovering || elapsed > w.patience), elapsed > patience:
		return failure(&Fault{Class: Undelivered, Detail: "the prompt reached neither its transcript nor its screen:\n" + v.tail(8)})
	}
	return nil
}
