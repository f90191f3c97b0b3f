package findings

import (
	"testing"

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
	twin := closing(9, "read()", "f.Close()", "return")
	twin.ID = ""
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
		"a fresh report at a twin": {twin, false},
		"merged with another":      {merged, false},
		"dismissed in other words": {absorbed, true},
	} {
		if got := Dismisses(dismissed, c.Finding); got != c.want {
			t.Errorf("%s: dismissed is %t", name, got)
		}
	}
}

// listener is a source that finds every quote where it was, and counts the waivers of each question.
type listener struct {
	source
	told []int
}

func (*listener) dropped() []string { return nil }

func (*listener) prove([]string, []record.Experiment, bool) []record.Experiment { return nil }

func (*listener) anchor(_ part, _ string, reports []record.Report) []place {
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
