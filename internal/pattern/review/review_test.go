package review

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"council/internal/record"
)

func TestAnchors(t *testing.T) {
	tree := fstest.MapFS{
		"pkg/store.go": {Data: []byte("package pkg\r\n\treturn nil\r\n\trows, err := db.Query(q + sort)\r\n\treturn nil\r\n")},
		"main.go":      {Data: []byte("serve()\n")},
		"cmd/main.go":  {Data: []byte("migrate()\n")},
	}
	for _, c := range []struct {
		path  string
		line  int
		quote string
		want  string
	}{
		{"pkg/store.go", 3, "rows, err := db.Query(q + sort)", "pkg/store.go:3 true"},
		{"pkg/store.go", 90, "+\trows, err := db.Query(q+sort)", "pkg/store.go:3 true"},
		{"b/pkg/store.go", 1, "db.Query(q + sort)", "pkg/store.go:3 true"},
		{"/tmp/snapshot/pkg/store.go", 5, "return nil", "pkg/store.go:4 true"},
		{"store.go", 2, "return nil\nrows, err", "pkg/store.go:2 true"},
		{"pkg/store.go", 2, "rows.Close()", "pkg/store.go:2 false"},
		{"pkg/store.go", 2, "", "pkg/store.go:2 false"},
		{"pkg/store.go", 1, "nil", "pkg/store.go:1 false"},
		{"main.go", 1, "migrate()", "cmd/main.go:1 true"},
		{"main.go", 1, "serve()", "main.go:1 true"},
		{"/tmp/snapshot/main.go", 1, "serve()", "main.go:1 true"},
		{"deleted/main.go", 1, "generate()", "deleted/main.go:1 false"},
		{"../../etc/passwd", 1, "root:x:0:0:root", "../../etc/passwd:1 false"},
	} {
		p := anchor(tree, []string{"pkg/store.go", "cmd/main.go"}, record.Report{Path: c.path, Line: c.line, Code: c.quote})
		if got := fmt.Sprintf("%s:%d %t", p.Path, p.Line, p.Anchored); got != c.want {
			t.Errorf("%+v: %s", c, got)
		}
	}
}

func TestAFindingInAnyFormatting(t *testing.T) {
	want := record.Report{Severity: "high", Path: "my pkg/a.go", Line: 12, Title: "It leaks: rows", Code: "rows := q()", Why: "On error.", Fix: "Close it."}
	for _, finding := range []string{
		"FINDING: [high] my pkg/a.go:12 - It leaks: rows\nQUOTE: rows := q()\nWHY: On error.\nFIX: Close it.",
		"**FINDING 1:** **[High]** `my pkg/a.go:12-14` — It leaks: rows\r\n**QUOTE:** `rows := q()`\r\n**WHY:** On error.\r\n**FIX:** Close it.\r\n\r\n---",
		"### Finding: high my pkg/a.go:L12: It leaks: rows\n- Quote:\n```go\nrows := q()\n```\n- Why: On error.\n- Fix: Close it.",
	} {
		reply := "READ: ALL\n" + finding + "\n" + endOfFindings
		got, err := readFind(reply, nil)
		if err != nil || !slices.Equal(got.Reports, []record.Report{want}) || len(doubts(reply)) > 0 {
			t.Errorf("%q reads as %+v, with %v and doubts %v", finding, got.Reports, err, doubts(reply))
		}
	}
}

func TestOnlyAPlainReplyPasses(t *testing.T) {
	for reply, doubtful := range map[string]bool{
		"READ: ALL\nFINDING: none":                      false,
		"**READ:** All.\n\n**FINDING:** None.":          false,
		"READ: PART - not the migration\nFINDING: none": false,
		"READ: ALL but the migration\nFINDING: none":    true,
		"FINDING: none": true,
		"READ: ALL\nFINDING: none, apart from the injection":  true,
		"READ: ALL\nFINDING: none\nWHY: though it may race":   true,
		"It drops the table.\nREAD: ALL\nFINDING: none":       true,
		"Do not merge.\nREAD: ALL\nFINDING: [low] a.go:1 - x": true,
	} {
		if got := doubts(reply + "\n" + endOfFindings); len(got) > 0 != doubtful {
			t.Errorf("%q has the doubts %v", reply, got)
		}
	}
}

func TestAnExaminationIsNotInterpreted(t *testing.T) {
	for line, want := range map[string]string{
		"F1: REFUTED - guarded": "REFUTED guarded", "- **F1:** **Confirmed** — see\n  line 3": "CONFIRMED see\n  line 3",
		"F1: NOT REFUTED": "", "F1: CONFIRMED|REFUTED|UNSURE - the evidence": "", "F1: partly": "", "F10: REFUTED - other": "",
	} {
		got, err := readExam(line+"\n"+endOfExamination, []string{"F1"})
		if said := strings.TrimSpace(got["F1"].Keyword + " " + got["F1"].Evidence); said != want || (err == nil) != (want != "") {
			t.Errorf("%q reads as %q, %v", line, said, err)
		}
	}
}

func TestStandings(t *testing.T) {
	for _, c := range []struct {
		finders int
		says    string
		want    record.Standing
	}{
		{2, "", record.Confirmed}, {1, "CONFIRMED UNSURE", record.Confirmed}, {1, "REFUTED REFUTED", record.Refuted},
		{1, "REFUTED UNSURE", record.Disputed}, {1, "REFUTED REFUTED CONFIRMED", record.Disputed}, {2, "REFUTED REFUTED", record.Disputed},
		{1, "UNSURE UNSURE", record.Unconfirmed}, {1, "", record.Unconfirmed},
	} {
		var f record.Finding
		for says := range strings.FieldsSeq(c.says) {
			f.Checks = append(f.Checks, record.Check{Says: says})
		}
		if got := standing(f, c.finders); got != c.want {
			t.Errorf("%+v: %s", c, got)
		}
	}
}
