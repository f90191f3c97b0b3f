package standin

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/google/uuid"
	"golang.org/x/term"

	"council/internal/agent"
	"council/internal/demo"
)

const enter, esc, down = "\r", "\x1b", "\x1b[B"

type object = map[string]any

type tui struct {
	Agent
	Script
	session    string
	keys       <-chan string
	input      string
	shown      string // the input, with pastes folded
	footHeight int
	boxless    bool
}

func run(a Agent, s Script, args []string) int {
	if slices.Contains(args, "--help") || slices.Contains(args, "--version") {
		kinds, err := agent.Kinds(nil)
		must(err)
		fmt.Println("scripted stand-in 1.0", strings.Join(kinds["claude"].Needs, " "))
		return 0
	}
	a.log(Started, strings.Join(slices.Concat(args, os.Environ()), " "))
	time.Sleep(s.Startup)
	before, err := term.MakeRaw(0)
	must(err)
	defer func() { must(term.Restore(0, before)) }()
	t := &tui{Agent: a, Script: s, session: uuid.NewString(), keys: readKeys()}
	if i := slices.Index(args, "--session-id"); i >= 0 {
		t.session = args[i+1]
	}
	t.draw(ansi.SetModeBracketedPaste+"A scripted stand-in: no model is asked.\n", "")
	if s.Dialog != "" && !t.ask(s.Dialog) {
		return 1
	}
	for t.edit() {
		if !t.answer() {
			return 1
		}
	}
	return 0
}

// readKeys yields each key, and each paste whole, with its opening marker.
func readKeys() <-chan string {
	keys, in := make(chan string), bufio.NewReader(os.Stdin)
	go func() {
		defer close(keys)
		for key := []byte(nil); ; {
			b, err := in.ReadByte()
			if err != nil {
				return
			}
			key = append(key, b)
			n := len(key)
			switch {
			case n >= 6 && string(key[:6]) == ansi.BracketedPasteStart:
				if string(key[n-6:]) != ansi.BracketedPasteEnd {
					continue
				}
				key = key[:n-6]
			case n < 6 && string(key) == ansi.BracketedPasteStart[:n] && (n > 1 || in.Buffered() > 0):
				continue
			}
			keys <- string(key)
			key = nil
		}
	}()
	return keys
}

// draw adds to the conversation, and replaces the foot of the screen.
func (t *tui) draw(said, foot string) {
	erase := "\r" + ansi.EraseScreenBelow
	if t.footHeight > 0 {
		erase = ansi.CursorUp(t.footHeight) + erase
	}
	t.footHeight = strings.Count(foot, "\n")
	// A foot that wrapped would be taller than its height.
	fmt.Print(strings.ReplaceAll(erase+said+ansi.ResetModeAutoWrap+foot+ansi.SetModeAutoWrap, "\n", "\r\n"))
}

var rule = strings.Repeat("─", 30)

func (t *tui) box(busy bool) string {
	title, hint := "✳ stand-in", "scripted"
	if busy {
		title, hint = "⠋ stand-in", "esc to interrupt"
	}
	if t.boxless {
		return ansi.SetWindowTitle(title)
	}
	return ansi.SetWindowTitle(title) + "\n" + rule + "\n❯ " + t.shown + "\n" + rule + "\n  ⏵⏵ " + hint
}

// ask shows a dialog, and reports whether it was accepted.
func (t *tui) ask(dialog string) (accepted bool) {
	t.draw("", ansi.SetWindowTitle("✳ stand-in")+"\n"+rule+"\n"+dialog)
	defer t.draw("", "")
	for range t.Deaf {
		<-t.keys
	}
	for key := range t.keys {
		if t.log(InDialog, key); key == enter {
			break
		}
		accepted = accepted || key == down
	}
	return accepted
}

func (t *tui) fault() Fault { return t.Faults[len(t.Events(Prompted))+1] }

// edit fills the input box until it is submitted, or the terminal closes.
func (t *tui) edit() bool {
	t.draw("", t.box(false))
	lost := false
	for key := range t.keys {
		switch text, pasted := strings.CutPrefix(key, ansi.BracketedPasteStart); {
		case pasted:
			t.log(Pasted, "")
			t.input, t.shown = t.input+text, fmt.Sprintf("%.20s [Pasted text]", t.shown)
		case key == enter && t.input != "" && !lost && t.fault() == LosesEnter:
			lost = true
		case key == enter && t.input != "":
			return true
		case key[0] >= ' ':
			if t.input, t.shown = t.input+key, t.shown+key; len(t.shown) > 20 {
				continue // what it shows is enough to tell that it is not empty
			}
		}
		t.draw("", t.box(false))
	}
	return false
}

// answer plays one turn, and reports whether the program goes on.
func (t *tui) answer() bool {
	prompt, fault := t.input, t.fault()
	t.input, t.shown = "", ""
	if t.log(Prompted, prompt); fault == LosesPrompt {
		return true
	}
	if fault == AsksTrust && !t.ask(Trust) {
		return false
	}
	t.record("user", prompt, object{"promptSource": "typed"})
	t.draw(indent("❯", prompt), t.box(fault != LooksIdle))
	reply := demo.Reply(t.Voice, prompt)
	switch fault {
	case Exits:
		t.draw("stand-in: out of memory\n", "")
		return false
	case RateLimited:
		t.record("assistant", "API Error: 429", object{"isApiErrorMessage": true, "error": "rate_limit"})
		t.draw(indent("●", "API Error: 429 rate limit"), "")
		return true
	case Asks:
		if !t.ask(Billing) {
			return false
		}
	case LooksIdle:
		t.draw(indent("●", reply[:len(reply)/2]), t.box(false))
	case SaysNothing:
		reply = ""
	default:
	}
	if !t.think(fault == Holds || fault == LooksIdle) {
		t.log(Escaped, "")
		t.record("user", "[Request interrupted by user]", object{})
		return true
	}
	must(demo.Work(".", prompt))
	t.boxless = fault == LosesBox
	t.draw(indent("●", reply), t.box(false))
	t.record("assistant", reply, object{})
	t.log(Replied, reply)
	t.record("system", "", object{"subtype": "turn_duration"})
	return fault != RepliesExits
}

// think takes the turn's time, and reports false if Esc ended it.
func (t *tui) think(hold bool) bool {
	for wait := t.Think; ; wait = 20 * time.Millisecond {
		select {
		case key, open := <-t.keys:
			if !open { // its pane was closed
				os.Exit(1)
			} else if key == esc {
				return false
			}
		case <-time.After(wait):
			if _, err := os.Stat(t.file("released")); err == nil || !hold {
				return true
			}
		}
	}
}

func indent(mark, text string) string {
	return "\n" + mark + " " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n  ") + "\n"
}

// record adds a line to the transcript.
func (t *tui) record(kind, text string, line object) {
	if t.NoTranscript {
		return
	}
	line["type"], line["sessionId"] = kind, t.session
	line["message"] = object{
		"id": uuid.NewString(), "model": "scripted", "stop_reason": "end_turn",
		"content": []object{{"type": "text", "text": text}}, "usage": object{"output_tokens": len(text) / 4},
	}
	home := cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(os.Getenv("HOME"), ".claude"))
	appendJSON(filepath.Join(home, "projects", "stand-in", t.session+".jsonl"), line)
}
