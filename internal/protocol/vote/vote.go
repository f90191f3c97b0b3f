// Package vote holds rounds of ballots: it asks, counts, keeps to the limit on rounds, and reports the dissents.
package vote

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"council/ballot"
	"council/fusion"
	"council/internal/chamber"
	"council/internal/form"
	"council/internal/protocol"
	"council/internal/record"
)

// An Answer is a seat's ballot, with its turn.
type Answer = chamber.Answer[ballot.Ballot]

// A Round is the ballots on one document, and their tally. The two are in the same order.
type Round struct {
	ballot.Tally
	Ballots []Answer
}

// Form puts a ballot under the doubt rule. It is plain prose whatever the style, since concerns go to the user as written.
func Form(f ballot.Form) chamber.Form[ballot.Ballot] {
	return chamber.Form[ballot.Ballot]{
		End:  f.End(),
		Read: func(_ *chamber.Seat, text string, _ func(string)) (ballot.Ballot, error) { return f.Read(text), nil },
		Approval: &chamber.Approval[ballot.Ballot]{
			Doubts: f.Doubts, Approving: []string{string(ballot.Approved)}, Objecting: []string{string(ballot.Questioning), string(ballot.Rejected)},
			Meaning: "APPROVED accepts it as it stands, with no condition. QUESTIONING needs something resolved first. " +
				"REJECTED needs another approach.",
			Approves: func(b ballot.Ballot) bool { vote, _ := b.Normalise(); return vote == ballot.Approved },
			Settle: func(text string, doubts []form.Doubt, meant string) (ballot.Ballot, error) {
				return f.Settle(text, doubts, ballot.Vote(meant)), nil
			},
		},
	}
}

// Rules say how a pattern counts its rounds.
type Rules struct {
	Quorum int          // the fewest ballots that can be a consensus
	Rows   []fusion.Row // on which voters pick
}

// Count records the tally of a round. On a replay it stops the run if that is not the recorded one.
func (r Rules) Count(c *chamber.Chamber, step string, number int, ballots []Answer) Round {
	var count record.Count
	var casts []ballot.Cast
	for _, b := range ballots {
		count.Ballots, casts = append(count.Ballots, b.Turn), append(casts, ballot.Cast{Seat: b.Seat.Name, Ballot: b.Value})
	}
	count.Tally = ballot.Poll(number, casts, r.Quorum, r.Rows)
	chamber.Derived(c, record.Counted, step+"/count", count)
	c.Show(chamber.Event{Count: &count})
	return Round{count.Tally, ballots}
}

// Recount reads the ballots of a recorded round again, and fails the audit if they count otherwise.
func (r Rules) Recount(a *protocol.Audit, number int, f ballot.Form) {
	count := a.Counts[number]
	var casts []ballot.Cast
	for _, id := range count.Ballots {
		t, b := protocol.Reread(a, id, Form(f))
		casts = append(casts, ballot.Cast{Seat: t.Seat, Ballot: b})
	}
	a.OnOneDraft(count)
	if !record.Same(ballot.Poll(number, casts, r.Quorum, r.Rows), count.Tally) {
		a.Fail("round %d does not recount as it was recorded", count.Round)
	}
}

// Objection is a voter's own words against a text: its position, and what blocks. Failing those, it is the whole ballot.
func Objection(b Answer) string {
	parts := []string{b.Value.Prose["FINAL ANSWER"], b.Value.Prose["CURRENT POSITION"]}
	for _, c := range b.Value.Concerns {
		if c.Blocking || !b.Value.Blocks() {
			parts = append(parts, c.Text)
		}
	}
	parts = append(parts, b.Value.Gap, b.Value.Prose["REMAINING DISAGREEMENT"])
	parts = slices.DeleteFunc(parts, func(s string) bool { return s == "" || form.IsNone(s) })
	return cmp.Or(strings.Join(parts, "\n\n"), ballot.Circulate(b.Text, b.Seat.Name))
}

// Objections says who does not approve, and in what words.
func (r Round) Objections() (text string) {
	for i, v := range r.Votes {
		if v.Vote != ballot.Approved {
			text += fmt.Sprintf("\n\n%s (%s):\n%s", v.Seat, v.Vote, Objection(r.Ballots[i]))
		}
	}
	return text
}

// Dissents quotes each seat's last ballot if it is no approval, also when the seat has since been dropped.
// A seat among authors wrote the last text, and so no longer dissents.
func Dissents(rounds []Round, authors ...string) record.Section {
	section, seen := record.Section{Title: "Dissents", Role: record.Dissent}, map[string]bool{}
	for _, r := range slices.Backward(rounds) {
		for i, v := range r.Votes {
			if b := r.Ballots[i]; !seen[v.Seat] && v.Vote != ballot.Approved && !slices.Contains(authors, v.Seat) {
				section.Quote(fmt.Sprintf("%s, %s in round %d", v.Seat, v.Vote, r.Round), b.Turn, Objection(b))
			}
			seen[v.Seat] = true
		}
	}
	return section
}
