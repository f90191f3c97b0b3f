package journal

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func sample(tb testing.TB) (*Journal, []byte) {
	tb.Helper()
	j, _, err := Create(tb.TempDir(), "start", "first", Files{"task.md": "the task", Private + "who": "claude"})
	if err == nil {
		_, err = j.Append("step", "a/b", strings.Repeat("é", 3000), nil)
	}
	data, err2 := os.ReadFile(filepath.Join(j.Dir, Name))
	if err := errors.Join(err, err2); err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = j.Close() })
	return j, data
}

func TestOneDriver(t *testing.T) {
	j, _ := sample(t)
	if _, _, err := Open(j.Dir); !errors.Is(err, ErrBusy) || !Driven(j.Dir) {
		t.Errorf("a second driver got %v", err)
	}
	if err := j.Close(); err != nil || Driven(j.Dir) {
		t.Errorf("still driven after Close: %v", err)
	}
}

func TestAPrivateHashConfirmsNoGuess(t *testing.T) {
	if _, data := sample(t); bytes.Contains(data, []byte(sum([]byte("claude")))) || !bytes.Contains(data, []byte(sum([]byte("the task")))) {
		t.Errorf("private hashes must be salted, and public ones plain:\n%s", data)
	}
}

func TestEnds(t *testing.T) {
	j, data := sample(t)
	first, last, err := Ends(j.Dir)
	if err != nil || string(first)+string(last)+"\n" != string(data) {
		t.Errorf("Ends = %.40q, %.40q, %v", first, last, err)
	}
}

func TestANewRunIsFormat2AndAnOldOneStaysFormat1(t *testing.T) {
	j, data := sample(t)
	events, _, err := Parse(data)
	if err != nil || events[0].Format != 2 || events[1].Format != 0 {
		t.Fatalf("got %v from %.200s", err, data)
	}
	events[0].Format = 1
	old, err := events[0].Line()
	if err := errors.Join(err, j.Close(), os.WriteFile(filepath.Join(j.Dir, Name), old, 0o600)); err != nil {
		t.Fatal(err)
	}
	resumed, _, err := Open(j.Dir)
	if err != nil {
		t.Fatal(err)
	}
	defer resumed.Close()
	if _, err := resumed.Append("resume", "", nil, nil); err != nil {
		t.Fatal(err)
	}
	if events, _, err := Read(j.Dir); err != nil || len(events) != 2 || events[0].Format != 1 || events[1].Format != 0 {
		t.Errorf("got %+v, %v", events, err)
	}
}

func TestRefusals(t *testing.T) {
	for want, e := range map[string]Event{
		"needs a newer council": {Format: Format + 1},
		"outside the run":       {Format: Format, Files: map[string]string{"../x": ""}},
	} {
		line, _ := e.Line()
		if _, _, err := Parse(line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	j, _ := sample(t)
	if err := os.Symlink(os.Args[0], filepath.Join(j.Dir, "link")); err != nil {
		t.Fatal(err)
	}
	if _, err := ReadFile(j.Dir, "link"); err == nil {
		t.Error("a link out of the run was followed")
	}
}

func FuzzParse(f *testing.F) {
	_, data := sample(f)
	for _, seed := range [][]byte{data, data[:len(data)-9], bytes.Repeat(data, 2), []byte("{}\n"), []byte("null\n"), []byte(`{"hash":""}` + "\n"), nil} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		events, torn, err := Parse(data)
		if err != nil {
			return
		}
		if len(events) != bytes.Count(data, []byte("\n")) || bytes.Contains(data[len(data)-torn:], []byte("\n")) {
			t.Fatalf("%d events and %d torn bytes", len(events), torn)
		}
		for i, e := range events[1:] {
			if e.Prev != events[i].Hash {
				t.Fatalf("line %d does not follow", i+2)
			}
		}
	})
}
