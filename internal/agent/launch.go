package agent

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"council/herdr"
	"council/internal/git"
)

// A Spec is a seat as launched.
type Spec struct {
	Name    string   `json:"name"` // the pseudonym
	Kind    Kind     `json:"kind"`
	Model   string   `json:"model,omitempty"`
	Servers []string `json:"servers,omitempty"` // the user's MCP servers, to turn off

	Transport Transport `json:"-"` // chosen by each driver
	Key       string    `json:"-"` // names the seat's state and files
	Dir       string    `json:"-"`
	OwnDir    bool      `json:"-"` // this run made Dir
	Edit      bool      `json:"-"`
	Web       bool      `json:"-"`
	Neutral   bool      `json:"-"`
}

// A Launch is a command, ready to start.
type Launch struct {
	Argv    []string
	Env     map[string]string // beyond the driver's own
	File    string            // the content of {file}
	Stdin   string            // what a headless turn reads
	NoTools bool
	Tell    string // sentences for the model, each after a space
}

func pick(holds bool, yes, no string) string {
	if holds {
		return yes
	}
	return no
}

var tomlEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

// Launch applies the kind's rules. file is where Launch.File will be; prompt
// matters only to a headless turn.
func (s Spec) Launch(session string, resume bool, file, prompt string) Launch {
	if s.Kind.Sort == APIModel {
		return Launch{Argv: s.askArgv(), Stdin: prompt, NoTools: true}
	}
	holds := []string{
		pick(s.Transport == Pane, "pane", "headless"), pick(s.Edit, "edit", "read-only"), pick(s.Web, "web", "no-web"),
		pick(s.Neutral, "neutral", "repo"), pick(s.OwnDir, "own-dir", ""), pick(resume, "resume", "first"),
		pick(s.Model != "", "model", ""), "each-server",
	}
	l := Launch{Env: map[string]string{}, Stdin: prompt}
	add := func(args []string, server string) {
		fill := strings.NewReplacer("{session}", session, "{model}", s.Model, "{file}", file, "{prompt}", prompt,
			"{server}", server, "{quoted-dir}", `"`+tomlEscapes.Replace(s.Dir)+`"`)
		for _, a := range args {
			l.Argv = append(l.Argv, fill.Replace(a))
		}
	}
	if s.Kind.Custom() {
		add(s.Kind.Command, "")
	} else {
		l.Argv = []string{s.Kind.Executable}
	}
	for _, r := range s.Kind.Rules {
		words := strings.Fields(r.When)
		if slices.ContainsFunc(words, func(w string) bool { return !slices.Contains(holds, w) }) {
			continue
		}
		servers := []string{""}
		if slices.Contains(words, "each-server") {
			servers = s.Servers
		}
		for _, server := range servers {
			add(r.Args, server)
		}
		maps.Copy(l.Env, r.Env)
		l.File += r.File
		if r.Stdin != "" {
			quoted, _ := json.Marshal(prompt) //nolint:errchkjson // a string always encodes
			l.Stdin = strings.ReplaceAll(r.Stdin, "{quoted-prompt}", string(quoted)) + "\n"
		}
		l.NoTools = l.NoTools || r.NoTools
		if r.Tell != "" {
			l.Tell += " " + r.Tell
		}
	}
	return l
}

// maxArgument is just under the most that Linux passes in one argument.
const maxArgument = 131000

// Fits returns a Fault if the seat cannot take prompt whole.
func (s Spec) Fits(prompt string) error {
	sent, limit := s.Escape(prompt), s.Kind.MaxPrompt
	if limit == 0 && s.Transport == Pane {
		limit = s.Kind.MaxPromptInPane
	}
	inArgument := strings.Contains(strings.Join(s.Launch("", false, "", "\x00").Argv, ""), "\x00")
	if inArgument && (limit == 0 || limit > maxArgument) {
		limit = maxArgument
	}
	switch {
	case s.Edit && s.Transport == API:
		return &Fault{Class: Undelivered, Detail: "a model over an API has no files, so it cannot build"}
	case limit > 0 && len(sent) > limit:
		return &Fault{Class: TooLong, Detail: fmt.Sprintf("the prompt has %d bytes and %s takes %d", len(sent), s.Kind.Name, limit)}
	case s.Transport == Pane && !herdr.PromptFits(sent):
		return &Fault{Class: TooLong, Detail: fmt.Sprintf("the prompt of %d bytes is over Herdr's request limit of 1 MiB", len(sent))}
	}
	return nil
}

// prepare writes the launch's file beside the seat's directory. It does so for
// every launch, because a CLI may ignore a missing policy in silence.
func (s Spec) prepare(scratch, session string, resume bool, prompt string) (Launch, error) {
	file := filepath.Join(scratch, s.Key+".toml")
	l := s.Launch(session, resume, file, prompt)
	if l.File == "" {
		return l, nil
	}
	return l, os.WriteFile(file, []byte(l.File), 0o600)
}

// How the variables start that would tie a researcher to the user's Herdr, terminal or agent session.
var inherited = strings.Fields(`HERDR_ TMUX OLDPWD= AGENT= AI_AGENT=
	CLAUDECODE= CLAUDE_PID= CLAUDE_CODE_ENTRYPOINT= CLAUDE_CODE_EXECPATH= CLAUDE_CODE_SSE_PORT= CLAUDE_CODE_SESSION
	CLAUDE_CODE_CHILD_ CLAUDE_CODE_MESSAGING_ CLAUDE_CODE_STARTER_
	CODEX_THREAD_ID= CODEX_SESSION_ID= CODEX_TOOL_CALL_ID= CODEX_CI= CODEX_SANDBOX
	GEMINI_CLI= GEMINI_CLI_IN_SHELL= OPENCODE= OPENCODE_PID=`)

// InsideVariable is set for whatever a council starts, so that a researcher cannot start a council of its own.
const InsideVariable = "COUNCIL_INSIDE"

// Environment is the driver's own, less what ties it to its terminal, host and repository, plus extra.
func Environment(dir string, extra map[string]string) map[string]string {
	env := map[string]string{}
	for _, pair := range git.Environ() {
		name, value, _ := strings.Cut(pair, "=")
		if name != "" && !slices.ContainsFunc(inherited, func(prefix string) bool { return strings.HasPrefix(pair, prefix) }) {
			env[name] = value
		}
	}
	env["PWD"], env[InsideVariable] = dir, "1"
	for name, value := range extra {
		env[name] = mergeJSON(env[name], value)
	}
	return env
}

// mergeJSON keeps the user's own keys when a kind sets a variable that holds a
// JSON object. The kind's values are copied as written, since key order can matter.
func mergeJSON(user, kind string) string {
	var merged map[string]json.RawMessage
	if !gjson.Parse(kind).IsObject() || json.Unmarshal([]byte(user), &merged) != nil || json.Unmarshal([]byte(kind), &merged) != nil {
		return kind
	}
	out, err := json.Marshal(merged)
	if err != nil {
		return kind
	}
	return string(out)
}

func environ(env map[string]string) []string {
	var pairs []string
	for name, value := range env {
		pairs = append(pairs, name+"="+value)
	}
	return pairs
}
