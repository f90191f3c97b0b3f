package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"council/internal/journal"
	"council/internal/record"
	"council/internal/report"
	"council/internal/runs"
)

// testdata/format1 was written by the first release, on scripted researchers.
// Every later one has to open it: mend the program, never the data.
const frozen = "testdata/format1/"

// output returns what council prints, whatever its exit code.
func (u user) output(args ...string) string {
	out, _ := u.command(append([]string{"council"}, args...)...).Output()
	return string(out)
}

func (u user) result(args ...string) (r report.Result) {
	u.Helper()
	u.must(json.Unmarshal([]byte(u.output(append(args, "--json")...)), &r))
	return r
}

func (u user) verifies(args ...string) {
	u.Helper()
	if out, err := u.command(append([]string{"council", "verify"}, args...)...).CombinedOutput(); err != nil {
		u.Errorf("%v\n%s", err, out)
	}
}

func thaw(t *testing.T, from string) (u user, dir string) {
	t.Helper()
	u = newUser(t)
	u.must(os.CopyFS(u.path("run"), os.DirFS(from)))
	return u, u.path("run")
}

func TestFormat1Runs(t *testing.T) {
	t.Parallel()
	heads, err := os.ReadFile(frozen + "heads.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(heads)) {
		fields := strings.Fields(line)
		name, status, head := fields[0], record.Status(fields[1]), fields[2]
		t.Run(name, func(t *testing.T) {
			u, dir := thaw(t, frozen+name)
			u.verifies(dir, "--head", head)
			for _, verb := range []string{"show", "resume"} {
				if got := u.result(verb, dir); got.Status != status {
					t.Errorf("%s: %s, want %s", verb, got.Status, status)
				}
			}
			if shown, page := u.output("show", dir), u.output("export", dir, "-o", "-"); !strings.Contains(shown, "Time and tokens") || !strings.Contains(page, ">The records are intact<") {
				t.Errorf("show printed %.200q, and export %.200q", shown, page)
			}
			if revealed := u.output("reveal", dir); !strings.Contains(revealed, " ann ") {
				t.Errorf("reveal printed %q", revealed)
			}
		})
	}
}

func TestFormat1PausedRunGoesOn(t *testing.T) {
	u, dir := thaw(t, frozen+"paused")
	if got := u.result("resume", dir, "--rounds=1"); got.Status != record.Consensus {
		t.Errorf("it ended as %s", got.Status)
	}
	if _, err := os.Stat(u.path("heard/any/VOTE.1")); err == nil {
		t.Error("a recorded turn was asked again")
	}
	u.verifies(dir)
}

// A run that was cut off just before its end replays every step, and asks nobody.
func TestFormat1RunsReplay(t *testing.T) {
	t.Parallel()
	for name := range strings.FieldsSeq("council opinion debate collaborate panel lead tracks consult") {
		u, dir := thaw(t, frozen+name)
		u.replays(dir)
	}
}

// replays cuts a finished run off just before its end, and wants the same outcome again.
func (u user) replays(dir string) {
	u.Helper()
	path := filepath.Join(dir, journal.Name)
	whole, err := os.ReadFile(path)
	u.must(err)
	lines := slices.Collect(bytes.Lines(whole))
	recorded, err := runs.Read(dir)
	u.must(err)
	u.must(os.WriteFile(path, bytes.Join(lines[:len(lines)-2], nil), 0o600)) // less the outcome and the finish
	got := u.result("resume", dir)
	if _, err := os.Stat(u.path("heard")); err == nil || !got.Status.Over() {
		u.Errorf("%s: %s %s, want its end and no new turn", dir, got.Status, got.Error)
	}
	replayed, err := runs.Read(dir)
	u.must(err)
	if diff := cmp.Diff(recorded.Outcome, replayed.Outcome); diff != "" {
		u.Errorf("%s: the outcome differs\n%s", dir, diff)
	}
	u.verifies(dir)
}

func TestFormat1Memory(t *testing.T) {
	u := newUser(t)
	u.must(os.CopyFS(u.path("project/.council"), os.DirFS(frozen+"memory")))
	if status := u.output("memory", "status"); !strings.Contains(status, "decisions: 1, lessons: 2, pinned: 1") || !strings.Contains(status, "damaged: 0") {
		t.Error(status)
	}
	outcome := strings.Join(u.result("run", "--yes", "--pattern=consult", "Which cache?").Outcome, "\n")
	heard, _ := os.ReadFile(u.path("heard/ann/ADVICE.1"))
	if !strings.Contains(outcome, "S-002, M-ambitious-strategist-002, M-conservative-strategist-002") || !bytes.Contains(heard, []byte("Decision: Use Redis")) {
		t.Errorf("%s\n%s", outcome, heard)
	}
}
