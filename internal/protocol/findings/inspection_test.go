package findings

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"council/internal/record"
)

func TestAnInspectionCopiesNoSecret(t *testing.T) {
	t.Setenv("XDG_DATA_HOME", t.TempDir())
	dir, key := t.TempDir(), "ghp_"+"x7Kq2mVb9RtL4wZc8NdY3hFs6JpA1eGu5oXi"
	for name, text := range map[string]string{".env": "API_TOKEN=" + key, "app.py": "connect(host)"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	places, err := anchorMasked(dir, record.Change{}, nil, []record.Report{{Path: ".env", Code: "API_TOKEN="}, {Path: "app.py", Code: "connect(host)"}})
	if err != nil || strings.Contains(fmt.Sprint(places), key) || !places[1].Anchored {
		t.Errorf("the places are %v: %v", places, err)
	}
}

func TestAFixThatNobodyReviewedIsIncomplete(t *testing.T) {
	for want, checks := range map[string][]record.Check{record.Incomplete: nil, record.Fail: {{Says: "PRESENT"}}} {
		in := Inspections{demanded: []string{"F1"}}
		in.take(&review{Review: record.Review{Findings: []record.Finding{{ID: "F1", Earlier: true, Checks: checks}}}})
		if in.Last.Verdict != want {
			t.Errorf("after %v the verdict is %s, want %s", checks, in.Last.Verdict, want)
		}
	}
}

func TestASingleSeatsInspectionIsCounted(t *testing.T) {
	if got := InspectionTurns(0); got != 2 {
		t.Errorf("it takes %d turns", got)
	}
}
