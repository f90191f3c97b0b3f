package findings

import (
	"testing"
	"testing/fstest"

	"council/internal/diff"
	"council/internal/record"
)

func closing(line int, above, code, below string) record.Finding {
	r := record.Report{
		Path: "a.go", Line: line, Anchored: true, Code: code, Title: "Error is ignored",
		Hunk: diff.Hunk{{New: line - 1, Text: above}, {New: line, Text: code}, {New: line + 1, Text: below}},
	}
	return record.Finding{ID: "F1", Report: r, Reports: []record.Report{r}}
}

func TestWhatADismissalHoldsFor(t *testing.T) {
	dismissed := closing(5, "read()", "f.Close()", "return")
	merged := closing(5, "read()", "f.Close()", "return")
	merged.Reports = append(merged.Reports, record.Report{Path: "a.go", Code: "other()", Title: "It leaks"})
	absorbed := merged
	absorbed.Status = record.Dismissed
	for name, c := range map[string]struct {
		record.Finding
		want bool
	}{
		"moved and indented":       {closing(9, "log()", "\tf.Close()", "return"), true},
		"the same text elsewhere":  {closing(9, "write()", "f.Close()", "sync()"), false},
		"merged with another":      {merged, false},
		"dismissed in other words": {absorbed, true},
	} {
		if got := Dismisses(dismissed, c.Finding, nil); got != c.want {
			t.Errorf("%s: dismissed is %t", name, got)
		}
	}
}

func TestADismissalSparesATwinOfItsLine(t *testing.T) {
	first, twin := closing(5, "read()", "f.Close()", "return"), closing(9, "read()", "f.Close()", "return")
	if all := []record.Finding{first, twin}; !Dismisses(first, first, all) || Dismisses(first, twin, all) {
		t.Error("in a finished review, it does not hold for its own finding alone")
	}
	moved, near := closing(25, "read()", "f.Close()", "return"), closing(6, "write()", "f.Close()", "return")
	if all := []record.Finding{near, moved}; Dismisses(first, near, all) || !Dismisses(first, moved, all) {
		t.Error("it goes to a twin that is nearer to its old line")
	}
	for _, id := range []string{"", "F2"} { // reported anew, or carried into a follow-up
		twin.ID = id
		r := review{waivers: []record.Finding{first}}
		if left := r.unwaived([]record.Finding{first, twin}); len(left) != 1 || left[0].Line != 9 {
			t.Errorf("with the id %q, %v is left", id, left)
		}
	}
}

func TestADismissalWithNoLineEndsWhenItsFileChanges(t *testing.T) {
	in := func(content string) record.Finding {
		r := record.Report{Path: "a.go", Title: "It has no test"}
		return record.Finding{Report: tree{files: fstest.MapFS{"a.go": {Data: []byte(content)}}}.anchor(r).of(r)}
	}
	followedUp := in("y")
	followedUp.Reports = []record.Report{in("x").Report}
	if !Dismisses(in("x"), in("x"), nil) || Dismisses(in("x"), in("y"), nil) || Dismisses(in("x"), followedUp, nil) {
		t.Error("it does not hold for the same file alone")
	}
}

// listener is a source that finds every quote where it was, and counts the waivers of each question.
type listener struct {
	source
	told []int
}

func (*listener) dropped() []string { return nil }

func (*listener) prove([]string, []record.Experiment, bool) []record.Experiment { return nil }

func (*listener) anchor(_ string, reports []record.Report) []place {
	return []place{{Path: reports[0].Path, Line: reports[0].Line, Anchored: true, Code: reports[0].Code}}
}

func (l *listener) hear(q question) []hearing {
	l.told = append(l.told, len(q.waivers))
	return nil
}

func TestEveryPartKnowsEveryDismissal(t *testing.T) {
	l := &listener{}
	conduct(l, subject{
		settings: record.Settings{Quick: true}, change: record.Change{Files: []record.ChangedFile{{Path: "a.go"}}},
		patches: []string{"", "--- a/a.go\n+++ b/a.go\n@@ -1 +1 @@\n-x\n+y\n"}, dismissed: []record.Finding{closing(5, "", "f.Close()", "")},
	})
	if len(l.told) != 2 || l.told[0] != 1 {
		t.Errorf("the parts were told of %v dismissals", l.told)
	}
}
