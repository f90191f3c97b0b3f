package council1

import (
	"fmt"
	"slices"
	"strings"

	"council/fusion"
	"council/internal/inert"
	"council/internal/pattern/council1/ballot1"
	"council/internal/protocol"
	"council/internal/record"
)

func reread(a *protocol.Audit, c record.Count) (all []ballot1.Cast) {
	for _, id := range c.Ballots {
		t, b := protocol.Reread(a, id, ballot1.Parse, approval)
		all = append(all, ballot1.Cast{Seat: t.Seat, Ballot: b})
	}
	return all
}

// RecountPolls recounts rounds that Poll counted.
func RecountPolls(a *protocol.Audit) string {
	for _, c := range a.Counts {
		a.Recounted(c, ballot1.Poll(c.Round, reread(a, c)))
	}
	return a.BallotsRecounted()
}

func recount(a *protocol.Audit) string {
	if len(a.Counts) == 0 {
		return ""
	}
	f := a.Fusion
	if f == nil || slices.ContainsFunc(slices.Concat(f.Agreed, f.Diverged), func(r fusion.Row) bool { return len(r.Options) == 0 }) {
		a.Fail("there are ballots, but no table that they could be counted at")
		return ""
	}
	table := ballot1.NewTable(a.Files[f.Document][:min(len(a.Files[f.Document]), 12)], f.Agreed, f.Diverged)
	for i, c := range a.Counts {
		for _, id := range c.Ballots {
			if t, _ := a.Reply(id); i > 0 && a.Content[t.Acks] != a.Counts[i-1].Next.String() {
				a.Differs(c.Parser, "%s, on which round %d voted, is not the motion that the ballots before it produce", t.Acks, c.Round)
			}
		}
		if c.Reopened {
			table.Reopen()
		}
		a.Recounted(c, table.Count(reread(a, c)))
		a.Attended(c)
	}
	return a.BallotsRecounted()
}

// checkOutcome holds the adopted motion to the document that the last ballots acknowledge.
func checkOutcome(a *protocol.Audit) string {
	line, last := protocol.CheckConsensus(a), a.LastCount()
	switch {
	case a.Outcome.Status != record.Consensus || !last.Consensus:
	case !record.Same(a.Outcome.Motion, last.Voted):
		a.Fail("the adopted motion is not the one that was voted on")
	case last.Round > 0:
		a.Acknowledged("the adopted motion", a.Outcome.Motion.String(), last.Ballots)
	case a.Fusion != nil: // the first vote is on the fusion's own table
		for _, r := range slices.Concat(a.Fusion.Agreed, a.Fusion.Diverged) {
			for _, o := range r.Options {
				if !strings.Contains(a.Content[a.Fusion.Document], fmt.Sprintf("\n| %s | %s | %s | %s |", r.ID, inert.Cell(r.Topic), o.Letter, inert.Cell(o.Text))) {
					a.Fail("the adopted motion comes from an option %s of %s that is not in %s, which the ballots acknowledge", o.Letter, r.ID, a.Fusion.Document)
				}
			}
		}
	}
	return line
}
