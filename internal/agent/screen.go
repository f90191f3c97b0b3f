package agent

import (
	"regexp"
	"slices"
	"strings"

	"council/herdr"
	"council/internal/form"
	"council/internal/lazy"
)

// A view is a pane at one moment.
type view struct {
	herdr.Pane
	screen string
}

// tail returns the last n lines that are not blank.
func (v view) tail(n int) string {
	lines := slices.DeleteFunc(strings.Split(v.screen, "\n"), func(l string) bool { return strings.TrimSpace(l) == "" })
	return strings.Join(lines[max(len(lines)-n, 0):], "\n")
}

// foot is where an input box is. Nothing above it counts, so that a reply cannot pass for one.
func (v view) foot() string { return v.tail(12) + "\n" }

var (
	dialogFooter = lazy.Regexp(`(?i)enter(/esc)? (to )?(confirm|continue|select)|tab to amend|esc (to )?(back|skip|dismiss)`)
	dialogChoice = lazy.Regexp(`(?m)^[\s│]*[❯›●] *\d\. `)
	// Herdr does not know these questions of agy's, and their choices have no number.
	dialogConsent = lazy.Regexp(`(Allow (access to|calling|creation of) this \w+|Run this command|Accept this file edit)\?.* Yes\b.* No\b`)
)

var selection = lazy.Regexp(`(?m)^[ │]*[❯›●▶>].*`)

// selected returns the lines of a dialog that its cursor may be on.
func (v view) selected() string {
	return unwrapped(strings.Join(selection().FindAllString(v.foot(), -1), " "))
}

// unwrapped is text on one line, however a narrow pane broke it.
func unwrapped(text string) string { return strings.Join(strings.Fields(text), " ") }

// asks reports whether the screen looks like a question.
func (v view) asks() bool {
	return v.Status == "blocked" || dialogFooter().MatchString(v.tail(3)) || dialogChoice().MatchString(v.tail(8)) ||
		dialogConsent().MatchString(unwrapped(v.tail(16)))
}

// A face is what is known of a kind's interface. Each pattern is nil if the kind has none.
type face struct {
	ready, empty, trust *regexp.Regexp
}

func faceOf(k Kind) face {
	compile := func(pattern string) *regexp.Regexp {
		if pattern == "" {
			return nil
		}
		return regexp.MustCompile(pattern) // it was checked with the kind
	}
	return face{compile(k.Ready), compile(k.Empty), compile(k.Trust)}
}

// box reports whether the input box is showing.
func (f face) box(v view) bool {
	return f.ready != nil && f.ready.MatchString(v.foot()) && !dialogFooter().MatchString(v.tail(1))
}

// draft reports whether the input box is known to hold text.
func (f face) draft(v view) bool { return f.box(v) && f.empty != nil && !f.empty.MatchString(v.foot()) }

// tallDraft reports whether the prompt with this nonce fills an input box whose top is above the foot.
// Once a prompt is submitted, an empty box follows it.
func (f face) tallDraft(v view, nonce string) bool {
	return f.ready != nil && !f.box(v) && !v.asks() && strings.Contains(v.tail(4), nonce)
}

func (f face) dialog(v view) bool { return !f.box(v) && v.asks() }

// asksTrust reports whether the folder-trust dialog is showing, however a narrow pane wraps it.
func (f face) asksTrust(v view) bool {
	return f.trust != nil && !f.box(v) && f.trust.MatchString(unwrapped(v.screen))
}

// needsEnter reports whether an Enter could submit a prompt, and could answer nothing else.
func (f face) needsEnter(v view) bool {
	switch {
	case f.ready == nil:
		return !v.asks()
	case f.empty == nil:
		return f.box(v)
	}
	return f.draft(v)
}

// afterPrompt cuts a finished reply out of a pane's text. The nonce is on the
// prompt's last line, so neither its echo nor an earlier reply is taken for it.
func afterPrompt(text, nonce, terminator string) string {
	_, text, _ = strings.Cut(text, nonce)
	_, text, _ = strings.Cut(text, "\n")
	var lines []string
	end := 0
	for line := range strings.Lines(strings.TrimLeft(text, "●⏺•✦│┃ \n")) {
		line = strings.TrimRight(strings.TrimPrefix(strings.TrimLeft(line, "│┃"), "  "), " │\n")
		if lines = append(lines, line); slices.Contains([]string{terminator, form.EndOfExperiment}, strings.TrimSpace(line)) {
			end = len(lines)
		}
	}
	return strings.Join(lines[:end], "\n")
}
