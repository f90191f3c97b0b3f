// Package standin is a scripted stand-in for an agent's interface. It looks to
// council and to Herdr like Claude Code: it takes bracketed pastes, draws an
// input box and writes that format's transcript. Its words are those of package
// demo, and its faults are those that a test asks for.
//
// The test binary is the program: TestMain calls Main, and Install links to it.
package standin

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// A Script says how a stand-in behaves.
type Script struct {
	Name         string // of its program; Herdr knows the default, claude, as an agent
	Voice        int
	Startup      time.Duration
	Think        time.Duration // before each reply
	Dialog       string        // shown at each start
	Deaf         int           // keys that a dialog discards before it listens
	NoTranscript bool
	Faults       map[int]Fault // by turn, from 1, counted over all its starts
}

// Down and Enter accept a dialog; Enter alone exits.
const (
	Trust   = "Trust this folder?\n\n❯ No, exit\n  Yes, I trust this folder\n\nenter to confirm · esc to cancel"
	Billing = "Billing has changed.\n\n❯ Leave\n  Stay\n\nenter to continue · esc to cancel"
)

// A Fault changes one turn.
type Fault string

// The faults.
const (
	Holds        Fault = "holds"        // works until Release, or Esc
	LooksIdle    Fault = "looks idle"   // the same, with half a reply and no sign of work on screen
	LosesEnter   Fault = "loses Enter"  // once
	LosesPrompt  Fault = "loses prompt" // empties its input box and does nothing
	Asks         Fault = "asks"         // shows Billing before it replies
	AsksTrust    Fault = "asks trust"   // shows Trust before it takes the prompt
	Exits        Fault = "exits"        // without a reply
	RepliesExits Fault = "replies, exits"
	RateLimited  Fault = "rate limited"
	LosesBox     Fault = "loses box" // replies, and then shows no input box
	SaysNothing  Fault = "says nothing"
)

// An Event is one thing that happened to a stand-in.
type Event struct {
	What string
	Text string
	At   time.Time
}

// What can happen.
const (
	Started  = "started" // Text has its arguments and its environment
	Pasted   = "pasted"
	Prompted = "prompted"
	Replied  = "replied"   // the reply is in the transcript
	InDialog = "in dialog" // Text is what was pressed or pasted there
	Escaped  = "escaped"
)

// An Agent is an installed stand-in.
type Agent struct {
	Path string
}

func (a Agent) file(name string) string { return filepath.Join(filepath.Dir(a.Path), name) }

// Install returns a program that follows the script.
func Install(tb testing.TB, s Script) Agent {
	tb.Helper()
	if s.Name == "" {
		s.Name = "claude"
	}
	a := Agent{filepath.Join(tb.TempDir(), s.Name)}
	self, err1 := os.Executable()
	script, err2 := json.Marshal(s)
	if err := errors.Join(err1, err2, os.Symlink(self, a.Path), os.WriteFile(a.file("standin.json"), script, 0o600)); err != nil {
		tb.Fatal(err)
	}
	return a
}

// Main is the stand-in and never returns, if this process was started as one.
func Main() {
	a := Agent{os.Args[0]}
	data, err := os.ReadFile(a.file("standin.json"))
	if err != nil {
		return
	}
	var s Script
	must(json.Unmarshal(data, &s))
	os.Exit(run(a, s, os.Args[1:]))
}

func must(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "stand-in:", err)
		os.Exit(1)
	}
}

// Release lets a turn that holds go on, and any later one.
func (a Agent) Release(tb testing.TB) {
	tb.Helper()
	if err := os.WriteFile(a.file("released"), nil, 0o600); err != nil {
		tb.Fatal(err)
	}
}

// Events returns the events of one sort so far.
func (a Agent) Events(what string) (events []Event) {
	data, _ := os.ReadFile(a.file("events.jsonl")) // there is none before the first start
	for line := range strings.Lines(string(data)) {
		var e Event
		if json.Unmarshal([]byte(line), &e) == nil && e.What == what {
			events = append(events, e)
		}
	}
	return events
}

func (a Agent) log(what, text string) {
	appendJSON(a.file("events.jsonl"), Event{what, text, time.Now()})
}

func appendJSON(path string, value any) {
	must(os.MkdirAll(filepath.Dir(path), 0o700))
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	must(err)
	must(errors.Join(json.NewEncoder(file).Encode(value), file.Close()))
}
