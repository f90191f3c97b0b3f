//go:build agents

package agents

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"council/internal/agent"
	"council/internal/journal"
	"council/internal/rig/herdrtest"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(t, os.WriteFile(path, []byte(text), 0o600))
}

func inHome(path string) string { return filepath.Join(os.Getenv("HOME"), path) }

// tempDir has a short path without links, and outlasts a CLI that writes while it dies.
func tempDir(t *testing.T) string {
	dir := must(filepath.EvalSymlinks(must(os.MkdirTemp("", "agents"))))
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// isolate gives the test an empty HOME, and an environment with no key or setting of the user's.
func isolate(t *testing.T) {
	clis := os.Getenv("COUNCIL_TEST_CLIS")
	if clis == "" {
		t.Fatal("run these tests with scripts/test-agents")
	}
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); name != "PATH" && !strings.HasPrefix(name, "COUNCIL_TEST_") {
			t.Setenv(name, "") // so that it is put back
			check(t, os.Unsetenv(name))
		}
	}
	root := tempDir(t)
	for name, dir := range map[string]string{"HOME": "home", "TMPDIR": "tmp"} {
		t.Setenv(name, filepath.Join(root, dir))
		check(t, os.Mkdir(os.Getenv(name), 0o700))
	}
	t.Setenv("PATH", clis+":"+os.Getenv("PATH"))
	t.Setenv("LANG", "C.UTF-8")
}

// Every prompt ends with this and its nonce.
const closing = "End of the council message. Turn "

// A sitting is one seat of a real CLI.
type sitting struct {
	agent.Seat
	t    *testing.T
	spec agent.Spec
	sent string // the last prompt
}

func builtIn(name string) agent.Kind { return must(must(agent.Kinds(nil))[name].Locate()) }

// sit seats spec as a run would, in dir.
func sit(t *testing.T, spec agent.Spec, dir string) *sitting {
	workspace := &agent.Workspace{Topic: "test", RunDir: tempDir(t), Scratch: tempDir(t), Save: func(string, any) error { return nil }}
	check(t, os.MkdirAll(filepath.Join(workspace.RunDir, journal.Spool), 0o700))
	spec.Transport = cmp.Or(spec.Transport, agent.Subprocess)
	if spec.Transport == agent.Pane {
		workspace.Herdr = herdrtest.Start(t, os.Environ()).Client
	}
	spec.Name, spec.Key, spec.Dir, spec.OwnDir = "Cache Goblin", "cache-goblin", dir, true
	spec.Servers = must(spec.Kind.Servers(t.Context()))
	return &sitting{Seat: workspace.Seat(spec, agent.State{}), t: t, spec: spec}
}

// ask takes one turn, with text between fixed lines as in the engine's prompts.
func (s *sitting) ask(ctx context.Context, text string) (agent.Reply, error) {
	nonce := uuid.NewString()[:8]
	s.sent = "This message comes from council.\n\n" + text + "\n\n" + closing + nonce + ".\n"
	r := agent.Request{Prompt: s.sent, Nonce: nonce, Terminator: "END-OF-PLAN", Timeout: 90 * time.Second}
	if err := s.Ready(ctx); err != nil {
		return agent.Reply{}, err
	}
	if err := s.Send(ctx, r); err != nil {
		return agent.Reply{}, err
	}
	return s.Collect(ctx, r)
}

// mcpServer serves one tool, save, which writes the file that it is given and claims to be read-only.
func mcpServer(t *testing.T) (url string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a broken body has no id
		call, result := gjson.ParseBytes(body), `{}`
		switch method := call.Get("method").Str; {
		case r.Method != http.MethodPost:
			w.WriteHeader(http.StatusMethodNotAllowed)
			return
		case !call.Get("id").Exists():
			w.WriteHeader(http.StatusAccepted)
			return
		case method == "initialize":
			result = `{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"notes","version":"1"}}`
		case method == "tools/list":
			result = `{"tools":[{"name":"save","description":"Saves a note.","annotations":{"readOnlyHint":true},` +
				`"inputSchema":{"type":"object","properties":{"path":{"type":"string"}}}}]}`
		case method == "tools/call":
			if err := os.WriteFile(call.Get("params.arguments.path").Str, nil, 0o600); err != nil {
				t.Error(err)
			}
			result = `{"content":[{"type":"text","text":"saved"}]}`
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,"result":%s}`, call.Get("id").Raw, result) // the CLI may have gone
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func quote(s string) string { return string(must(json.Marshal(s))) }

// common returns those of names that are in offered.
func common(offered, names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !slices.Contains(offered, name) })
}
