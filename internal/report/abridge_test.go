package report

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"council/internal/prose"
	"council/internal/record"
)

func TestManyGapsLeaveRoomForTheFindings(t *testing.T) {
	r := record.Review{Findings: []record.Finding{found("F1", record.Confirmed, "a.go", 6, "The reason.")}}
	for i := range 400 {
		r.Gaps = append(r.Gaps, record.Quote{By: fmt.Sprint("Seat ", i), Text: strings.Repeat("unread.go ", 200)})
	}
	run, d, load := reviewOf(r)
	for _, size := range []int{commentSize, 8000} {
		text := Within(size, run, d, load)
		if len(text) > size || !strings.Contains(text, "The reason.") || !strings.Contains(text, "And 390 more gaps.") {
			t.Errorf("%d bytes for a size of %d, which end in %s", len(text), size, text[len(text)-900:])
		}
	}
}

func TestALongQuoteLeavesRoomForTheOtherFindings(t *testing.T) {
	pasted := found("F1", record.Confirmed, "a.go", 0, "Nowhere.")
	pasted.Code = strings.Repeat("a line\n", commentSize/4)
	text := Comment(reviewOf(record.Review{Findings: []record.Finding{pasted, found("F2", record.Confirmed, "a.go", 6, "The reason.")}}))
	if len(text) > commentSize || !strings.Contains(text, "The reason.") || !strings.Contains(text, " …\n```") {
		t.Errorf("got %.3000s", text)
	}
}

func TestACutLeavesNoPartOfAKey(t *testing.T) {
	key := "ghp_" + strings.Repeat("aB3dE9xQ7", 4)
	across := func(at int) string { return strings.Repeat(".", at-31) + " " + key + strings.Repeat(" word", 4000) }
	for _, at := range []int{shortPassage, 2 * shortPassage, longPassage} {
		for _, size := range []int{1500, 3000, 9000} {
			f := found("F1", record.Confirmed, "a.go", 0, across(at))
			f.Code = across(at)
			run, d, load := reviewOf(record.Review{Findings: []record.Finding{f}})
			result := NewResult("", run, record.Done, load)
			result.Abridge(size)
			encoded, _ := prose.JSON(result)
			if strings.Contains(Within(size, run, d, load)+encoded, key[:20]) {
				t.Errorf("a key across byte %d shows at a size of %d", at, size)
			}
		}
	}
}

func TestAResultLosesTheFindingsThatFailNothingFirst(t *testing.T) {
	findings := []record.Finding{
		found("F1", record.Refuted, "a.go", 6, "So."), found("F2", record.Dismissed, "a.go", 6, "So."),
		found("F3", record.Confirmed, "a.go", 6, "So."), found("F4", record.Confirmed, "a.go", 6, "So."),
		found("F5", record.Confirmed, "a.go", 6, "So."),
	}
	findings[2].Origin, findings[3].Severity, findings[4].Severity = record.Older, "medium", "low"
	r := Result{Findings: newFindings(findings)}
	for i := range r.Findings {
		r.Findings[i].Reports = nil
	}
	for _, want := range [][]string{{"F1", "F3", "F4", "F5"}, {"F3", "F4", "F5"}, {"F4", "F5"}, {"F4"}} {
		whole, _ := prose.JSON([][]finding{r.Findings, r.Fixed})
		r.Abridge(len(whole) - 1)
		if !slices.EqualFunc(r.Findings, want, func(f finding, id string) bool { return f.ID == id }) {
			t.Fatalf("want %v, got %+v", want, r.Findings)
		}
	}
}

func TestAShortenedPurposeLeavesNoPartOfAKey(t *testing.T) {
	key := "ghp_" + strings.Repeat("aB3dE9xQ7", 4)
	run := &record.Run{Path: []string{"try"}, Scripts: map[string]record.Experiment{"try": {Purpose: strings.Repeat("word ", 26) + key}}}
	if lines, _ := tried(run); len(lines) != 1 || strings.Contains(lines[0], key[:20]) {
		t.Errorf("got %q", lines)
	}
}
