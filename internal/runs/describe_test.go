package runs

import (
	"path/filepath"
	"testing"

	"council/internal/journal"
)

func TestAStoredRunsGistIsThatOfItsWholeRecord(t *testing.T) {
	journals, _ := filepath.Glob("../../cmd/council/testdata/format*/*/" + journal.Name)
	finished := 0
	for _, file := range journals {
		r, err := Read(filepath.Dir(file))
		if err != nil {
			t.Fatal(err)
		}
		if r.Outcome == nil {
			continue
		}
		finished++
		if got, want := storedGist(r.Dir), r.Digest().Gist(r.Run); got != want || got.Label == "" || got.Summary == "" {
			t.Errorf("%s:\n%+v, want\n%+v", r.Dir, got, want)
		}
	}
	if finished < 8 {
		t.Errorf("only %d runs were compared", finished)
	}
}
