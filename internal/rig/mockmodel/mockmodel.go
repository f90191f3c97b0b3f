// Package mockmodel stands in for the vendors' models on a loopback port, so
// that the real agent CLIs can be tested without an account. It speaks Anthropic
// Messages, OpenAI Responses and Gemini, and a test's script says what it answers.
package mockmodel

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
)

// What every answer claims to have consumed.
const (
	InputTokens  = 1000 // includes CachedTokens
	CachedTokens = 200
	OutputTokens = 50
)

// Who said a Part.
const (
	User  = "user"
	Model = "model"
	Tool  = "tool"
)

// A Part is one piece of a conversation. CLIs add pieces of their own under the user's name.
type Part struct {
	From string
	Text string
}

// A Request is one call to the model, whatever its wire format.
type Request struct {
	Model string
	Tools []string // the names of those on offer
	Parts []Part
	Body  string
}

// Turn returns the user's latest text that contains mark, and what tools have returned since.
func (r Request) Turn(mark string) (prompt string, results []string) {
	for _, p := range r.Parts {
		switch {
		case p.From == User && strings.Contains(p.Text, mark):
			prompt, results = p.Text, nil
		case p.From == Tool:
			results = append(results, p.Text)
		}
	}
	return prompt, results
}

// An Answer is what the model does next.
type Answer struct {
	Text   string
	Calls  []Call
	Status int // an HTTP error, with Text as its message
}

// A Call asks for a tool, whether or not it is on offer.
type Call struct {
	Namespace string // Responses only
	Name      string
	Args      map[string]any
	Code      string // in place of Args, for a Responses tool that takes free text
}

// A Server is a running mock model.
type Server struct {
	URL string

	script   func(Request) Answer
	mu       sync.Mutex
	requests []Request
	answers  int
}

// Start serves script until the test ends. A CLI's housekeeping calls, such as
// for a title, never reach the script or the record.
func Start(tb testing.TB, script func(Request) Answer) *Server {
	s := &Server{script: script}
	server := httptest.NewServer(s)
	tb.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Requests returns what the script has been asked so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

type object = map[string]any

// A dialect is one vendor's wire format.
type dialect struct {
	// read returns no tools for a housekeeping call.
	read         func(body gjson.Result) Request
	write        func(w http.ResponseWriter, id string, r Request, a Answer)
	refusal      func(a Answer) object
	housekeeping string
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	var d dialect
	switch route := r.URL.Path; {
	case err != nil:
		return // the CLI hung up
	case strings.HasSuffix(route, "/messages"):
		d = messages
	case strings.HasSuffix(route, "/responses"):
		d = responses
	case strings.HasSuffix(route, ":streamGenerateContent"):
		d = gemini
	case strings.HasSuffix(route, ":generateContent"):
		send(w, http.StatusOK, geminiContent(Answer{Text: gemini.housekeeping}))
		return
	default:
		http.NotFound(w, r)
		return
	}
	request := d.read(gjson.ParseBytes(body))
	if request.Body = string(body); request.Model == "" {
		request.Model, _, _ = strings.Cut(path.Base(r.URL.Path), ":") // where Gemini names it
	}
	id, answer := s.answer(request, d)
	if answer.Status != 0 {
		send(w, answer.Status, d.refusal(answer))
		return
	}
	d.write(w, id, request, answer)
}

func (s *Server) answer(r Request, d dialect) (id string, a Answer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answers++
	if id = fmt.Sprint("mock", s.answers); len(r.Tools) == 0 || slices.Equal(r.Tools, []string{"session_title"}) { // grok asks for a title with a tool
		return id, Answer{Text: d.housekeeping}
	}
	s.requests = append(s.requests, r)
	return id, s.script(r)
}

func encode(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err) // a script passed arguments that are not JSON
	}
	return string(data)
}

// A failed write below means that the CLI hung up, which its test will notice.

func send(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, encode(body))
}

// event sends one server-sent event. Gemini's have no name.
func event(w http.ResponseWriter, name string, data object) {
	w.Header().Set("Content-Type", "text/event-stream")
	head := ""
	if name != "" {
		head, data["type"] = "event: "+name+"\n", name
	}
	_, _ = io.WriteString(w, head+"data: "+encode(data)+"\n\n")
}

// flat joins the text in a value that is a string or a list of text blocks.
func flat(content gjson.Result) string {
	if !content.IsArray() {
		return content.String()
	}
	var texts []string
	for _, block := range content.Array() {
		texts = append(texts, block.Get("text").Str)
	}
	return strings.Join(texts, "\n")
}

func speaker(message gjson.Result) string {
	if role := message.Get("role").Str; role == "assistant" || role == "model" {
		return Model
	}
	return User
}
