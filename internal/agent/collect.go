package agent

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"
	"unicode"

	"council/internal/form"
	"council/transcript"
)

// Collect follows the transcript as it is written, and looks at the pane now and then.
func (p *pane) Collect(ctx context.Context, r Request) (Reply, error) {
	w := watch{pane: p, Request: r, start: time.Now(), patience: min(patience, r.Timeout/2)}
	reply, err := w.follow(ctx)
	var fault *Fault
	switch isFault := errors.As(err, &fault); {
	case err == nil, w.clean:
		p.state.Answered = r.Nonce
	case isFault:
		p.replace(ctx, fault) // nobody knows what its input box holds now
		if r.Recovering && (fault.Class == PaneClosed || fault.Class == Undelivered) {
			return Reply{}, ErrNoTrace
		}
	}
	return reply, err
}

// A watch is what Collect has seen of one turn.
type watch struct {
	*pane
	Request
	start    time.Time
	patience time.Duration

	turn    transcript.Turn
	changed time.Time // when turn last did
	checked bool      // the transcript's copy of the prompt is the one that was sent
	clean   bool      // the turn ended in good order, whatever it said

	screen         string
	moved          time.Time // when the screen last did, or the agent was seen working
	working        bool      // by Herdr's status
	signOfLife     bool      // the agent was seen working, or the prompt was on screen
	still, dialogs int       // looks in a row
	enters         int
}

// errPending is the result of a turn that has none yet.
var errPending = errors.New("pending")

func (w *watch) follow(ctx context.Context) (Reply, error) {
	var news bell
	defer news.close()
	nextLook := w.start.Add(time.Second)
	if w.Recovering {
		nextLook = w.start
	}
	for {
		// The transcript comes first, so that a reply survives its pane and its deadline.
		news.hang(w.state.Transcript)
		now := time.Now()
		reply, err := w.readTranscript()
		switch {
		case !errors.Is(err, errPending):
			return reply, err
		case now.Sub(w.start) > w.Timeout:
			return w.readScreen(ctx, timedOut(w.Timeout))
		case !now.Before(nextLook):
			if reply, err = w.readPane(ctx); errors.Is(err, errPending) {
				nextLook = now.Add(w.betweenLooks()).Round(time.Second / 2) // with the other seats, which costs less than alone
				break
			}
			if late, lateErr := w.readTranscript(); !errors.Is(lateErr, errPending) {
				return late, lateErr
			}
			return reply, err
		}
		if err := news.wait(ctx, nextLook); err != nil {
			return Reply{}, err
		}
	}
}

// betweenLooks is longer while all is well, which is nearly all of the time.
func (w *watch) betweenLooks() time.Duration {
	if w.checked && w.working && w.dialogs == 0 {
		return 3 * time.Second
	}
	return time.Second
}

// find returns this turn from the seat's transcript. Until that is known, the
// nonce picks it among the files written since launch.
func (w *watch) find() (transcript.Turn, bool) {
	var paths []string
	if format := w.spec.Kind.Format; w.state.Transcript != "" {
		paths = []string{w.state.Transcript}
	} else if format != "" {
		paths, _ = transcript.Files(format, w.state.Session, w.state.Launched.Add(-2*time.Second))
	}
	for _, path := range paths {
		// An unreadable transcript is one that is not understood: the pane is read instead.
		if turn, found, _ := w.reader(path).Turn(w.Nonce); found {
			if w.state.Transcript == "" {
				w.state.Transcript, w.readers = path, map[string]*transcript.Reader{path: w.reader(path)}
			}
			w.state.Session, w.state.Model = cmp.Or(w.state.Session, turn.Session), cmp.Or(turn.Model, w.state.Model)
			return turn, true
		}
	}
	return transcript.Turn{}, false
}

// squeeze drops what a CLI may change in a paste.
func squeeze(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.White_Space, unicode.Cf, unicode.Variation_Selector) {
			return -1
		}
		return r
	}, s)
}

func (w *watch) readTranscript() (Reply, error) {
	turn, found := w.find()
	if !found {
		return Reply{}, errPending
	}
	// The nonce ends the prompt, so a prompt that is recorded in chunks is whole by now.
	if !w.checked && squeeze(turn.Prompt) != squeeze(w.spec.Kind.Escape(w.Prompt)) {
		return Reply{}, &Fault{TypedInto, "the prompt arrived changed; something else was typed into its pane"}
	}
	w.checked = true
	ended := turn.State >= transcript.Done
	// A format without an end-of-turn record has ended when the terminator is there, or all is quiet.
	if turn != w.turn {
		w.turn, w.changed = turn, time.Now()
		ended = ended || turn.State == transcript.Replied && form.Ended(turn.Reply, w.Terminator)
	}
	if quiet := !w.working && time.Since(w.changed) > w.patience/2; !ended && (turn.State != transcript.Replied || !quiet) {
		return Reply{}, errPending
	}
	w.clean = turn.State != transcript.Interrupted && turn.State != transcript.Failed
	return judge(turn, w.Terminator)
}

// readScreen returns a finished reply from the pane's text, or else the error given.
func (w *watch) readScreen(ctx context.Context, otherwise error) (Reply, error) {
	if v, err := w.look(ctx); err != nil || !strings.Contains(v.screen, w.Terminator) {
		return Reply{}, otherwise
	}
	text, _ := w.workspace.Herdr.Scrollback(ctx, w.state.Pane) // no text is no reply
	if reply := afterPrompt(text, w.Nonce, w.Terminator); reply != "" {
		return Reply{Text: reply, FromScreen: true}, nil
	}
	return Reply{}, otherwise
}

func inARow(n int, holds bool) int {
	if holds {
		return n + 1
	}
	return 0
}

func (w *watch) readPane(ctx context.Context) (Reply, error) {
	v, err := w.look(ctx)
	if err != nil {
		return Reply{}, err
	}
	w.working = v.Status == "working"
	if w.still = inARow(w.still, v.screen == w.screen && !w.working); w.still == 0 {
		w.screen, w.moved = v.screen, time.Now()
	}
	echoed := strings.Contains(v.screen, w.Nonce) && !w.draft(v)
	w.signOfLife = w.signOfLife || w.working || echoed
	switch w.dialogs = inARow(w.dialogs, w.dialog(v)); {
	case w.dialogs >= 2: // unless it is a reply that reads like one
		return w.readScreen(ctx, &Dialog{v.tail(25)})
	case w.still == 2:
		return w.readScreen(ctx, errPending)
	case w.checked, w.dialogs > 0, w.working:
		return Reply{}, errPending
	}
	return Reply{}, w.chase(ctx, v)
}

// chase follows up a prompt that is in no transcript, while the agent seems to rest.
func (w *watch) chase(ctx context.Context, v view) error {
	switch elapsed := time.Since(w.start); {
	// The text is never sent twice. After a crash the box may hold half of it, so it is not submitted either.
	case !w.Recovering && w.needsEnter(v) && w.enters < 3 && elapsed > time.Second<<(2*w.enters):
		w.enters++
		if err := w.workspace.Herdr.Press(ctx, w.state.Pane, "enter"); err != nil {
			return err
		}
	case w.signOfLife && w.still > 2 && time.Since(w.moved) > w.patience:
		return Classify(v.tail(12)+"\nit stopped, and no finished reply is in its transcript or on its screen", Empty)
	case w.signOfLife:
	case w.Recovering && w.still > 2 && w.empty != nil && w.box(v) && !w.draft(v):
		return ErrNoTrace
	case w.Recovering && w.still > 2, elapsed > w.patience && w.still > 2, elapsed > patience:
		return &Fault{Undelivered, "the prompt reached neither its transcript nor its screen:\n" + v.tail(8)}
	}
	return errPending
}
