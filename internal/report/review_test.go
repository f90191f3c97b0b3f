package report

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"council/internal/prose"
	"council/internal/record"
)

func TestWhichOtherReportsAreNamed(t *testing.T) {
	for _, c := range []struct {
		title string
		line  int
		want  []string
	}{
		{"Missing check for a nil user", 6, nil},
		{"The nil user checks are missing", 6, nil},
		{"Missing check for a nil order", 6, []string{"Missing check for a nil order"}},
		{"Missing check for a nil user", 9, []string{"Missing check for a nil user (`a.go:9`)"}},
	} {
		f := found("F1", record.Confirmed, "a.go", 6, "So.")
		f.Title = "Missing check for a nil user"
		f.Reports = []record.Report{f.Report, {By: "Bob", Path: "a.go", Line: c.line, Title: c.title}}
		if got := also(f); !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestTheExportsOfAReviewInParts(t *testing.T) {
	removed, older := found("F1", record.Confirmed, "a.go", 21, "Gone."), found("F2", record.Confirmed, "a.go", 6, "Old.")
	deleted := found("F3", record.Confirmed, "deleted", 1, "All gone.")
	removed.Old, deleted.Old, older.Origin = true, true, record.Older
	removed.Reports = append(removed.Reports,
		record.Report{By: "Bob", Turn: "find/bob", Why: "Zebras.", Proof: &record.Proof{Script: "false"}})
	run, d, _ := reviewOf(record.Review{Findings: []record.Finding{removed, older, deleted}})
	run.Change.Parts = []string{"1", "2"}
	load := func(path string) string {
		at := strings.Index(attached, "diff --git a/deleted")
		return map[string]string{"1": attached[strings.Index(attached, "diff --git"):at], "2": attached[at:]}[path]
	}
	github, _ := GitHub(run, d, load)
	sarif, _ := SARIF(run, d, load)
	result, _ := prose.JSON(NewResult("", run, record.Done, load))
	for _, c := range []struct{ text, path, want string }{
		{github, "comments.#.[line,side]", `[[21,"LEFT"],[1,"LEFT"]]`},
		{sarif, "runs.0.results.#.[level,locations.0.physicalLocation.region.startLine]", `[["error",20],["error"],["note",6]]`},
		{result, "findings.#.[origin,side,reports.#,proof.script]", `[["new","old",2,"false"],["older","new",1],["new","old",1]]`},
		{result, "findings.1.proof", "null"},
	} {
		if got := gjson.Get(c.text, c.path).Raw; got != c.want {
			t.Errorf("%s is %s", c.path, got)
		}
	}
	for _, text := range []string{github, sarif, result} {
		if !strings.Contains(text, "Zebras.") || !strings.Contains(text, "Old.") || strings.Contains(text, "find/bob") {
			t.Errorf("a report is missing, or has its turn:\n%s", text)
		}
	}
	if !strings.Contains(sarif, "removed line 21") {
		t.Errorf("SARIF is silent about the removed line:\n%s", sarif)
	}
}

func TestTwentyFiveLongFindingsAllFitASmallResult(t *testing.T) {
	const size = 32000
	var r record.Review
	for i := range 25 {
		f := found(fmt.Sprint("F", i+1), record.Confirmed, "a.go", 6, strings.Repeat("word ", 500), "CONFIRMED")
		f.Reports = slices.Repeat(f.Reports, 3)
		r.Findings = append(r.Findings, f)
	}
	run, d, load := reviewOf(r)
	result := NewResult("", run, record.Done, load)
	abridged := result.Abridge(size)
	encoded, _ := prose.JSON(result.Findings)
	for _, text := range []string{encoded, Within(size, run, d, load)} {
		if !abridged || len(text) > size || !strings.Contains(text, "Title of F25") {
			t.Errorf("%d bytes, which end in %s", len(text), text[len(text)-300:])
		}
	}
}

func TestTheStoryOfAReview(t *testing.T) {
	for protocol, want := range map[string]string{
		"review/1": "alone, in 2 parts, then tried to refute", "review/2": "alone, in 2 parts, from different angles. Then each checked",
	} {
		run, _, load := reviewOf(record.Review{Findings: []record.Finding{found("F1", record.Confirmed, "a.go", 6, "So.", "CONFIRMED")}})
		run.Protocol, run.Change.Parts, run.Verdict, run.Turns = protocol, []string{"1", "2"}, &record.Verdict{}, map[string]*record.Turn{}
		for i, seat := range []string{"Ann", "Bob", "Ann", "Bob"} {
			id := fmt.Sprint(i)
			run.Turns[id], run.Verdict.Reviews = &record.Turn{Sent: record.Sent{Seat: seat}}, append(run.Verdict.Reviews, id)
		}
		if got := NewDigest(run, record.Done, load).Story; !strings.HasPrefix(got, "2 AI models") || !strings.Contains(got, want) {
			t.Errorf("%s: %s", protocol, got)
		}
	}
}

func TestARepeatedGapIsSaidOnce(t *testing.T) {
	gaps := []record.Quote{{By: "Ann", Turn: "1", Text: "x"}, {By: "Ann", Turn: "2", Text: "x"}, {By: "Bob", Text: "x"}}
	if _, d, _ := reviewOf(record.Review{Gaps: gaps}); len(d.Review.Gaps) != 2 {
		t.Errorf("got %v", d.Review.Gaps)
	}
}

func TestADeletionThatDidNotFitIsNotCalledNeedless(t *testing.T) {
	left := []record.ChangedFile{{Path: "auth.go", Reason: record.LeftDeleted}, {Path: "logo.png", Reason: record.LeftBinary}}
	want := []string{"Needed no reading: `logo.png` (binary).", "Not shown, for lack of room: `auth.go` (deleted)."}
	if got := scope(record.Change{LeftOut: left})[2:]; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAProofThatFailsOnWhollyNewCodeIsShown(t *testing.T) {
	for _, c := range []struct {
		before, after int
		shown         bool
	}{{2, 1, true}, {127, 1, true}, {-1, 1, true}, {2, 0, false}, {2, 2, false}, {0, 0, false}} {
		stored := found("F1", record.Confirmed, "a.go", 6, "So.")
		ran := record.Experiment{Script: "./new", Before: &record.ScriptRun{Exit: c.before}, After: record.ScriptRun{Exit: c.after}}
		stored.Reports[0].Proof = ran.Proof()
		f := newFinding(record.Start{}, stored)
		said := strings.HasPrefix(f.Support, "Its proof fails after the change, and could not tell before it.")
		if inCase := f.Case[len(f.Case)-1].By == "The proof"; said != c.shown || inCase != c.shown {
			t.Errorf("%+v: %s %v", c, f.Support, f.Case)
		}
	}
}
