package chamber_test

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"council/internal/chamber"
	"council/internal/journal"
	"council/internal/memory"
	"council/internal/pattern"
	"council/internal/record"
	"council/internal/rig/scripted"
	"council/internal/runs"
	"council/internal/verify"
)

func TestMain(m *testing.M) { scripted.Main(m) }

// dieAt makes a driver's nth event its last. Before the event, its files are on disk and its line is torn.
func dieAt(n int, before bool) func(*runs.Run, *chamber.Setup) {
	return func(r *runs.Run, o *chamber.Setup) {
		var mu sync.Mutex
		o.Log.Write = func(kind, step string, data any, files journal.Files) (e journal.Event, err error) {
			mu.Lock()
			defer mu.Unlock()
			if n--; n >= 0 {
				e, err = o.Log.Journal.Append(kind, step, data, files)
			}
			if path := filepath.Join(r.Dir, journal.Name); n == 0 && before {
				info, _ := os.Stat(path)
				err = os.Truncate(path, info.Size()-40)
			}
			if n <= 0 {
				err = errors.Join(err, errors.New("the driver died"))
			}
			return e, err
		}
	}
}

// What may differ after a crash: times, and the bytes for a seat that had to be caught up.
var incidental = regexp.MustCompile(`(?s)\n## Time and tokens\n.*?\n(##|---)|turns/\d\d-|It took \w+,`)

func TestStopAtEveryEvent(t *testing.T) {
	for _, name := range append(pattern.Names(), "council --agents=0,2") {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			flags := map[string][]string{"collaborate": {"--check", "grep ttl cache.conf"}, "debate": {"--rounds=1"}}[name]
			dir, project := scripted.Create(t, append(flags, strings.Fields("--pattern "+name)...)...)
			fresh := filepath.Join(t.TempDir(), "fresh")
			scripted.Must(t, os.CopyFS(fresh, os.DirFS(dir)))
			var snapshot string
			play := func(die func(*runs.Run, *chamber.Setup)) (*runs.Run, *scripted.Cast) {
				scripted.Must(t, errors.Join(os.RemoveAll(dir), os.CopyFS(dir, os.DirFS(fresh)), os.RemoveAll(project)))
				_, err := memory.Init(project)
				scripted.Must(t, err)
				cast := &scripted.Cast{}
				cast.Drive(t, dir, func(r *runs.Run, s *chamber.Setup) {
					if s.Launch.Snapshot != "" { // the last play removed it as it finished
						if snapshot == "" {
							snapshot = t.TempDir()
							scripted.Must(t, os.CopyFS(snapshot, os.DirFS(s.Launch.Snapshot)))
						}
						scripted.Must(t, errors.Join(os.RemoveAll(s.Launch.Snapshot), os.CopyFS(s.Launch.Snapshot, os.DirFS(snapshot))))
					}
					if die != nil {
						die(r, s)
					}
				})
				r, err := runs.Read(dir)
				if err == nil && r.Outcome == nil {
					r = cast.Drive(t, dir, nil)
				}
				scripted.Must(t, err)
				return r, cast
			}
			report := func(r *runs.Run) string { return incidental.ReplaceAllString(r.Load(r.Reports[0]), "") }

			whole, wholeCast := play(nil)
			want := report(whole)
			events, _, err := journal.Read(dir)
			scripted.Must(t, err)
			for n := 1; n < len(events); n++ {
				for _, before := range []bool{true, false} {
					r, cast := play(dieAt(n, before))
					if checks := verify.Run(dir, r.Head); !checks.OK() || len(cast.Prompts) != len(wholeCast.Prompts) {
						t.Fatalf("event %d, before %t: %d prompts, want %d\n%v", n, before, len(cast.Prompts), len(wholeCast.Prompts), checks)
					}
					// A write that was recorded as sent and left no reply goes again only with consent, which the report says.
					if slices.ContainsFunc(r.Deviations(), func(d string) bool { return strings.Contains(d, "build-T1: failed (interrupted)") }) {
						if r.Answers["build-T1/failed"].Choice != "resend" || !slices.Equal(r.Outcome.Headline, whole.Outcome.Headline) {
							t.Fatalf("event %d: answers %v, outcome %q", n, r.Answers, r.Outcome.Headline)
						}
					} else if diff := cmp.Diff(want, report(r)); diff != "" {
						t.Fatalf("event %d, before %t: the report differs\n%s", n, before, diff)
					}
				}
			}
			if whole.Outcome.Status == record.NoConsensus || len(events) < 10 {
				t.Fatalf("the run to compare with is %s after %d events", whole.Outcome.Status, len(events))
			}
		})
	}
}
