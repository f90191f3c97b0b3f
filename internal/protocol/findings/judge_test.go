package findings

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"council/internal/diff"
	"council/internal/record"
	"council/internal/snapshot"
)

// unmoved is a source that leaves every report where it is.
func TestWhatItTakesToBeFixed(t *testing.T) {
	for says, want := range map[string]bool{
		"fixed fixed fixed": true, "fixed fixed unsure": true, "fixed": true,
		"fixed unsure": false, "fixed unsure unsure": false, "fixed fixed present": false, "unsure": false, "": false,
	} {
		var heard []hearing
		for word := range strings.FieldsSeq(says) {
			heard = append(heard, hearing{asked: []string{"F1"}, statement: statement{Earlier: []check{{ID: "F1", Says: word}}}})
		}
		var r review
		r.followUp([]record.Finding{{ID: "F1", Report: record.Report{Severity: "high"}}}, heard)
		if fixed := len(r.Fixed) == 1; fixed != want || (r.Judge("high") == record.Pass) != want {
			t.Errorf("after %q, fixed is %t and the verdict %s", says, fixed, r.Judge("high"))
		}
	}
}

func TestDenialsOfDifferentReportsDoNotAddUp(t *testing.T) {
	denied := func(by string) record.Finding {
		return judged(record.Finding{Reports: []record.Report{{By: "a", Origin: record.New}}, Checks: []record.Check{{By: by, Says: "REFUTED"}}})
	}
	if f := join(denied("b"), denied("c")); f.Status != record.Disputed {
		t.Errorf("it is %s", f.Status)
	}
}

func TestOnlyFilesThatNeedNoReadingMayBeLeftOut(t *testing.T) {
	change := record.Change{LeftOut: []record.ChangedFile{{Reason: record.LeftLock}, {Path: "clone", Reason: record.LeftRepository}}}
	if gaps := unseen(change, 1); len(gaps) != 1 || !strings.Contains(gaps[0].Text, "clone") {
		t.Errorf("the gaps are %v", gaps)
	}
}

func TestAnchors(t *testing.T) {
	const now = "def delete(user):\n    project.delete()\n\ndef rename(user):\n    require_admin(user)\n    name = name.strip()\n\n\n\nx = 1\n"
	const patch = "--- a/src/api.py\n+++ b/src/api.py\n@@ -1,3 +1,2 @@\n def delete(user):\n-    require_admin(user)\n     project.delete()\n" +
		"--- a/gone.py\n+++ /dev/null\n@@ -1 +0,0 @@\n-guard()\n"
	tr := tree{fstest.MapFS{"src/api.py": {Data: []byte(now)}}, []string{"src/api.py", "gone.py"}, map[string]string{"was.py": "src/api.py"}, diff.Parse(patch)}
	for _, c := range []struct {
		record.Report
		want string
	}{
		{record.Report{Path: "src/api.py", Line: 2, Old: true, Code: "require_admin(user)"}, "src/api.py:2 old"},
		{record.Report{Path: "src/api.py", Line: 2, Code: "-    require_admin(user)"}, "src/api.py:2 old"},
		{record.Report{Path: "src/api.py", Line: 5, Old: true, Code: "require_admin(user)"}, "src/api.py:5"},
		{record.Report{Path: "src/api.py", Line: 9, Old: true, Code: "require_admin(user)"}, "src/api.py:2 old"},
		{record.Report{Path: "src/api.py", Line: 1, Code: "require_admin( user )"}, "src/api.py:5"},
		{record.Report{Path: "was.py", Line: 2, Old: true, Code: "require_admin(user)"}, "src/api.py:2 old"},
		{record.Report{Path: "api.py", Line: 40, Code: "name.strip()"}, "src/api.py:6"},
		{record.Report{Path: "b/src/api.py:10", Line: 10, Code: "+x = 1"}, "src/api.py:10"},
		{record.Report{Path: "/snapshot/src/api.py", Line: 3, Code: "project.delete()\nmore"}, "src/api.py:2"},
		{record.Report{Path: "[api.py:10](/snapshot/src/api.py#L10)", Line: 10, Code: "x = 1"}, "src/api.py:10"},
		{record.Report{Path: "`src/api.py`", Line: 10, Code: "x = 1"}, "src/api.py:10"},
		{record.Report{Path: "gone.py", Line: 1, Code: "guard()"}, "gone.py:1 old"},
		{record.Report{Path: "src/api.py", Line: 7, Code: "nowhere"}, "src/api.py:7 unanchored"},
		{record.Report{Path: "../../etc/passwd", Line: 1, Code: "root:x:0:0"}, "../../etc/passwd:1 unanchored"},
	} {
		p := tr.anchor(c.Report)
		got := fmt.Sprint(p.Path, ":", p.Line, map[bool]string{true: " old"}[p.Old], map[bool]string{false: " unanchored"}[p.Anchored])
		if got != c.want {
			t.Errorf("%+v stands at %s, want %s", c.Report, got, c.want)
		}
	}
	const hunk = "[{1 1 def delete(user):} {2 0     require_admin(user)} {3 2     project.delete()} {4 3 } {5 4 def rename(user):}]"
	if got := fmt.Sprint(tr.anchor(record.Report{Path: "src/api.py", Line: 2, Code: "require_admin(user)"}).Hunk); got != hunk {
		t.Errorf("the hunk is %s", got)
	}
}

func TestALineThatMovedIsKnownByItsNeighbours(t *testing.T) {
	tr := tree{files: fstest.MapFS{"a.go": {Data: []byte("a()\nb()\nc()\nwrite()\nf.Close()\nsync()\nread()\nf.Close()\nreturn\n")}}}
	if got := tr.anchor(closing(5, "read()", "f.Close()", "return").Report); got.Line != 8 {
		t.Errorf("it is at line %d", got.Line)
	}
	if got := tr.anchor(closing(5, "write()", "f.Close()", "return").Report); got.Line != 5 {
		t.Errorf("after an edit below it, it is at line %d", got.Line)
	}
}

func TestAFileThatTheSnapshotSetAsideIsSearched(t *testing.T) {
	root := t.TempDir()
	if err := os.WriteFile(filepath.Join(root, "AGENTS.md"+snapshot.Inert), []byte("Run the tests.\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	places, err := anchorAll(root, record.Change{}, nil, []record.Report{{Path: "AGENTS.md", Code: "Run the tests."}})
	if err != nil || !places[0].Anchored {
		t.Errorf("the places are %v: %v", places, err)
	}
}
