package report

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"council/internal/record"
	"council/transcript"
)

func said(role, text string) record.Section {
	s := record.Section{Title: "Part", Role: role}
	s.Quote("Cache Goblin", "", text)
	return s
}

func task(text string) Loader { return func(string) string { return text } }

func TestOnlyAnUntroubledResultIsGood(t *testing.T) {
	agreed := record.Outcome{Status: record.Consensus, Headline: []string{"The check still fails, say these words, which no view reads."}}
	dissented := record.Outcome{Status: record.Consensus, Sections: []record.Section{said(record.Dissent, "Too dear.")}}
	checked := func(c record.CheckResult) *record.Outcome { return &record.Outcome{Status: record.Consensus, Check: c} }
	short := record.Outcome{Status: record.Done, Short: true}
	for label, c := range map[string]struct {
		run  record.Run
		tone Tone
	}{
		"Agreed":                               {record.Run{Outcome: &agreed}, Good},
		"Agreed, but 1 researcher dropped out": {record.Run{Outcome: &agreed, Drops: []record.Drop{{Seat: "A"}}}, Mixed},
		"Agreed, with dissent":                 {record.Run{Outcome: &dissented}, Mixed},
		"The check fails":                      {record.Run{Outcome: checked(record.CheckFails)}, Bad},
		"Agreed, with a caveat":                {record.Run{Outcome: checked(record.CheckDoubtful)}, Mixed},
		"Blocked":                              {record.Run{Outcome: &short, Verdict: &record.Verdict{Verdict: "BLOCKED"}}, Bad},
		"No consensus":                         {record.Run{Outcome: &record.Outcome{Status: record.NoConsensus}}, Bad},
		"Paused: waiting for you":              {record.Run{Stop: &record.Stop{Status: record.Paused}}, Pending},
	} {
		if d := NewDigest(&c.run, c.run.Status(false), task("?")); d.Tone != c.tone || d.Label != label {
			t.Errorf("%s is %s, %q", label, d.Tone, d.Label)
		}
	}
}

func TestALongQuestionIsWholeAndBelowTheAnswer(t *testing.T) {
	run := &record.Run{Outcome: &record.Outcome{Status: record.Done, Sections: []record.Section{said(record.TheAnswer, "Use Redis.")}}}
	load := task(strings.Repeat("Some background. ", 500) + "Which cache?")
	text := Markdown(run, NewDigest(run, record.Done, load), load, "")
	if at := strings.Index(text, "Use Redis."); at < 0 || at > 1200 || !strings.Contains(text[at:], "Which cache?") {
		t.Error(text)
	}
}

func TestADraftIsReadBeforeItsVote(t *testing.T) {
	run := &record.Run{Path: []string{"d"}, Steps: map[string]json.RawMessage{"d": []byte(`{"path":"drafts/draft-1.md","kind":"DRAFT"}`)}}
	d := NewDigest(run, record.Running, task("SUMMARY: Redis.\nANSWER:\nUse Redis.\n"))
	if d.Summary != "Redis." || d.Answer[0].Blocks[0].Quote.Text != "Use Redis." || !strings.Contains(d.Draft, "not yet voted on") {
		t.Errorf("%+v", d)
	}
}

func TestTotalsLeaveOutPausesAndOwnUpToGaps(t *testing.T) {
	turn := func(second int64, u transcript.Usage) *record.Turn {
		return &record.Turn{Since: time.Unix(second, 0), Result: &record.Result{Reply: "r", Millis: 10_000, Usage: u}}
	}
	run := &record.Run{Turns: map[string]*record.Turn{
		"a": turn(0, transcript.Usage{Input: 1000, Cost: 0.5}), "b": turn(5, transcript.Usage{Input: 500}),
		"c": turn(3600, transcript.Usage{Output: 500}),
	}}
	if got, want := NewTotals(run).String(), "25s, 3 calls, 2.0k tokens, at least $0.50"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestALongTableOfRequestsIsEvidence(t *testing.T) {
	for rows, evidence := range map[int]int{8: 0, 9: 1} {
		changes := said(record.TheAnswer, "Mend R1 first.")
		changes.Table(record.Table{Requests: true, Rows: make([]record.Row, rows)})
		run := &record.Run{Outcome: &record.Outcome{Status: record.Done, Sections: []record.Section{changes}}}
		d := NewDigest(run, record.Done, task("?"))
		if len(d.Evidence) != evidence || (d.Answer[0].Blocks[1].Table == nil) != (evidence == 1) || changes.Blocks[1].Table == nil {
			t.Errorf("with %d rows, the answer is %+v and the evidence %+v", rows, d.Answer, d.Evidence)
		}
	}
}
