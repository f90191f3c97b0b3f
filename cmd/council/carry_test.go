package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"council/ballot"
	"council/internal/journal"
	"council/internal/record"
	"council/internal/rig/scripted"
	"council/internal/runs"
)

const refinement = "It must survive a restart."

// rehouse gives a frozen run the project, the snapshot and the temporary directory that it would still have on its user's machine.
func (u user) rehouse(r *runs.Run) *runs.Run {
	u.Helper()
	u.repository(brokenConf)
	if r.Settings.Pattern == "consult" {
		u.must(u.command("council", "memory", "init").Run())
	}
	scripted.Forge(u, r.Dir, journal.Name, `"project":"`+r.Project+`"`, `"project":"`+runs.Project(u.path("project"))+`"`)
	l, err := r.Launch()
	u.must(err)
	for old, now := range map[string]string{l.Cwd: "project", l.Scratch: "tmp/council-1", l.Snapshot: "snapshot"} {
		if old != "" {
			u.must(os.MkdirAll(u.path(now), 0o700))
			scripted.Forge(u, r.Dir, "launch.json", `"`+old+`"`, `"`+u.path(now)+`"`)
		}
	}
	u.must(os.CopyFS(u.path("snapshot"), os.DirFS(u.path("project"))))
	return u.read(r.Dir)
}

func (u user) files(dir string) map[string]string {
	all := map[string]string{}
	u.must(filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			all[path] = u.text(path)
		}
		return err
	}))
	return all
}

// isCarried resumes an unfinished run of an earlier protocol, and wants one new run that has all of the old one.
func (u user) isCarried(old *runs.Run) {
	u.Helper()
	u.must(u.command("council", "refine", old.Dir, refinement).Run())
	before := u.files(old.Dir)
	got := u.result("resume", old.Dir, "--yes")
	if got.Continues != old.Run.Run || got.Status == record.Failed || !isCurrent(u.read(got.Dir)) {
		u.Fatalf("the run %s continues %q, and is %s: %s", got.Run, got.Continues, got.Status, got.Error)
	}
	u.verifies(got.Dir)
	heard := u.heard("*")
	for _, want := range []string{refinement, old.Settings.Criteria, strings.TrimSpace(old.Load(record.TaskFile))} {
		if !strings.Contains(heard, want) {
			u.Errorf("no prompt has %q", want)
		}
	}
	for _, t := range slices.DeleteFunc(old.Ordered(), func(t *record.Turn) bool { return !t.Usable() }) {
		reply := strings.TrimSpace(ballot.Circulate(old.Load(t.Reply), t.Seat))
		if !strings.Contains(heard, "unfinished earlier attempt, in its step "+t.Phase+"\">\n"+reply) {
			u.Errorf("no prompt has %s", t.Reply)
		}
	}
	if strings.Contains(heard, "\nPermission mode: edit.") {
		u.Error("the new run wrote without consent")
	}
	if again := u.result("resume", old.Dir, "--yes"); again.Run != got.Run || u.heard("*") != heard {
		u.Errorf("a second resume went on as %s, and the first as %s", again.Run, got.Run)
	}
	if diff := cmp.Diff(before, u.files(old.Dir)); diff != "" {
		u.Errorf("the old run has changed\n%s", diff)
	}
}

func TestPausedRunsOfEarlierProtocolsAreCarried(t *testing.T) {
	t.Parallel()
	eachFrozen(t, false, func(u user, r *runs.Run) {
		if isCurrent(r) { // as it will be once its protocol changes
			scripted.Outdate(u, r.Dir)
		}
		u.isCarried(u.rehouse(r))
	})
}

func TestPausedRunsOfTodaysProtocolsGoOnInPlace(t *testing.T) {
	t.Parallel()
	eachFrozen(t, false, func(u user, r *runs.Run) {
		if !isCurrent(r) {
			u.Skip("it is carried")
		}
		q, _ := u.rehouse(r).Pending()
		answer := map[string]string{"round-limit": "--rounds=1", "dropped": "--answer=restart", "revision": "--answer=keep"}[q.ID]
		if got := u.result("resume", r.Dir, "--yes", answer); got.Run != r.Run.Run || !got.Status.Over() {
			u.Fatalf("after %s, %s is %s: %s", q.ID, got.Run, got.Status, got.Error)
		}
		asked, _ := filepath.Glob(u.path("heard/any/*.*"))
		if added := len(u.read(r.Dir).Turns) - len(r.Turns); len(asked) != added {
			u.Errorf("%d prompts for %d new turns", len(asked), added)
		}
		u.verifies(r.Dir)
	})
}

func TestNoOldAnswerConsentsToAWrite(t *testing.T) {
	t.Parallel()
	u, old := thaw(t, format2+"paused-write")
	u.rehouse(old)
	got := u.result("resume", old.Dir, "--answer=proceed")
	u.refusesToResume("takes no more answers", old.Dir, "--answer=proceed")
	if q, _ := u.read(got.Dir).Pending(); got.Continues != old.Run.Run || q.ID != "write" || u.heard("WORK.*") != "" {
		t.Fatalf("the new run is %s at %q, want it to ask before it writes", got.Status, q.ID)
	}
}

func (u user) refusesToResume(why string, args ...string) {
	u.Helper()
	out, err := u.command(append([]string{"council", "resume"}, args...)...).CombinedOutput()
	if err == nil || !strings.Contains(string(out), why) {
		u.Errorf("want a refusal with %q, got %v: %s", why, err, out)
	}
}

func TestWhatCannotBeCarriedIsRefused(t *testing.T) {
	t.Parallel()
	u, old := thaw(t, format2+"paused-write")
	u.refusesToResume("which is gone", old.Dir)
	u.rehouse(old)
	lock, err := journal.Lock(old.Dir)
	u.must(err)
	u.refusesToResume("another process", old.Dir)
	u.must(lock.Close())
	u.must(os.MkdirAll(filepath.Join(old.Dir, journal.Inbox, "1.replace"), 0o700))
	u.refusesToResume("1.replace", old.Dir)

	u, old = thaw(t, format2+"paused-review")
	u.rehouse(old)
	u.refusesToResume("cannot take the answer", old.Dir, "--answer=replace", "--text=bob")
	scripted.Forge(t, old.Dir, journal.Name, `"change":{`, `"change":{"branch":"first",`) // the frozen run names none
	scripted.Forge(t, old.Dir, journal.Name, `"path":"cache.conf","status"`, `"path":"queue.conf","status"`)
	u.must(u.command("git", "checkout", "-qb", "other").Run())
	u.refusesToResume("and this is other", old.Dir)
}

func TestACarriedRunKeepsItsLaunchAndItsLimit(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write("says/bob/DISCUSSION", "$ACK\nCONCERNS: 1. [blocking] No.\nVOTE: REJECTED\n")
	u.write("design.md", strings.Repeat("A line.\n", 511<<7))
	u.write("other.toml", u.text(u.path("home/.config/council/config.toml")))
	old := u.result("run", "--rounds=0", "--context=neutral", "--backup=bob", "--artifact", u.path("design.md"), "--output", u.path("out.md"),
		"--config", u.path("other.toml"), "Assess "+u.path("design.md"))
	scripted.Outdate(t, old.Dir)
	got := u.read(u.result("resume", old.Dir).Dir)
	l, err := got.Launch()
	if err != nil || got.Continues != old.Run || l.Output != u.path("out.md") || l.Backup == nil || l.Config != u.path("other.toml") {
		t.Errorf("%v: %+v", err, l)
	}
	if notices := strings.Join(got.Notices, "\n"); strings.Contains(notices, "cannot see") || !strings.Contains(notices, "They get only") {
		t.Error(notices)
	}
}

func TestTheWordsOfAnAnswerGoAlong(t *testing.T) {
	t.Parallel()
	u, old := thaw(t, format2+"paused-council")
	scripted.Outdate(t, old.Dir)
	u.result("resume", old.Dir, "--answer=decide", "--text=Use Valkey.")
	if !strings.Contains(u.heard("PLAN.1"), "It must be cheap.\n\nUse Valkey.") {
		t.Error(u.heard("PLAN.1"))
	}

	u, old = thaw(t, format1+"paused")
	if got := u.result("resume", old.Dir, "--rounds=1"); got.Status != record.Consensus {
		t.Errorf("with one more round it is %s: %s", got.Status, got.Error)
	}
}

func TestARefinementThatWasTakenInGoesAlong(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write("says/bob/DISCUSSION", "$ACK\nCONCERNS: 1. [blocking] No.\nVOTE: REJECTED\n")
	old := u.result("run", "--rounds=0", "--criteria=It must be cheap.", "Which cache?")
	u.must(u.command("council", "refine", old.Dir, "--replace", refinement).Run())
	u.result("resume", old.Dir, "--rounds=1")
	scripted.Outdate(t, old.Dir)
	if got := u.read(u.result("resume", old.Dir).Dir); got.Continues != old.Run || got.Settings.Criteria != refinement {
		t.Errorf("the run that continues %q has the criteria %q", got.Continues, got.Settings.Criteria)
	}
}

func TestARunOfALaterProtocolIsNotCarried(t *testing.T) {
	t.Parallel()
	u, r := thaw(t, format2+"paused-council")
	scripted.Forge(t, r.Dir, journal.Name, `"protocol":"council/`, `"protocol":"council/9`)
	out, err := u.command("council", "resume", r.Dir, "--rounds=1").CombinedOutput()
	if err == nil || !strings.Contains(string(out), "update council") || u.heard("*") != "" {
		t.Errorf("%v: %s", err, out)
	}
}

func TestEarlierAnswersGoAlong(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write("says/any/TRACKS.1", "QUESTION: Which things?\n")
	old := u.result("run", "--pattern=tracks", "--agents=ann,bob", "Improve things")
	u.result("resume", old.Dir, "--answer=answer", "--text=The cache")
	scripted.Outdate(t, old.Dir)
	if got := u.read(u.result("resume", old.Dir).Dir).Settings.Criteria; got != "Which things?\nThe user's answer: The cache" {
		t.Errorf("the criteria are %q", got)
	}

	u.write("plan.md", "Use Redis.\n")
	old = u.result("run", "--pattern=lead", "--turns=2", "--agents=ann", "--plan", u.path("plan.md"), "Plan the cache")
	u.result("resume", old.Dir, "--answer=revise", "--text=Use Valkey.")
	scripted.Outdate(t, old.Dir)
	if got := u.read(u.result("resume", old.Dir).Dir).Load(record.PlanFile); got != "Use Valkey.\n" {
		t.Errorf("the plan is %q", got)
	}
}

func TestACarriedRunIsStillOfAPullRequest(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.repository(brokenConf)
	u.write("says/bob/DISCUSSION", "$ACK\nCONCERNS: 1. [blocking] No.\nVOTE: REJECTED\n")
	old := u.result("run", "--rounds=0", "--diff=HEAD", "--context=repo", "Is it sound?")
	scripted.Forge(t, old.Dir, "launch.json", `"range": "HEAD"`, `"pr": "7"`)
	scripted.Outdate(t, old.Dir)
	got := u.read(u.result("resume", old.Dir).Dir)
	if l, err := got.Launch(); err != nil || l.Change.PR != "7" || got.Settings.Experiments != "off" || got.Settings.Web != "off" {
		t.Errorf("%v: the change is %+v, with %+v", err, l.Change, got.Settings)
	}
}
