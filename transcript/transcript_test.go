package transcript

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

const final = "# Final answer\n\nThe file has one line."

func TestCaptures(t *testing.T) {
	for _, c := range []struct {
		file, mark string
		state      State
		text       string // the reply, or part of the error
	}{
		{"claude-tui-thinking-tool-final", "", Done, "Final part one.\n\nFinal part two."},
		{"claude-tui-max-tokens", "", Done, "First half, cut mid-sentence. Second half."},
		{"claude-tui-refusal", "", Done, "mock reply 94757713"},
		{"claude-tui-error-429", "", Failed, "429"},
		{"claude-tui-interrupted", "", Interrupted, ""},
		{"codex-tui-reasoning-commentary-tool-final", "NONCE-A1", Done, final},
		{"codex-tui-e401", "", Failed, "401"},
		{"codex-tui-interrupted", "", Interrupted, ""},
		{"gemini-tui-thought-tool-final", "", Replied, final},
		{"gemini-tui-interrupted", "", Interrupted, ""},
		{"gemini-tui-interrupted", "SCN:full", Done, final},
		{"gemini-tui-e401", "", Failed, "401"},
		{"agy-written", "ask", Replied, "The answer."},
		{"grok-written", "ask", Done, "The answer."},
		{"cursor-written", "ask", Done, "The answer."},
		{"grok-captured-e401", "", Failed, "401"},
		{"pi-captured", "hi", Done, "The answer."},
		{"copilot-captured", "hi", Replied, "The answer."},
		{"copilot-captured-e401", "", Failed, "401"},
		{"qwen-captured", "hi", Replied, "The answer."},
	} {
		name, _, _ := strings.Cut(c.file, "-")
		// The file grows in pieces that end mid-line, as it does under a live CLI.
		path := filepath.Join(t.TempDir(), "t.jsonl")
		file, r := must(os.Create(path)), must(Open(name, path, ""))
		var got Turn
		for rest := must(os.ReadFile("testdata/" + c.file + ".jsonl")); len(rest) > 0; {
			rest = rest[must(file.Write(rest[:min(len(rest), 97)])):]
			got, _, _ = r.Turn(c.mark)
		}
		check(t, file.Close())
		expect(t, c.file, got, c.state, c.text)
		if _, found, _ := r.Turn("a later prompt"); found {
			t.Errorf("%s: an earlier turn answered a later prompt", c.file)
		}
	}
}

func expect(t *testing.T, name string, got Turn, state State, text string) {
	t.Helper()
	if state == Failed && got.Reply == "" && strings.Contains(got.Error, text) {
		text = ""
	}
	if got.State != state || got.Reply != text {
		t.Errorf("%s: got %+v, want state %d and %q", name, got, state, text)
	}
}

func TestOutput(t *testing.T) {
	for _, c := range []struct {
		file   string
		state  State
		text   string
		tokens int
	}{
		{"claude-headless-stream-max-tokens", Done, "First half, cut mid-sentence. Second half.", 88},
		{"codex-exec-stdout", Done, final, 100},
		{"codex-exec-stdout-e429", Failed, "429", 0},
		{"opencode-headless-events-ok", Done, "Final part one.\n\nFinal part two.", 88},
		{"opencode-headless-events-401", Failed, "401", 0},
	} {
		name, _, _ := strings.Cut(c.file, "-")
		got := must(Output(name, string(must(os.ReadFile("testdata/"+c.file+".jsonl")))))
		expect(t, c.file, got, c.state, c.text)
		if got.Usage.Output != c.tokens || got.Session == "" {
			t.Errorf("%s: usage %+v, session %q", c.file, got.Usage, got.Session)
		}
	}
}

func TestAgyFallsBackToItsStore(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	path := filepath.Join(os.Getenv("HOME"), ".gemini/antigravity-cli/conversations/abc.db")
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	wrap := func(n protowire.Number, value []byte) []byte {
		return protowire.AppendBytes(protowire.AppendTag(nil, n, protowire.BytesType), value)
	}
	db := must(sql.Open("sqlite", path))
	must(db.Exec(`CREATE TABLE steps(idx, step_type, status, step_payload); INSERT INTO steps VALUES (0,14,3,?), (1,15,3,?)`,
		wrap(19, wrap(3, wrap(1, []byte("ask")))), wrap(20, append(wrap(3, []byte("Hm.")), wrap(1, []byte("The answer."))...))))
	check(t, db.Close())
	got, _, err := must(Open("agy", must(Files("agy", "abc", time.Time{}))[0], "")).Turn("ask")
	check(t, err)
	expect(t, "agy", got, Replied, "The answer.")
}

func TestFilesHonourTheCLIsHomes(t *testing.T) {
	root := filepath.Join(t.TempDir(), "odd [dir]")
	t.Setenv("CLAUDE_CONFIG_DIR", root)
	t.Setenv("CODEX_HOME", root)
	for name, path := range map[string]string{"claude": "projects/p/id.jsonl", "codex": "sessions/2026/01/02/rollout-t-id.jsonl"} {
		path = filepath.Join(root, path)
		check(t, os.MkdirAll(filepath.Dir(path), 0o700))
		check(t, os.WriteFile(path, nil, 0o600))
		if got := must(Files(name, "id", time.Time{})); len(got) != 1 || got[0] != path {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func FuzzReader(f *testing.F) {
	for _, path := range must(filepath.Glob("testdata/*.jsonl")) {
		name, _, _ := strings.Cut(filepath.Base(path), "-")
		f.Add(name, must(os.ReadFile(path)))
	}
	f.Fuzz(func(t *testing.T, name string, data []byte) {
		path := filepath.Join(t.TempDir(), "t.jsonl")
		check(t, os.WriteFile(path, data, 0o600))
		if r, err := Open(name, path, ""); err == nil {
			if turn, found, _ := r.Turn("mark"); found && !strings.Contains(turn.Prompt, "mark") {
				t.Errorf("found the turn of %q", turn.Prompt)
			}
			must(Output(name, string(data)))
		}
	})
}

// BenchmarkNewTurn picks up one turn appended to a small and to a large transcript.
func BenchmarkNewTurn(b *testing.B) {
	turn := func(mark string) string {
		return fmt.Sprintf(`{"type":"user","message":{"content":"%s"}}`+"\n"+
			`{"type":"assistant","message":{"id":"m","stop_reason":"end_turn","content":"%s"}}`+"\n", mark, strings.Repeat("word ", 1000))
	}
	pickUp := func(size, n int) time.Duration {
		file := must(os.Create(filepath.Join(b.TempDir(), "t.jsonl")))
		defer file.Close()
		must(file.WriteString(strings.Repeat(turn("old"), size/len(turn("old")))))
		r := must(Open("claude", file.Name(), ""))
		var spent time.Duration
		for i := range n + 1 {
			mark := fmt.Sprint("turn-", i, ".")
			must(file.WriteString(turn(mark)))
			start := time.Now()
			if _, found, _ := r.Turn(mark); !found {
				b.Fatal("turn not found")
			}
			if i > 0 {
				spent += time.Since(start)
			}
		}
		return spent / time.Duration(n)
	}
	for b.Loop() {
		small, large := pickUp(100e3, 500), pickUp(100e6, 500)
		b.ReportMetric(float64(small.Microseconds()), "µs/100KB")
		b.ReportMetric(float64(large.Microseconds()), "µs/100MB")
		b.ReportMetric(float64(large)/float64(small), "x")
	}
}
