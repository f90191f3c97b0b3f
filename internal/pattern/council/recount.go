package council

import (
	"strings"

	"council/ballot"
	"council/internal/protocol"
	"council/internal/record"
)

func recount(a *protocol.Audit) string {
	if a.Fusion == nil {
		if len(a.Counts) > 0 {
			a.Fail("there are ballots, but no plans")
		}
		return ""
	}
	var tallies []ballot.Tally
	for i, c := range a.Counts {
		rules(a.Fusion.Diverged).Recount(a, i, formAfter(a.Fusion.Diverged, tallies))
		a.Attended(c)
		tallies = append(tallies, c.Tally)
	}
	return a.BallotsRecounted()
}

// checkOutcome ties the answer to the last draft that was acknowledged, byte for byte, and that to its author's reply.
func checkOutcome(a *protocol.Audit) string {
	line, o := protocol.CheckConsensus(a), a.Outcome
	if len(a.Counts) == 0 {
		if o.Answer != "" {
			a.Fail("there is an answer, but nobody voted")
		}
		return line
	}
	answer := text{Summary: o.Summary, Answer: o.Answer}.document()
	if len(o.Sections) == 0 || len(o.Sections[0].Blocks) == 0 || o.Sections[0].Blocks[0].Quote == nil || o.Words(record.TheAnswer) != o.Answer {
		a.Fail("the outcome does not show its own answer")
		return ""
	}
	t, reply := a.Reply(o.Sections[0].Blocks[0].Quote.Turn)
	if written, err := readText(reply); err != nil || written.document() != answer {
		a.Fail("the answer is not what its author wrote in %s", t.Reply)
	}
	if o.Status != record.Consensus && a.Answers[o.Extend].Choice == "decide" && strings.HasPrefix(t.ID, "decision-") {
		return line + "; the answer is the author's revision after the user's decision, on which nobody voted"
	}
	a.Acknowledged("the answer", answer, a.LastCount().Ballots)
	return line + "; the answer is the draft that they acknowledge, byte for byte"
}
