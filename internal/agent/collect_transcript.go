package agent

import (
	"cmp"
	"strings"
	"time"
	"unicode"

	"council/transcript"
)

// readTranscript moves the watch to stageRecorded and stageClosed.
func (w *watch) readTranscript() *ending {
	turn, found := w.find()
	if !found {
		return nil
	}
	// The nonce ends the prompt, so a prompt that is recorded in chunks is whole by now.
	if w.stage < stageRecorded && !w.spec.arrived(w.Prompt, turn) {
		return failure(&Fault{Class: TypedInto, Detail: "the prompt arrived changed; something else was typed into its pane"})
	}
	w.reach(stageRecorded)
	grew := turn != w.turn
	if grew {
		w.turn, w.changed = turn, time.Now()
	}
	switch turn.State {
	case transcript.Working:
		return nil
	case transcript.Replied:
		// A format without an end-of-turn record has ended when the terminator is there, or all is quiet.
		terminated := grew && w.answeredBy(turn.Reply)
		if !terminated && !w.quiet() {
			return nil
		}
		w.reach(stageClosed)
	case transcript.Done:
		w.reach(stageClosed)
	case transcript.Failed:
		if turn.MayGoOn && (!w.quiet() || time.Since(w.looks.moved) <= w.patience/2) {
			return nil
		}
	case transcript.Interrupted:
	}
	reply, err := judge(turn, w.Request)
	return &ending{reply, err}
}

// quiet reports whether the agent is not working, and has recorded nothing for a while.
func (w *watch) quiet() bool { return !w.looks.working && time.Since(w.changed) > w.patience/2 }

// find returns this turn from the seat's transcript. Until that is known, the
// nonce picks it among the files written since launch.
func (w *watch) find() (transcript.Turn, bool) {
	for _, path := range w.candidates() {
		// An unreadable transcript is one that is not understood: the pane is read instead.
		turn, found, _ := w.reader(path).Turn(w.Nonce)
		if !found {
			continue
		}
		if w.state.Transcript == "" {
			w.state.Transcript, w.readers = path, map[string]*transcript.Reader{path: w.reader(path)}
		}
		w.state.Session, w.state.Model = cmp.Or(w.state.Session, turn.Session), cmp.Or(turn.Model, w.state.Model)
		return turn, true
	}
	return transcript.Turn{}, false
}

// candidates are the files that may hold this turn.
func (w *watch) candidates() []string {
	switch {
	case w.spec.Kind.Sort == ScreenCLI:
		return nil
	case w.state.Transcript != "":
		return []string{w.state.Transcript}
	}
	paths, _ := transcript.Files(w.spec.Kind.Format, w.state.Session, w.state.Launched.Add(-2*time.Second))
	return paths
}

// arrived reports whether the CLI recorded prompt as it was sent.
func (s Spec) arrived(prompt string, recorded transcript.Turn) bool {
	return squeeze(recorded.Prompt) == squeeze(s.Escape(prompt))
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
