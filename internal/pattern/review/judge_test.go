package review

import (
	"strings"
	"testing"

	"council/internal/record"
)

func TestWhatFailsAChange(t *testing.T) {
	for _, c := range []struct {
		severity string
		status   record.Standing
		gaps     int
		want     string
	}{
		{"high", record.Confirmed, 0, record.Fail}, {"high", record.Disputed, 0, record.Fail},
		{"high", record.Unconfirmed, 0, record.Fail}, {"critical", record.Disputed, 1, record.Fail},
		{"high", record.Refuted, 0, record.Pass}, {"medium", record.Confirmed, 0, record.Pass},
		{"high", record.Refuted, 1, record.Incomplete},
	} {
		f := record.Finding{Status: c.status, Report: record.Report{Severity: c.severity}}
		if got := (record.Review{Findings: []record.Finding{f}, Gaps: make([]record.Quote, c.gaps)}).Judge("high"); got != c.want {
			t.Errorf("%+v: %s", c, got)
		}
	}
}

func TestItTakesTwoToCallAFindingFixed(t *testing.T) {
	for says, fixed := range map[string]bool{
		"FIXED FIXED": true, "FIXED FIXED UNSURE": true, "FIXED": true, // a lone reviewer has nobody to agree with
		"FIXED UNSURE": false, "FIXED UNSURE UNSURE": false, "FIXED FIXED PRESENT": false, "UNSURE": false, "": false,
	} {
		e := evidence{earlier: []record.Finding{{ID: "F1", Report: record.Report{Severity: "high"}}}, places: []place{{}}}
		for word := range strings.FieldsSeq(says) {
			e.finds = append(e.finds, find{Read: "ALL", Earlier: map[string]said{"F1": {Keyword: word}}})
		}
		if r := e.judge("high"); (len(r.Fixed) == 1) != fixed || (r.Verdict == record.Pass) != fixed {
			t.Errorf("%q: %s, with %d fixed", says, r.Verdict, len(r.Fixed))
		}
	}
}
