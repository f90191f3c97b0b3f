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
	"github.com/google/go-cmp/cmp/cmpopts"

	"council/internal/journal"
	"council/internal/pattern"
	"council/internal/record"
	"council/internal/report"
	"council/internal/rig/scripted"
	"council/internal/runs"
)

// The runs in testdata/format1 and testdata/format2 were written by council, on scripted researchers.
// Every later release has to open them: mend the program, never the data.
const format1, format2 = "testdata/format1/", "testdata/format2/"

// output returns what council prints, whatever its exit code.
func (u user) output(args ...string) string {
	out, _ := u.command(append([]string{"council"}, args...)...).Output()
	return string(out)
}

func (u user) result(args ...string) (r report.Result) {
	u.Helper()
	var stderr strings.Builder
	cmd := u.command(slices.Concat([]string{"council"}, args, []string{"--json"})...)
	cmd.Stderr = &stderr
	if out, _ := cmd.Output(); json.Unmarshal(out, &r) != nil {
		u.Fatalf("council %q printed no result:\n%s", args, &stderr)
	}
	return r
}

func (u user) verifies(args ...string) {
	u.Helper()
	if out, err := u.command(append([]string{"council", "verify"}, args...)...).CombinedOutput(); err != nil {
		u.Errorf("%v\n%s", err, out)
	}
}

// thaw copies a frozen run to where a new user's runs are kept.
func thaw(t *testing.T, from string) (user, *runs.Run) {
	t.Helper()
	u := newUser(t)
	return u, u.keep(from)
}

func (u user) keep(from string) *runs.Run {
	u.Helper()
	dir := u.path("home/.local/state/council/runs/" + u.read(from).Run.Run)
	u.must(os.CopyFS(dir, os.DirFS(from)))
	return u.read(dir)
}

func (u user) read(dir string) *runs.Run {
	u.Helper()
	r, err := runs.Read(dir)
	u.must(err)
	return r
}

func isCurrent(r *runs.Run) bool {
	_, current := pattern.ProtocolOf(r.Start)
	return current
}

// eachFrozen runs a test on a copy of each frozen run that is finished, or of each that is not.
func eachFrozen(t *testing.T, finished bool, test func(u user, r *runs.Run)) {
	t.Helper()
	journals, _ := filepath.Glob("testdata/format[12]/*/" + journal.Name)
	for _, path := range journals {
		if dir := filepath.Dir(path); strings.Contains(dir, "paused") != finished {
			t.Run(strings.TrimPrefix(dir, "testdata/"), func(t *testing.T) {
				t.Parallel()
				test(thaw(t, dir))
			})
		}
	}
}

const soundConf, brokenConf = "engine = redis\nttl = 60\n", "engine = redis\nttl = 0\n"

// repository makes again the one in which the frozen build and reviews were started, with conf as its uncommitted cache.conf.
func (u user) repository(conf string) {
	u.Helper()
	u.write("project/cache.conf", soundConf)
	cmd := u.command("sh", "-c", "git init -q -b main && git add -A && git commit -qm Start && git rev-parse HEAD")
	cmd.Env = slices.Concat(cmd.Env, []string{"GIT_AUTHOR_DATE=2026-01-01T00:00:00Z", "GIT_COMMITTER_DATE=2026-01-01T00:00:00Z"})
	if out, err := cmd.CombinedOutput(); string(out) != "738311222559c09e84999317b0ebb8ecaa81a1e5\n" {
		u.Fatalf("this is not the commit of the frozen runs: %s %v", out, err)
	}
	u.write("project/cache.conf", conf)
}

// heard returns every prompt whose turn fits a glob, such as PLAN.*.
func (u user) heard(glob string) (all string) {
	paths, _ := filepath.Glob(u.path("heard/any/" + glob))
	for _, path := range paths {
		all += u.text(path)
	}
	return all
}

func (u user) text(path string) string {
	u.Helper()
	content, err := os.ReadFile(path)
	u.must(err)
	return string(content)
}

func TestStoredRunsHaveTheirHeads(t *testing.T) {
	t.Parallel()
	for _, format := range []string{format1, format2} {
		for line := range strings.Lines(newUser(t).text(format + "heads.txt")) {
			fields := strings.Fields(line) // the name, in format 1 the status, and the head
			u, r := thaw(t, format+fields[0])
			u.verifies(r.Dir, "--head", fields[len(fields)-1])
			if got := r.Result().Status; format == format1 && string(got) != fields[1] {
				t.Errorf("%s is %s, want %s", fields[0], got, fields[1])
			}
		}
	}
}

func TestStoredRunsOpen(t *testing.T) {
	t.Parallel()
	opens := func(u user, r *runs.Run) {
		id, status := r.Run.Run, r.Result().Status
		if got := u.result("show", id); got.Status != status || status.Over() == (status == record.Paused) {
			u.Errorf("show says %s, and the record %s", got.Status, status)
		}
		for _, c := range []struct{ command, want string }{
			{"list", id}, {"show " + id, id}, {"reveal " + id, " ann "}, {"export -o - " + id, ">The records are intact<"},
			{"export --format markdown -o - " + id, id}, {"verify " + id, "each linked to the one before"},
		} {
			if out, _ := u.command(strings.Fields("council " + c.command)...).CombinedOutput(); !strings.Contains(string(out), c.want) {
				u.Errorf("%s printed %.300q, want %q", c.command, out, c.want)
			}
		}
		u.verifies(id)
		if noted := strings.Contains(u.output("verify", id), "not from the raw replies"); noted == isCurrent(r) {
			u.Errorf("verify of %s says that it counts from the recorded readings: %t", r.Protocol, noted)
		}
	}
	eachFrozen(t, false, opens)
	eachFrozen(t, true, func(u user, r *runs.Run) {
		opens(u, r)
		about := r.Title
		if r.Change != nil { // a review shows its files in place of its title
			about = r.Change.Files[0].Path
		}
		if shown := u.output("show", r.Dir); !strings.Contains(shown, "Time and tokens") || !strings.Contains(shown, about) {
			u.Errorf("show printed %.300q", shown)
		}
		if got := u.result("resume", r.Dir); got.Head != r.Head || u.heard("*") != "" {
			u.Errorf("resume went on with a finished run: %s %s", got.Status, got.Error)
		}
	})
}

func TestStoredRunsAreFollowedUp(t *testing.T) {
	t.Parallel()
	eachFrozen(t, true, func(u user, r *runs.Run) {
		args := []string{"followup", r.Dir, "--yes", "And for sessions?"}
		if p, _ := pattern.Find(r.Settings.Pattern); p.Linked { // it leads to its review
			l, err := r.Launch()
			u.must(err)
			review := u.keep(format2 + "review-2")
			scripted.Forge(u, r.Dir, "launch.json", l.Origin, review.Dir)
			r = review
		}
		u.rehouse(r)
		if r.Settings.Mode == record.Edit {
			args = append(args, "--allow-writes")
		}
		got := u.result(args...)
		if got.Follows != r.Run.Run || !got.Status.Over() || !strings.Contains(u.heard("*"), "And for sessions?") {
			u.Errorf("the follow-up of %q is %s: %s", got.Follows, got.Status, got.Error)
		}
		u.verifies("last")
	})
}

func TestAStoredFindingIsLookedAtAgain(t *testing.T) {
	t.Parallel()
	for conf, verdict := range map[string]string{brokenConf: record.Fail, "engine = redis\nttl = 30\n": record.Pass} {
		u, r := thaw(t, format2+"findings")
		u.repository(conf)
		got := u.read(u.result("followup", r.Dir, "--yes").Dir).Outcome.Review
		all := slices.Concat(got.Findings, got.Fixed)
		if got.Verdict != verdict || len(all) != 1 || all[0].ID != "F1" || all[0].Title != "Keys never expire" {
			t.Errorf("want %s on F1 alone, got %+v", verdict, got)
		}
	}
}

func TestAStoredBuildIsApplied(t *testing.T) {
	t.Parallel()
	for _, outdated := range []bool{false, true} {
		u, r := thaw(t, format2+"build")
		if outdated {
			scripted.Outdate(t, r.Dir)
		}
		u.repository(soundConf)
		said := u.output("apply", r.Dir)
		if got := u.text(u.path("project/cache.conf")) + u.text(u.path("project/notes.txt")); got != soundConf+"size = 64\nfirst\n" {
			t.Errorf("apply said %q, and left %q", said, got)
		}
		u.verifies(r.Dir)
	}
}

// A run of today's protocol that was cut off just before its end replays every step, and asks nobody. Any other is carried.
func TestStoredRunsThatWereCutOffGoOn(t *testing.T) {
	t.Parallel()
	eachFrozen(t, true, func(u user, r *runs.Run) {
		lines := slices.Collect(strings.Lines(u.text(filepath.Join(r.Dir, journal.Name))))
		kept := strings.Join(lines[:len(lines)-2], "") // less the outcome and the finish
		u.must(os.WriteFile(filepath.Join(r.Dir, journal.Name), []byte(kept), 0o600))
		if !isCurrent(r) {
			u.isCarried(u.rehouse(r))
			return
		}
		if got := u.result("resume", r.Dir); u.heard("*") != "" || !got.Status.Over() {
			u.Errorf("%s %s, want its end and no new turn", got.Status, got.Error)
		}
		unseen := cmpopts.IgnoreSliceElements(func(s record.Section) bool { return len(s.Blocks) == 0 })
		if diff := cmp.Diff(r.Outcome, u.read(r.Dir).Outcome, unseen); diff != "" {
			u.Errorf("the outcome differs\n%s", diff)
		}
		u.verifies(r.Dir)
	})
}

func TestFormat1Memory(t *testing.T) {
	u := newUser(t)
	u.must(os.CopyFS(u.path("project/.council"), os.DirFS(format1+"memory")))
	if status := u.output("memory", "status"); !strings.Contains(status, "decisions: 1, lessons: 2, pinned: 1") || !strings.Contains(status, "damaged: 0") {
		t.Error(status)
	}
	outcome := strings.Join(u.result("run", "--yes", "--pattern=consult", "Which cache?").Outcome, "\n")
	heard, _ := os.ReadFile(u.path("heard/ann/ADVICE.1"))
	if !strings.Contains(outcome, "S-002, M-ambitious-strategist-002, M-conservative-strategist-002") || !bytes.Contains(heard, []byte("Decision: Use Redis")) {
		t.Errorf("%s\n%s", outcome, heard)
	}
}
