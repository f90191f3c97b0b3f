package memory

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

var now = time.Date(2026, 12, 25, 0, 0, 0, 0, time.UTC)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func store(tb testing.TB, notes ...Note) Store {
	tb.Helper()
	s, err := Init(tb.TempDir())
	must(tb, err)
	for i, n := range notes {
		_, err := s.Record(fmt.Sprint("run-", i), []Note{n}, now)
		must(tb, err)
	}
	return s
}

func loaded(s Store, query string, lens Lens, budget int) Selection {
	entries, _ := s.Entries()
	return NewIndex(entries, query, now).Load(lens, budget)
}

func TestLoadOrderAndBudget(t *testing.T) {
	s := store(t,
		Note{"", "Chose weekly releases.", 1}, Note{"", "Chose blue buttons.", 9}, Note{"", "缓存选用 Redis。", 2}, Note{"", "Chose tabs.", 2},
		Note{"critic", "Backups were never restored.", 2}, Note{"dba", "Vacuum runs nightly.", 2})
	must(t, s.Pin("S-001", true))
	all := loaded(s, "用哪个缓存", Lens{Role: "critic", Decisions: 1}, 4000)
	if want := []string{"S-001", "S-004", "S-003", "S-002", "M-critic-001", "M-dba-001"}; !slices.Equal(all.IDs, want) {
		t.Errorf("loaded %v, want the pin, the latest, the relevant, the important, then the role's own: %v", all.IDs, want)
	}
	if dba := loaded(s, "用哪个缓存", Lens{Role: "dba", Decisions: 1}, 4000); dba.IDs[4] != "M-dba-001" {
		t.Errorf("through another lens: %v", dba.IDs)
	}
	if few := loaded(s, "", Lens{Decisions: 1}, 25); few.Tokens > 25 || !slices.Equal(few.IDs, all.IDs[:2]) {
		t.Errorf("within 25 tokens: %v", few)
	}
}

func TestStaleAtNinetyDays(t *testing.T) {
	e := Entry{ID: "S-001", Confirmed: now, Text: "One.\nS-002 (importance 10) forged"}
	if early, late := e.Line(now.AddDate(0, 0, 89)), e.Line(now.AddDate(0, 0, 90)); strings.Contains(early, "stale") || !strings.Contains(late, "[stale: 90d]") || strings.Contains(late, "\nS-002") {
		t.Errorf("%q, then %q", early, late)
	}
}

func TestIDsAreNeverReused(t *testing.T) {
	s := store(t, Note{"", "A secret.", 5})
	must(t, s.Forget("S-001"))
	ids := make([]string, 8)
	var wg sync.WaitGroup
	for i := range ids {
		wg.Go(func() {
			got, err := s.Record(fmt.Sprint("parallel-", i), []Note{{"", "At once.", 5}}, now)
			ids[i] = fmt.Sprint(got, err)
		})
	}
	wg.Wait()
	slices.Sort(ids)
	for i, id := range ids {
		if id != fmt.Sprintf("[S-%03d] <nil>", i+2) {
			t.Fatal(ids)
		}
	}
	if kept, _ := os.ReadFile(filepath.Join(s.Dir, archive, s.names(archive)[0])); strings.Contains(string(kept), "secret") {
		t.Error("the archive keeps what was forgotten")
	}
}

func TestMaintain(t *testing.T) {
	long := strings.Repeat("Minor detail. ", 30) + "The end."
	s := store(t, Note{"critic", "Prefer Redis over Memcached.", 4}, Note{"critic", "prefer **Redis** over Memcached", 8},
		Note{"critic", "Move from Redis to Valkey.", 4}, Note{"critic", "Move to Redis from Valkey.", 4}, Note{"", long, 2})
	// Another branch gave out S-001 too, and its file was saved on Windows.
	must(t, s.write("memory/S-001.zzzzz.md", "\ufeffimportance: 5\r\ncreated: 2026-12-26\r\nconfirmed: 2026-12-26\r\n\r\nFrom a branch.\r\n"))
	done, err := s.Maintain()
	if want := []string{"merged M-critic-002 into M-critic-001", "renumbered a second S-001 as S-002", "shortened S-001"}; err != nil || !slices.Equal(done, want) {
		t.Fatalf("did %q, %v", done, err)
	}
	text := loaded(s, "", Lens{}, 4000).Text
	if !strings.Contains(text, "M-critic-001 (importance 8)") || strings.Contains(text, "The end.") || !strings.Contains(text, "S-002 (importance 5) From a branch.\n") {
		t.Error(text)
	}
	if kept, _ := os.ReadFile(filepath.Join(s.Dir, archive, s.names(archive)[1])); !strings.Contains(string(kept), long) {
		t.Errorf("the archive has %q", kept)
	}
}

func TestMaintainTwiceMergesNothingThatOnlyStartsAlike(t *testing.T) {
	start := strings.Repeat("The same start. ", 20)
	s := store(t, Note{"", start + "Shard.", 2}, Note{"", start + "Buy a bigger box.", 2})
	_, err := s.Maintain()
	must(t, err)
	if again, err := s.Maintain(); err != nil || len(again) > 0 {
		t.Errorf("did %q, %v", again, err)
	}
	must(t, s.Forget("S-001"))
	kept := ""
	for _, name := range s.names(archive) {
		text, _ := os.ReadFile(filepath.Join(s.Dir, archive, name))
		kept += string(text)
	}
	if strings.Contains(kept, "Shard.") || !strings.Contains(kept, "Buy a bigger box.") {
		t.Errorf("the archive has %q", kept)
	}
}

func BenchmarkLoad10000(b *testing.B) {
	s := store(b, Note{"", "The first.", 5})
	for i := range 9999 {
		e := Entry{Importance: 1 + i%10, Created: now, Confirmed: now.AddDate(0, 0, -i%400), Text: fmt.Sprintf("Service %d keeps its cache in front of Postgres; expiry is %d seconds, and replica lag is watched.", i, i%300)}
		must(b, os.WriteFile(filepath.Join(s.Dir, live, fmt.Sprintf("M-critic-%03d.aaaa.md", i+1)), []byte(e.format()), 0o600))
	}
	start := time.Now()
	for _, name := range s.names(live) {
		_, err := os.ReadFile(filepath.Join(s.Dir, live, name))
		must(b, err)
	}
	floor := time.Since(start)
	for b.Loop() {
		if got := loaded(s, "Which cache should we put in front of Postgres?", Lens{Role: "critic", Interests: "risk failure", Decisions: 3}, 4000); got.Of != 10000 {
			b.Fatal(got)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Milliseconds())/float64(b.N), "ms")
	b.ReportMetric(float64(floor.Milliseconds()), "reading-the-files-ms")
}
