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

// Collect follows the transcript on every tick, and looks at the pane once a second.
func (p *pane) Collect(ctx context.Context, r Request) (Reply, error) {
	w := watch{pane: p, Request: r, start: time.Now(), changed: time.Now()}
	for n := 0; ; n++ {
		// The transcript comes first, so that a reply survives its pane and its deadline.
		over := time.Since(w.start) > r.Timeout
		reply, done, err := w.readTranscript(over, n%4 == 0)
		if !done && !over && (n%20 == 19 || n == 0 && r.Recovering) {
			if reply, done, err = w.readPane(ctx); err != nil {
				if late, landed, lateErr := w.readTranscript(false, true); landed {
					reply, err = late, lateErr
				}
			}
		}
		if over && !done {
			done, err = true, timedOut(r.Timeout)
		}
		var fault *Fault
		if errors.As(err, &fault) && !w.clean {
			p.replace(ctx, fault) // nobody knows what its input box holds now
			if r.Recovering && fault.Class == PaneClosed {
				return Reply{}, ErrNoTrace
			}
		}
		if done || err != nil {
			return reply, err
		}
		if err := sleep(ctx); err != nil {
			return Reply{}, err
		}
	}
}

// A watch is what Collect has seen of one turn.
type watch struct {
	*pane
	Request
	start, changed time.Time
	turn           transcript.Turn
	delivered      bool // the transcript has the prompt
	working        bool // by Herdr's status, at the last look
	signOfLife     bool // the agent was seen working, or the prompt was on screen
	clean          bool // the turn ended in good order, whatever it said
	screen         string
	still, dialogs int // looks in a row
	enters         int
}

// find returns this turn from the seat's transcript. Until that is known, the
// nonce picks it among the files written since launch; search says to list them again.
func (w *watch) find(search bool) (transcript.Turn, bool) {
	format := w.spec.Kind.Format
	paths := []string{w.state.Transcript}
	if w.state.Transcript == "" {
		if paths = nil; search && format != "" {
			paths, _ = transcript.Files(format, w.state.Session, w.state.Launched.Add(-2*time.Second))
		}
	}
	for _, path := range paths {
		if w.readers == nil {
			w.readers = map[string]*transcript.Reader{}
		}
		if w.readers[path] == nil {
			w.readers[path], _ = transcript.Open(format, path, w.state.Session) // the format was checked with the kind
		}
		// An unreadable transcript is one that is not understood: the pane is read instead.
		if turn, found, _ := w.readers[path].Turn(w.Nonce); found {
			w.state.Transcript, w.readers = path, map[string]*transcript.Reader{path: w.readers[path]}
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

func (w *watch) readTranscript(last, search bool) (Reply, bool, error) {
	turn, found := w.find(search || last)
	if !found {
		return Reply{}, false, nil
	}
	// A prompt in chunks is whole only once something follows it.
	if !w.delivered && (turn.State != transcript.Working || len(turn.Prompt) >= len(w.Prompt)) {
		if squeeze(turn.Prompt) != squeeze(w.spec.Kind.Escape(w.Prompt)) {
			return Reply{}, true, &Fault{TypedInto, "the prompt arrived changed; something else was typed into its pane"}
		}
		w.delivered = true
	}
	w.signOfLife = true
	if turn != w.turn {
		w.turn, w.changed = turn, time.Now()
	} else if !last && turn.State == transcript.Replied && (w.working || time.Since(w.changed) < 30*time.Second) {
		return Reply{}, false, nil
	}
	// A format without an end-of-turn record has ended when the terminator is there, or all is quiet.
	tentative := turn.State == transcript.Replied && !form.Ended(turn.Reply, w.Terminator)
	if turn.State == transcript.Working || tentative && (last || time.Since(w.changed) < 30*time.Second) {
		return Reply{}, false, nil
	}
	w.clean = turn.State != transcript.Interrupted && turn.State != transcript.Failed
	reply, err := judge(turn, w.Terminator)
	return reply, true, err
}

func (w *watch) readPane(ctx context.Context) (Reply, bool, error) {
	v, err := w.look(ctx)
	if err != nil {
		return Reply{}, false, err
	}
	inARow := func(n int, holds bool) int {
		if holds {
			return n + 1
		}
		return 0
	}
	w.working = v.Status == "working"
	w.still, w.screen = inARow(w.still, v.screen == w.screen && !w.working), v.screen
	w.dialogs = inARow(w.dialogs, w.inDialog(v))
	waiting := w.empty != nil && w.composer(v) && !w.empty.MatchString(v.tail(12)+"\n")
	w.signOfLife = w.signOfLife || w.working || strings.Contains(v.screen, w.Nonce) && !waiting

	if w.still == 2 && strings.Contains(v.screen, w.Terminator) {
		if text, err := w.hall.Herdr.Scrollback(ctx, v.ID); err == nil {
			if reply := afterPrompt(text, w.Nonce, w.Terminator); reply != "" {
				return Reply{Text: reply, FromScreen: true}, true, nil
			}
		}
	}
	switch elapsed := time.Since(w.start); {
	case w.dialogs >= 2:
		return Reply{}, false, &Dialog{v.tail(25)}
	case w.turn.Prompt != "", w.dialogs > 0, w.working:
	case w.enters < 3 && elapsed > time.Second<<(2*w.enters):
		// The text is never sent twice; an Enter too many does nothing.
		w.enters++
		return Reply{}, false, w.hall.Herdr.Press(ctx, v.ID, "enter")
	case w.signOfLife:
	case w.Recovering && elapsed > 3*time.Second:
		return Reply{}, false, ErrNoTrace
	case elapsed > patience:
		return Reply{}, false, &Fault{Undelivered, "the prompt reached neither its transcript nor its screen:\n" + v.tail(8)}
	}
	return Reply{}, false, nil
}

// afterPrompt cuts a reply out of a pane's text. The nonce is on the prompt's
// last line, so neither its echo nor an earlier reply can be mistaken for it.
func afterPrompt(text, nonce, terminator string) string {
	at := strings.Index(text, nonce)
	end := strings.LastIndex(text, terminator)
	if at < 0 || end < at {
		return ""
	}
	_, reply, _ := strings.Cut(text[at:end+len(terminator)], "\n")
	var lines []string
	for line := range strings.Lines(strings.TrimLeft(strings.TrimSpace(reply), "●⏺•✦ ")) {
		lines = append(lines, strings.TrimRight(strings.TrimPrefix(strings.TrimLeft(line, "│┃"), "  "), " │\n"))
	}
	return strings.Join(lines, "\n")
}
