package chamber_test

import (
	"errors"
	"strings"
	"sync"
	"testing"

	"council/internal/chamber"
	"council/internal/demo"
	"council/internal/journal"
	"council/internal/record"
	"council/internal/rig/scripted"
	"council/internal/runs"
	"council/internal/verify"
)

// finished returns the directory of a council that has ended.
func finished(t *testing.T) string {
	t.Helper()
	dir, _ := scripted.Create(t)
	(&scripted.Cast{}).Drive(t, dir, nil)
	return dir
}

func TestAReplayThatGoesAnotherWayStopsByName(t *testing.T) {
	for _, c := range []struct{ old, replacement, want string }{
		{"debate-1/", "discussion-1/", "the recorded step discussion-1/inbox is never reached"},
		{`"vote":"QUESTIONING"`, `"vote":"REJECTED"`, "the step vote/count comes out differently"},
	} {
		dir := finished(t)
		scripted.CutAfter(t, dir, `"step":"debate-1/count"`)
		scripted.Forge(t, dir, journal.Name, c.old, c.replacement)
		cast := &scripted.Cast{}
		result := cast.Drive(t, dir, func(*runs.Run, *chamber.Setup) {}).Result()
		if result.Status != record.Failed || !strings.Contains(result.Error, c.want) || len(cast.Prompts) > 0 {
			t.Errorf("%s after %d prompts: %q, want %q", result.Status, len(cast.Prompts), result.Error, c.want)
		}
	}
}

func TestARunOfAnUnknownProtocolIsLeftAlone(t *testing.T) {
	dir, _ := scripted.Create(t, "--pattern=opinion")
	scripted.Forge(t, dir, journal.Name, `"protocol":"opinion/`, `"protocol":"opinion/9`)
	cast := &scripted.Cast{}
	cast.Drive(t, dir, func(*runs.Run, *chamber.Setup) {})
	if checks := verify.Run(dir, ""); checks.OK() || len(cast.Prompts) > 0 {
		t.Errorf("%d prompts were sent, and verify says %v", len(cast.Prompts), checks)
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
		scripted.CutAfter(t, dir, `"step":"feedback"`)
		if got := cast.Drive(t, dir, nil).Outcome.Criteria; got != "second" {
			t.Fatalf("a replay ended on %q", got)
		}
	}
}

func TestAnUnknownEventChangesNothing(t *testing.T) {
	dir := finished(t)
	r, err := runs.Hold(dir)
	scripted.Must(t, err)
	scripted.Must(t, errors.Join(r.Log.Append("annotation", "", "from a later release", nil), r.Close()))
	r, err = runs.Read(dir)
	if scripted.Must(t, err); r.Result().Status != record.Consensus || !verify.Run(dir, "").OK() {
		t.Error(r.Result().Status, verify.Run(dir, ""))
	}
}
