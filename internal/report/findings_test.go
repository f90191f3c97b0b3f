package report

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"council/internal/record"
)

const attached = `Base: 1111
Head: 2222

Commit messages:
+++ b/quoted.go
@@ -1 +1,99 @@

diff --git a/a.go b/a.go
--- a/a.go
+++ b/a.go
@@ -1,7 +1,7 @@ with more context than GitHub's
 1
 2
 3
 4
 5
--- old
+++ b/no-header.go
 7
@@ -20,2 +20 @@
 20
-gone
\ No newline at end of file
diff --git a/deleted b/deleted
--- a/deleted
+++ /dev/null
@@ -1 +0,0 @@
-x
diff --git "a/\303\251" "b/\303\251"
--- /dev/null
+++ "b/\303\251"
@@ -0,0 +1 @@
+x
diff --git a/b c b/b c
--- /dev/null
` + "+++ b/b c\t" + `
@@ -0,0 +1 @@
+x
`

func found(id string, status record.Standing, path string, line int, why string, says ...string) record.Finding {
	r := record.Report{By: "Ann", Severity: "high", Path: path, Line: line, Anchored: line > 0, Code: "x",
		Title: "Title of " + id, Why: why, Fix: "Mend it."}
	f := record.Finding{ID: id, Status: status, Report: r, Reports: []record.Report{r}}
	for _, s := range says {
		f.Checks = append(f.Checks, record.Check{By: "Bob", Says: s, Evidence: "Why " + s})
	}
	return f
}

func reviewOf(r record.Review) (*record.Run, Digest, Loader) {
	run := &record.Run{Outcome: &record.Outcome{Status: record.Done, Review: &r, Summary: "So."}}
	run.Attachments = []record.Attachment{{Path: "diff"}}
	run.Change = &record.Change{Base: "1111", Head: "2222", Of: record.OfCommit, Files: []record.ChangedFile{{Path: "a.go"}}}
	load := func(path string) string { return map[string]string{"diff": attached, record.TaskFile: "Review."}[path] }
	return run, NewDigest(run, record.Done, load), load
}

func TestTheLinesThatTakeAComment(t *testing.T) {
	run, _, load := reviewOf(record.Review{})
	want := map[spot]bool{{"a.go", 6, true}: true, {"a.go", 21, true}: true, {"deleted", 1, true}: true}
	for path, lines := range map[string][]int{"a.go": {3, 4, 5, 6, 7, 20}, "é": {1}, "b c": {1}} {
		for _, line := range lines {
			want[spot{path, line, false}] = true
		}
	}
	if got := commentable(hunks(run, load)); !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestOnlyAPassIsGood(t *testing.T) {
	for verdict, tone := range map[string]Tone{record.Pass: Good, record.Fail: Bad, record.Incomplete: Mixed} {
		if _, d, _ := reviewOf(record.Review{Verdict: verdict}); d.Tone != tone || d.Label != verdict {
			t.Errorf("%s is %s, %q", verdict, d.Tone, d.Label)
		}
	}
}

func TestEachFindingHasItsPlace(t *testing.T) {
	run, d, load := reviewOf(record.Review{Verdict: record.Fail, Findings: []record.Finding{
		found("F1", record.Disputed, "a.go", 6, "f{0}", "CONFIRMED", "REFUTED"),
		found("F2", record.Confirmed, "a:b c.go", 12, "Outside the diff.", "CONFIRMED"),
		found("F3", record.Unconfirmed, "../elsewhere", 0, "Nowhere."),
		found("F4", record.Refuted, "a.go", 6, "Not so.", "REFUTED", "REFUTED"),
	}})
	github, _ := GitHub(run, d, load)
	sarif, _ := SARIF(run, d, load)
	for _, c := range []struct{ text, path, want string }{
		{github, "[commit_id,event,comments.#.line,comments.#.side]", `["2222","COMMENT",[6],["RIGHT"]]`},
		{sarif, "runs.0.results.#.properties.id", `["F1","F2","F3"]`},
		{sarif, "runs.0.results.#.locations.0.physicalLocation.artifactLocation.uri", `["a.go","./a:b%20c.go","a.go"]`},
		{sarif, "runs.0.results.#.locations.0.physicalLocation.region.startLine", `[6,12]`},
	} {
		if got := gjson.Get(c.text, c.path).Raw; got != c.want {
			t.Errorf("%s is %s", c.path, got)
		}
	}
	inline, _, _ := strings.Cut(gjson.Get(github, "comments.0.body").Str, "<details>")
	_, folded, _ := strings.Cut(Comment(run, d, load), "<details><summary>1 finding")
	body := gjson.Get(github, "body").Str
	for text, wants := range map[string][]string{
		inline: {"Disputed: found by 1, confirmed by 1, refuted by 1.", "Why CONFIRMED", "Why REFUTED"},
		body:   {"Title of F2", "`../elsewhere` (unanchored"},
		folded: {"Title of F4", "Why REFUTED"},
		sarif:  {"f{{0}}"},
	} {
		if i := slices.IndexFunc(wants, func(w string) bool { return !strings.Contains(text, w) }); i >= 0 {
			t.Errorf("no %q in\n%s", wants[i], text)
		}
	}
	if strings.Contains(body, "Title of F1") || strings.Contains(github, "Title of F4") {
		t.Errorf("a finding is posted twice, or though refuted:\n%s", github)
	}
}

func TestAHugeReviewFitsAndSaysWhatItLacks(t *testing.T) {
	r := record.Review{Verdict: record.Fail}
	for i := range 300 {
		r.Findings = append(r.Findings, found(fmt.Sprint("F", i+1), record.Unconfirmed, "a.go", 6, strings.Repeat("é word ", 300)))
	}
	r.Findings[0].Why = strings.Repeat("long ", commentSize/4)
	text, _ := GitHub(reviewOf(r))
	var got pullReview
	if err := json.Unmarshal([]byte(text), &got); err != nil || len(got.Comments) != mostComments {
		t.Fatalf("%d comments (%v)", len(got.Comments), err)
	}
	lacking := fmt.Sprintf("lacks the last %d findings", len(r.Findings)-mostComments-strings.Count(got.Body, "\n### F"))
	if len(got.Body) > commentSize || len(got.Body) < commentSize*9/10 || len(got.Comments[0].Body) > commentSize ||
		!strings.Contains(got.Body, lacking) {
		t.Errorf("the body has %d bytes, the first comment %d; it should say that it %s", len(got.Body), len(got.Comments[0].Body), lacking)
	}
}

func TestAFindingInADecodedFileGoesInTheBody(t *testing.T) {
	run, d, load := reviewOf(record.Review{Findings: []record.Finding{found("F1", record.Confirmed, "a.go", 6, "So.")}})
	run.Change.Files[0].Decoded = true
	text, _ := GitHub(run, d, load)
	if gjson.Get(text, "comments.#").Int() != 0 || !strings.Contains(gjson.Get(text, "body").Str, "Title of F1") {
		t.Errorf("got %s", text)
	}
}
