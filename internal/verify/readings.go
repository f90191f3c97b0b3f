package verify

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"council/ballot"
	"council/internal/chamber"
	"council/internal/form"
	"council/internal/prose"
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
	return fmt.Sprintf("%s in %s recounted from their recorded readings",
		prose.Plural(ballots, "ballot"), prose.Plural(len(a.Counts), "round"))
}

// byRows reports whether a run voted row by row. There a refused option, which has no reading, also stood in the way.
func byRows(a *protocol.Audit) bool { return a.Protocol == "council/1" || a.Protocol == "rows/2" }

func recountRound(a *protocol.Audit, c record.Count) {
	quorum := 1
	if a.Settings.Pattern == "council" { // elsewhere, whoever drafts has no ballot
		if quorum = 2; a.Fusion != nil {
			a.Attended(c)
		}
	}
	unanimous := len(c.Votes) >= quorum && c.Number(ballot.Approved) == len(c.Votes)
	if len(c.Ballots) != len(c.Votes) || c.Consensus != unanimous && (c.Consensus || !byRows(a)) {
		a.Fail("round %d does not add up as it was recorded", c.Round)
		return
	}
	if !byRows(a) {
		a.OnOneDraft(c)
	}
	for i, counted := range c.Votes {
		t, r := readingOf(a, c.Ballots[i])
		vote, _ := r.Normalise()
		approves := vote == ballot.Approved && !slices.ContainsFunc(r.Changes, func(c change) bool { return c.Required && !c.Implied })
		better := counted.Vote == ballot.Approved && (!approves || objects(a, t, voteField))
		worse := counted.Vote != ballot.Approved && approves && !byRows(a)
		if t.Seat != counted.Seat || r.Stated != counted.Stated || better || worse || !follows(counted) {
			a.Fail("round %d does not count %s as it was read", c.Round, t.Reply)
		}
	}
}

var (
	voteField    = form.Field{Label: "VOTE", Holds: form.Verdict, Objecting: []string{string(ballot.Questioning), string(ballot.Rejected)}}
	verdictField = form.Field{Label: "VERDICT", Holds: form.Verdict, Objecting: []string{"BLOCK"}}
)

// objects reports whether a raw reply has the field once, with an objection that its writer was never asked about.
// No protocol has read that as an approval.
func objects(a *protocol.Audit, t *record.Turn, f form.Field) bool {
	spec := form.Spec{Labels: []string{f.Label}}
	fields := spec.Read(form.Spoken(a.Content[t.Reply]))
	return len(fields.All(f.Label)) == 1 && f.Keyword(fields) != "" && !a.Turns[chamber.Clarified(t.ID)].Usable()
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

// recountPanel wants the verdict of the worst review.
func recountPanel(a *protocol.Audit) {
	worst := 0
	for _, turn := range a.Verdict.Reviews {
		t, r := readingOf(a, turn)
		if strings.HasPrefix(r.Verdict, "APPROVE") && objects(a, t, verdictField) {
			a.Fail("%s does not read as it was recorded", t.Reply)
		}
		worst = max(worst, slices.Index(panelVerdicts, r.panelVerdict()))
	}
	verdict := a.Verdict.Verdict
	if recorded := slices.Index(panelVerdicts, verdict); recorded < worst || recorded > worst && !droppedSeatGives(a, verdict) {
		a.Fail("the recorded readings add up to %s, not %s", panelVerdicts[worst], verdict)
	}
}

// droppedSeatGives reports whether a dropped seat's reply, which has no reading, can account for a panel's verdict.
func droppedSeatGives(a *protocol.Audit, verdict string) bool {
	return a.Protocol != "panel/1" && slices.ContainsFunc(a.Ordered(), func(t *record.Turn) bool {
		dropped := slices.ContainsFunc(a.Drops, func(d record.Drop) bool { return d.Seat == t.Seat })
		return dropped && t.State() == record.Faulted && t.Reply != "" &&
			(verdict == "INCOMPLETE" || verdict == "BLOCKED" && strings.Contains(strings.ToUpper(a.Content[t.Reply]), "BLOCK"))
	})
}
