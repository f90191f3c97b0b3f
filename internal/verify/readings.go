package verify

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"council/ballot"
	"council/internal/protocol"
	"council/internal/record"
)

// A reading has the fields by which any protocol so far has recorded that a reply is no plain approval.
type reading struct {
	ballot.Ballot
	Changes []change

	Verdict, Blocker string // of a panel's review
	Conditions       []string
}

type change struct{ Required, Implied bool }

func readingOf(a *protocol.Audit, turn string) (t *record.Turn, r reading) {
	t, _ = a.Reply(turn)
	if json.Unmarshal(a.Reading(t), &r) != nil {
		a.Fail("the turn %s has no reading", turn)
	}
	return t, r
}

// recountReadings checks that a stored run counted no approval, consensus or pass that its recorded readings do not give.
func recountReadings(a *protocol.Audit) string {
	ballots := 0
	for _, c := range a.Counts {
		recountRound(a, c)
		ballots += len(c.Ballots)
	}
	switch {
	case a.Verdict != nil && a.Change != nil && a.Outcome != nil && a.Outcome.Review != nil:
		now := a.Outcome.Review.Judge(a.Settings.FailOn)
		for _, recorded := range slices.Compact([]string{a.Verdict.Verdict, a.Outcome.Review.Verdict}) {
			if now != recorded {
				a.Fail("the findings add up to %s, not %s", now, recorded)
			}
		}
		return "the recorded findings add up to " + a.Verdict.Verdict
	case a.Verdict != nil:
		recountPanel(a)
		return "the recorded readings bear out " + a.Verdict.Verdict
	case ballots == 0:
		return ""
	}
	return fmt.Sprintf("%d ballots in %d rounds recounted from their recorded readings", ballots, len(a.Counts))
}

func recountRound(a *protocol.Audit, c record.Count) {
	if len(c.Ballots) != len(c.Votes) || c.Consensus && (len(c.Votes) == 0 || c.Number(ballot.Approved) < len(c.Votes)) {
		a.Fail("round %d does not add up as it was recorded", c.Round)
		return
	}
	for i, counted := range c.Votes {
		t, r := readingOf(a, c.Ballots[i])
		vote, _ := r.Normalise()
		approves := vote == ballot.Approved && !slices.ContainsFunc(r.Changes, func(c change) bool { return c.Required && !c.Implied })
		if t.Seat != counted.Seat || r.Stated != counted.Stated || counted.Vote == ballot.Approved && !approves || !follows(counted) {
			a.Fail("round %d does not count %s as it was read", c.Round, t.Reply)
		}
	}
	if a.Fusion != nil && a.Settings.Pattern == "council" { // elsewhere, whoever drafts has no ballot
		a.Attended(c)
	}
}

// follows reports whether a vote counted as it was stated. Only an approval has ever counted as something else, and then as a question.
func follows(c ballot.Counted) bool {
	return c.Vote == c.Stated || c.Stated == ballot.Approved && c.Vote == ballot.Questioning
}

// panelVerdicts are a panel's, the best first.
var panelVerdicts = []string{"APPROVED", "APPROVED WITH CONDITIONS", "INCOMPLETE", "BLOCKED"}

// panelVerdict is the best verdict that a panel can have with this review in it.
func (r reading) panelVerdict() string {
	switch {
	case r.Verdict == "BLOCK":
		return "BLOCKED"
	case r.Verdict != "APPROVE" && r.Verdict != "APPROVE WITH CONDITIONS":
		return "INCOMPLETE"
	case r.Verdict != "APPROVE" || r.Blocker != "" || len(r.Conditions) > 0:
		return "APPROVED WITH CONDITIONS"
	}
	return "APPROVED"
}

// recountPanel wants the verdict of the worst review. It may be worse if a seat was dropped, whose objection has no reading.
func recountPanel(a *protocol.Audit) {
	worst := 0
	for _, turn := range a.Verdict.Reviews {
		_, r := readingOf(a, turn)
		worst = max(worst, slices.Index(panelVerdicts, r.panelVerdict()))
	}
	if recorded := slices.Index(panelVerdicts, a.Verdict.Verdict); recorded < worst || recorded > worst && len(a.Drops) == 0 {
		a.Fail("the recorded readings add up to %s, not %s", panelVerdicts[worst], a.Verdict.Verdict)
	}
}

// checkStoredOutcome also checks that an agreed answer is in the document that the last ballots acknowledge.
func checkStoredOutcome(a *protocol.Audit) string {
	if o := a.Outcome; o.Status == record.Consensus && o.Draft != "" {
		a.Acknowledged("the answer", a.Content[o.Draft], a.LastCount().Ballots)
		if !strings.Contains(a.Content[o.Draft], o.Answer) || o.Words(record.TheAnswer) != o.Answer {
			a.Fail("the answer is not the one in %s", o.Draft)
		}
	}
	return protocol.CheckConsensus(a)
}
