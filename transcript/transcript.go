// Package transcript reads the agent CLIs' own records: records in, turns out.
// A turn's reply is what the model said last after that turn's prompt. Thinking,
// words around tool calls and API errors are never part of it.
package transcript

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// A State says how far a turn has come.
type State int

// The states of a turn.
const (
	Working State = iota // the prompt is in; the model is working
	Replied              // there is a reply, but the format has not said that no more follows
	Done
	Failed      // the CLI reported an error
	Interrupted // stopped, or overtaken by another prompt
)

// A Turn is one prompt and what followed it.
type Turn struct {
	Prompt   string
	Reply    string
	State    State
	Error    string    // the CLI's words, when Failed
	MayGoOn  bool      // it Failed, but the CLI may yet get over the error
	ResetsAt time.Time // when a limit that refused the turn ends, if the CLI said
	Session  string
	Model    string
	Usage    Usage
}

// Usage is what a turn consumed. Zero means that the CLI did not say.
type Usage struct {
	Input  int     `json:"input,omitempty"` // includes Cached
	Cached int     `json:"cached,omitempty"`
	Output int     `json:"output,omitempty"`
	Cost   float64 `json:"cost,omitempty"` // US dollars
}

// Plus returns the sum of two usages.
func (u Usage) Plus(v Usage) Usage {
	return Usage{u.Input + v.Input, u.Cached + v.Cached, u.Output + v.Output, u.Cost + v.Cost}
}

// A format is everything known about one CLI's records.
type format struct {
	// files gives glob patterns for a session's transcript, best first.
	files func(session string) []string
	// record folds one line of a transcript.
	record func(*fold, gjson.Result)
	// document folds a transcript that is one JSON value, for a format that once wrote those.
	document func(*fold, gjson.Result)
	// query folds a SQLite store, for a format that has one.
	query func(f *fold, path, session string) error
	// output folds one JSON value printed by a headless run.
	output func(*fold, gjson.Result)
}

var formats = map[string]format{
	"claude":   {files: claudeFiles, record: claudeRecord, output: claudeOutput},
	"codex":    {files: codexFiles, record: codexRecord, output: codexOutput},
	"agy":      {files: agyFiles, record: agyRecord, query: agyQuery, output: agyOutput},
	"gemini":   {files: geminiFiles, record: geminiRecord, document: geminiDocument, output: geminiOutput},
	"opencode": {files: opencodeFiles, query: opencodeQuery, output: opencodeOutput},
	"grok":     {files: grokFiles, record: grokRecord, output: grokOutput},
	"cursor":   {files: cursorFiles, record: cursorRecord, output: cursorOutput},
	"pi":       {files: piFiles, record: piRecord, output: piRecord},
	"copilot":  {files: copilotFiles, record: copilotRecord, output: copilotRecord},
	"qwen":     {files: qwenFiles, record: qwenRecord, output: qwenOutput},
}

// Formats lists the formats that this package reads.
func Formats() []string { return slices.Sorted(maps.Keys(formats)) }

func lookup(name string) (format, error) {
	f, ok := formats[name]
	if !ok {
		return f, fmt.Errorf("no transcript format %q: use one of %s", name, strings.Join(Formats(), ", "))
	}
	return f, nil
}

// A fold builds turns from records. It keeps only the current turn and the one
// being looked for, so its size does not grow with the transcript.
type fold struct {
	Turn
	begun   bool
	mark    string // the wanted prompt contains it
	wanted  *Turn  // the wanted turn, once a later one has begun
	message string // id of the model message being read
	joining bool   // the last message stopped at the token limit

	beforeCommand *fold // as it was before a slash command that may yet prove to be no prompt
	reviewing     bool  // the turn is a review by Codex
}

func (f *fold) prompt(text string) {
	if f.begun && f.mark != "" && f.wanted == nil && strings.Contains(f.Prompt, f.mark) {
		t := f.Turn
		switch t.State {
		case Working:
			t.State = Interrupted
		case Replied:
			t.State = Done
		}
		f.wanted = &t
	}
	f.Turn = Turn{Prompt: text, Session: f.Session, Model: f.Model}
	f.begun, f.message, f.joining, f.beforeCommand = true, "", false, nil
}

// working discards what was said so far: it was chatter around a tool call.
func (f *fold) working() { f.Reply, f.State, f.Error, f.MayGoOn = "", Working, "", false }

func (f *fold) fail(words string) { f.Reply, f.State, f.Error, f.MayGoOn = "", Failed, words, false }

// stumble is a failure that holds only if nothing follows it.
func (f *fold) stumble(words string) {
	f.fail(words)
	f.MayGoOn = true
}

func (f *fold) result() (Turn, bool) {
	if f.wanted != nil {
		return *f.wanted, true
	}
	if !f.begun || !strings.Contains(f.Prompt, f.mark) {
		return Turn{}, false
	}
	return f.Turn, true
}

// text joins the text parts of a message's content, which may also be a plain string.
func text(content gjson.Result) string {
	if content.Type == gjson.String {
		return content.Str
	}
	var b strings.Builder
	for _, part := range content.Array() {
		kind := part.Get("type").Str
		if !part.Get("thought").Bool() && !strings.Contains(kind, "thinking") && !strings.Contains(kind, "reasoning") {
			b.WriteString(part.Get("text").Str)
		}
	}
	return b.String()
}

// unwrap returns what stands between the tags that a CLI puts around a prompt.
func unwrap(s, tag string) string {
	_, after, opened := strings.Cut(s, "<"+tag+">")
	if end := strings.LastIndex(after, "</"+tag+">"); opened && end >= 0 {
		return after[:end]
	}
	return s
}

func count(r gjson.Result, paths ...string) int {
	n := 0
	for _, p := range paths {
		n += int(r.Get(p).Int())
	}
	return n
}

// Output reads what a headless run printed. The turn is Done only if the CLI
// said so. Codex counts tokens, and Claude cost, over the whole session.
func Output(name, stdout string) (Turn, error) {
	format, err := lookup(name)
	if err != nil {
		return Turn{}, err
	}
	var f fold
	values := slices.Collect(strings.Lines(stdout))
	if gjson.Valid(stdout) {
		values = []string{stdout}
	}
	for _, v := range values {
		if gjson.Valid(v) {
			format.output(&f, gjson.Parse(v))
		}
	}
	return f.Turn, nil
}
