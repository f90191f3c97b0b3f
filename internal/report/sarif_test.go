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
	for want, findings := range map[string][]record.Finding{
		`[true,"warning"]`: {found("F1", record.Confirmed, "a.go", 6, "Wrong.")},
		`[false,"error"]`:  nil,
	} {
		run := sarifOf(t, record.Review{Gaps: gaps, Findings: findings})
		if got := run.Get("invocations.0.[executionSuccessful,toolExecutionNotifications.0.level]").Raw; got != want {
			t.Errorf("got %s, want %s", got, want)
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
