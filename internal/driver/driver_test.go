package driver

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"council/internal/config"
	"council/internal/demo"
	"council/internal/record"
)

// TestMain is also a scripted researcher, as the council binary is.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "scripted" {
		prompt, _ := io.ReadAll(os.Stdin)
		fmt.Print(demo.Reply(0, string(prompt)))
		return
	}
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// project makes a directory whose task, notes and config have its name in them.
func project(t *testing.T, name string) string {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	dir := t.TempDir()
	for file, text := range map[string]string{
		"task.md": "Which cache for " + name + "? See other.md.", "notes.md": "Notes on " + name, "other.md": "",
		"c.toml": "headless = true\nagents = 'a,a'\n[kinds.a]\ncommand = ['./ask', 'scripted']\nread_only = 'enforced'\n",
	} {
		must(t, os.WriteFile(filepath.Join(dir, file), []byte(text), 0o600))
	}
	must(t, os.Symlink(self, filepath.Join(dir, "ask")))
	return dir
}

func isolate(t *testing.T) {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("TMPDIR", t.TempDir())
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "XDG_") || strings.HasPrefix(name, "HERDR_") {
			t.Setenv(name, "")
		}
	}
}

func TestRunsShareAProcessAndNothingElse(t *testing.T) {
	isolate(t)
	r := Request{Options: config.Defaults(), TaskFile: "task.md", Config: "c.toml"}
	o := &r.Options
	must(t, errors.Join(o.Set("artifact", "notes.md"), o.Set("artifact", "-"), o.Set("run-dir", "run"), o.Set("output", "out.md")))
	must(t, o.Set("context", "neutral"))
	names := []string{"north", "south"}
	drivers, progress, errs := make([]Driver, 2), make([]bytes.Buffer, 2), make([]error, 2)
	var wg sync.WaitGroup
	for i, name := range names {
		drivers[i] = Driver{Dir: project(t, name), In: strings.NewReader("Piped to " + name), Progress: &progress[i], Yes: true}
		wg.Go(func() { _, errs[i] = drivers[i].Start(t.Context(), r) })
	}
	wg.Wait()
	must(t, errors.Join(errs...))

	for i, name := range names {
		d := drivers[i]
		for _, run := range []string{"last", "run"} {
			s, err := d.Wait(t.Context(), run)
			must(t, errors.Join(err, s.Exit()))
			if s.Run.Dir != filepath.Join(d.Dir, "run") || s.Result.Status != record.Consensus {
				t.Fatalf("%s: %s is %s, in %s", name, run, s.Result.Status, s.Run.Dir)
			}
			got := fmt.Sprint(s.Run.Attachments[0].Name, ": ", s.Run.Load(s.Run.Attachments[0].Path), ", ",
				s.Run.Load(s.Run.Attachments[1].Path))
			if want := "notes.md: Notes on " + name + ", Piped to " + name; got != want {
				t.Errorf("attached %q, want %q", got, want)
			}
		}
		if report, err := os.ReadFile(filepath.Join(d.Dir, "out.md")); err != nil || !bytes.Contains(report, []byte(name)) {
			t.Errorf("%s: %v, and the report is %.200q", name, err, report)
		}
		if shown := progress[i].String(); !strings.Contains(shown, "The task names other.md") {
			t.Errorf("%s was shown %q", name, shown)
		}
	}
}

func TestBadRequestsStartNothing(t *testing.T) {
	isolate(t)
	dir := project(t, "north")
	for _, c := range []struct {
		dir  string
		r    Request
		want string
	}{
		{dir, Request{TaskFile: "-"}, "no standard input"},
		{dir, Request{TaskFile: "absent.md"}, "open absent.md:"},
		{dir, Request{TaskFile: "task.md", Task: []byte{}}, "not both"},
		{dir, Request{}, "the task is empty"},
		{"", Request{Task: []byte("Which cache?")}, "absolute path"},
	} {
		c.r.Options, c.r.Config = config.Defaults(), filepath.Join(dir, "c.toml")
		_, err := Driver{Dir: c.dir, Progress: io.Discard}.Start(t.Context(), c.r)
		if err == nil || errors.As(err, new(Exit)) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want wrong usage: %s", err, c.want)
		}
	}
}
