package chamber_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"council/internal/chamber"
	"council/internal/demo"
	"council/internal/journal"
	"council/internal/memory"
	"council/internal/record"
	"council/internal/rig"
	"council/internal/rig/scripted"
	"council/internal/runs"
	"council/internal/verify"
)

// thaw copies a run that the first release wrote. Its project and scratch directory are long gone, so it gets others.
func thaw(t *testing.T, name string) (dir string, rehouse func(*runs.Run, *chamber.Setup)) {
	t.Helper()
	dir, project, scratch := filepath.Join(t.TempDir(), "run"), t.TempDir(), t.TempDir()
	scripted.Must(t, os.CopyFS(dir, os.DirFS(filepath.Join(rig.Root(), "cmd/council/testdata/format1", name))))
	_, err := memory.Init(project)
	scripted.Must(t, err)
	return dir, func(_ *runs.Run, s *chamber.Setup) { s.Launch.Cwd, s.Launch.Scratch = project, scratch }
}

// cutAfter leaves the journal in dir with its lines up to the first that has text.
func cutAfter(t *testing.T, dir, text string) {
	t.Helper()
	path := filepath.Join(dir, journal.Name)
	whole, err := os.ReadFile(path)
	before, after, found := strings.Cut(string(whole), text)
	if !found {
		t.Fatalf("the journal has no %s: %v", text, err)
	}
	rest, _, _ := strings.Cut(after, "\n")
	scripted.Must(t, os.WriteFile(path, []byte(before+text+rest+"\n"), 0o600))
}

// rewrite replaces text in every event's step and data, and rebuilds the chain.
func rewrite(t *testing.T, dir, old, replacement string) {
	t.Helper()
	events, _, err := journal.Read(dir)
	scripted.Must(t, err)
	var chain []byte
	prev := ""
	for _, e := range events {
		e.Step, e.Data, e.Prev = strings.ReplaceAll(e.Step, old, replacement), bytes.ReplaceAll(e.Data, []byte(old), []byte(replacement)), prev
		line, err := e.Line()
		scripted.Must(t, err)
		chain, prev = append(chain, line...), e.Hash
	}
	scripted.Must(t, os.WriteFile(filepath.Join(dir, journal.Name), chain, 0o600))
}

func TestAReplayThatGoesAnotherWayStopsByName(t *testing.T) {
	for _, c := range []struct{ old, replacement, want string }{
		{"debate-1/", "discussion-1/", "the recorded step discussion-1/inbox is never reached"},
		{`"vote":"QUESTIONING"`, `"vote":"REJECTED"`, "the step vote/count comes out differently"},
	} {
		dir, rehouse := thaw(t, "council")
		cutAfter(t, dir, `"step":"debate-1/count"`)
		rewrite(t, dir, c.old, c.replacement)
		cast := &scripted.Cast{}
		result := cast.Drive(t, dir, rehouse).Result()
		if result.Status != record.Failed || !strings.Contains(result.Error, c.want) || len(cast.Prompts) > 0 {
			t.Errorf("%s after %d prompts: %q, want %q", result.Status, len(cast.Prompts), result.Error, c.want)
		}
	}
}

func TestARunOfAnUnknownProtocolIsLeftAlone(t *testing.T) {
	dir, _ := scripted.Create(t, "--pattern=opinion")
	rewrite(t, dir, `"protocol":"opinion/`, `"protocol":"opinion/9`)
	cast := &scripted.Cast{}
	cast.Drive(t, dir, func(*runs.Run, *chamber.Setup) {})
	if checks := verify.Run(dir, ""); checks.OK() || len(cast.Prompts) > 0 {
		t.Errorf("%d prompts were sent, and verify says %v", len(cast.Prompts), checks)
	}
}

func TestEveryPatternPausedByTheFirstReleaseGoesOn(t *testing.T) {
	for name := range strings.FieldsSeq("opinion debate collaborate panel lead tracks consult") {
		dir, rehouse := thaw(t, "paused-"+name)
		before, err := runs.Read(dir)
		scripted.Must(t, err)
		cast := &scripted.Cast{Answer: map[string]string{"revision": "keep"}}
		r := cast.Drive(t, dir, rehouse)
		if checks := verify.Run(dir, r.Head); before.Status(false) != record.Paused || r.Outcome == nil || !checks.OK() {
			t.Errorf("%s: %+v\n%v", name, r.Result(), checks)
		}
		if added := len(r.Turns) - len(before.Turns); len(cast.Prompts) != added {
			t.Errorf("%s: %d prompts for %d new turns", name, len(cast.Prompts), added)
		}
	}
}

func TestRefinementsApplyInTheOrderGiven(t *testing.T) {
	dir, _ := scripted.Create(t, "--pattern=tracks", "--tracks=one;two;three;four", "--rounds=2")
	scripted.Must(t, chamber.Refine(dir, "first", true))
	var once sync.Once
	cast := &scripted.Cast{Reply: func(voice int, prompt string) string {
		once.Do(func() { scripted.Must(t, chamber.Refine(dir, "second", true)) })
		return demo.Reply(voice, prompt)
	}}
	cast.Drive(t, dir, nil)
	for range 40 {
		cutAfter(t, dir, `"step":"feedback"`)
		if got := cast.Drive(t, dir, nil).Outcome.Criteria; got != "second" {
			t.Fatalf("a replay ended on %q", got)
		}
	}
}

func TestAnUnknownEventChangesNothing(t *testing.T) {
	dir, _ := thaw(t, "council")
	r, err := runs.Hold(dir)
	scripted.Must(t, err)
	scripted.Must(t, errors.Join(r.Log.Append("annotation", "", "from a later release", nil), r.Close()))
	r, err = runs.Read(dir)
	if scripted.Must(t, err); r.Result().Status != record.Consensus || !verify.Run(dir, "").OK() {
		t.Error(r.Result().Status, verify.Run(dir, ""))
	}
}
