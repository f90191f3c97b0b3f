package report

import (
	"testing"

	"github.com/tidwall/gjson"

	"council/internal/record"
)

func sarifOf(t *testing.T, r record.Review) gjson.Result {
	t.Helper()
	text, err := SARIF(reviewOf(r))
	if err != nil {
		t.Fatal(err)
	}
	return gjson.Get(text, "runs.0")
}

func TestAGapFailsASARIFRunOnlyIfItHasNoResults(t *testing.T) {
	gaps := []record.Quote{{By: "Ann", Text: "read only a part"}}
	fresh, older := found("F1", record.Confirmed, "a.go", 6, "Wrong."), found("F1", record.Confirmed, "a.go", 6, "Long wrong.")
	older.Origin = record.Older
	for _, c := range []struct {
		findings []record.Finding
		want     string
	}{
		{[]record.Finding{fresh}, `[true,"warning"]`},
		{[]record.Finding{older}, `[true,"warning"]`},
		{nil, `[false,"error"]`},
	} {
		run := sarifOf(t, record.Review{Gaps: gaps, Findings: c.findings})
		if got := run.Get("invocations.0.[executionSuccessful,toolExecutionNotifications.0.level]").Raw; got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestAnAlertKeepsItsIdentityAndSharesItWithNoOther(t *testing.T) {
	results := func(severity string, line int) gjson.Result {
		findings := []record.Finding{
			found("F1", record.Confirmed, "a.go", line, "One."),
			found("F2", record.Confirmed, "a.go", line, "Another on the same line."),
			found("F3", record.Confirmed, "a.go", 0, "Nowhere."),
		}
		for i := range findings {
			findings[i].Severity = severity
		}
		return sarifOf(t, record.Review{Findings: findings}).Get("results")
	}
	const identity = "#.[ruleId,partialFingerprints]"
	before, after := results("high", 6), results("low", 9)
	if before.Get(identity).Raw != after.Get(identity).Raw {
		t.Errorf("graded anew and moved, %s became %s", before.Get(identity), after.Get(identity))
	}
	if own := before.Get("#.partialFingerprints.primaryLocationLineHash").Array(); len(own) != 2 || own[0].Str == own[1].Str {
		t.Errorf("the findings that an upload cannot tell apart have %v", own)
	}
}

func TestFindingsOnEqualLinesKeepTheirIdentitiesInAnyOrder(t *testing.T) {
	first, beside := found("F1", record.Confirmed, "a.go", 6, "One."), found("F2", record.Confirmed, "a.go", 6, "On the same line.")
	below := found("F3", record.Confirmed, "a.go", 20, "On a line with the same text.")
	before := sarifOf(t, record.Review{Findings: []record.Finding{first, beside, below}})
	first.Origin = record.Older
	after := sarifOf(t, record.Review{Findings: []record.Finding{first, below, beside}})
	for id, overridden := range map[string]bool{"F1": false, "F2": true, "F3": false} {
		prints := `results.#(properties.id=="` + id + `").partialFingerprints`
		if was, is := before.Get(prints), after.Get(prints); was.Raw != is.Raw || is.Get("primaryLocationLineHash").Exists() != overridden {
			t.Errorf("%s had %s, and has %s", id, was, is)
		}
	}
}
