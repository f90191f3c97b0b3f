package report

import (
	"strings"
	"testing"

	"council/internal/record"
)

// fixOf is the digest and the report of a fix that was asked to mend F1.
func fixOf(o record.Outcome) (Digest, string) {
	o.Status, o.Short = record.Done, o.Short || o.Inspection.Verdict != record.Pass
	run := &record.Run{Outcome: &o}
	run.Settings.Pattern, run.Settings.FailOn = "fix", "high"
	load := func(path string) string {
		return map[string]string{record.EarlierFindingsFile: `{"findings":[{"id":"F1"}]}`}[path]
	}
	d := NewDigest(run, record.Done, load)
	return d, Markdown(run, d, load, "")
}

func carried(id, severity string, status record.Standing, says ...string) record.Finding {
	f := found(id, status, "a.go", 6, "So.", says...)
	f.Earlier, f.Severity = true, severity
	return f
}

func TestALesserFindingOfAnEarlierAttemptIsNoDissent(t *testing.T) {
	d, text := fixOf(record.Outcome{Inspection: &record.Review{
		Verdict:  record.Pass,
		Fixed:    []record.Finding{carried("F1", "high", record.Fixed, "FIXED")},
		Findings: []record.Finding{carried("F2", "low", record.Confirmed, "PRESENT")},
	}})
	if d.Label != "Fixed" || strings.Contains(text, "not fixed") || len(d.Open) != 1 || !strings.Contains(text, "Title of F1") {
		t.Errorf("got\n%s", text)
	}
}

func TestALowFindingThatWasToBeMendedIsADissent(t *testing.T) {
	d, text := fixOf(record.Outcome{Inspection: &record.Review{
		Verdict: record.Fail, Findings: []record.Finding{carried("F1", "low", record.Confirmed, "PRESENT")},
	}})
	if len(d.Dissents) != 1 || !strings.Contains(text, "not fixed") || !strings.Contains(d.Objections, d.Dissents[0].Title) {
		t.Errorf("got\n%s", text)
	}
}

func TestABuildIsNotBlamedForAnOlderFinding(t *testing.T) {
	older := found("F2", record.Confirmed, "a.go", 6, "So.")
	older.Origin = record.Older
	d, text := fixOf(record.Outcome{Inspection: &record.Review{Verdict: record.Pass, Findings: []record.Finding{older}}})
	if len(d.Open) != 1 || d.Open[0].Title != OlderTitle || !strings.Contains(strings.ToLower(text), "older than the change") {
		t.Errorf("got\n%s", text)
	}
}

func TestSilenceDoesNotShowThatAFindingIsNotFixed(t *testing.T) {
	_, text := fixOf(record.Outcome{Inspection: &record.Review{
		Verdict: record.Incomplete, Findings: []record.Finding{carried("F1", "high", record.Unconfirmed)},
	}})
	if strings.Contains(text, "not fixed") || !strings.Contains(text, "not checked") || !strings.Contains(text, "Nobody checked whether") {
		t.Errorf("got\n%s", text)
	}
}

func TestAnIncompleteReviewSoftensNoLabel(t *testing.T) {
	for want, o := range map[string]record.Outcome{
		"mixed: The change is not fully reviewed": {},
		"bad: Short of what was asked":            {Short: true, Unfinished: true},
		"bad: The check fails":                    {Short: true, Check: record.CheckFails},
	} {
		o.Inspection = &record.Review{Verdict: record.Incomplete}
		if d, _ := fixOf(o); string(d.Tone)+": "+d.Label != want {
			t.Errorf("got %s: %s, want %s", d.Tone, d.Label, want)
		}
	}
}
