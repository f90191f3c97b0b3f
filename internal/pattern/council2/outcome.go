package council2

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"council/ballot"
	"council/fusion"
	"council/internal/doubt"
	"council/internal/form"
	"council/internal/inert"
	"council/internal/pattern/council1"
	"council/internal/protocol"
	"council/internal/record"
)

// give makes a draft the outcome's answer.
func (d draft) give(o *record.Outcome) {
	o.Summary, o.Answer, o.Draft, o.Headline[1] = d.Summary, d.Answer, d.doc.Path, inert.Line(d.Summary)
	o.Sections[0] = record.Section{Title: "The answer", Role: record.TheAnswer}
	o.Sections[0].Quote(d.by, d.turn, d.Answer)
}

func (s *sitting) outcome() record.Outcome {
	last := s.last()
	o := record.Outcome{Status: record.NoConsensus, Independent: &s.fused.Independent, Revisions: s.revisions, Appendix: s.fused.Base()}
	verdict := "No consensus"
	if last.Consensus {
		o.Status, verdict = record.Consensus, "Consensus"
	}
	when := "at the first vote"
	if last.Round > 0 {
		when = "after " + protocol.Plural(last.Round, "more round")
	}
	o.Headline = []string{fmt.Sprintf("%s: %s researchers approved the answer %s.", verdict, protocol.Attendance(s.Chamber, last.Number(ballot.Approved)), when), ""}
	o.Sections = []record.Section{{}, s.dissents(), s.reservations(), s.differences(), s.fused.Questions}
	last.on.give(&o)
	return o
}

// undrafted is the outcome when no author gave a draft.
func (s *sitting) undrafted() record.Outcome {
	return record.Outcome{
		Status: record.NoConsensus, Independent: &s.fused.Independent, Appendix: s.fused.Base(),
		Headline: []string{"No author wrote an answer (" + s.causes("draft") + "), so nobody voted.", "Each researcher's own recommendation follows."},
		Sections: []record.Section{s.fused.Under(s.Chamber, "The recommendations", record.TheAnswer, "RECOMMENDATION"), s.fused.Questions},
	}
}

// objection is a voter's own words against a text: its position, and what blocks. Failing those, it is the ballot.
func objection(b council1.Cast) string {
	var parts []string
	for _, label := range []string{"FINAL ANSWER", "CURRENT POSITION"} {
		parts = append(parts, b.Value.Prose[label])
	}
	blocking := slices.ContainsFunc(b.Value.Concerns, func(c ballot.Concern) bool { return c.Blocking })
	for _, c := range b.Value.Concerns {
		if c.Blocking || !blocking {
			parts = append(parts, c.Text)
		}
	}
	parts = slices.DeleteFunc(append(parts, b.Value.Gap, b.Value.Prose["REMAINING DISAGREEMENT"]), func(s string) bool { return s == "" || doubt.IsNone(s) })
	return cmp.Or(strings.Join(parts, "\n\n"), protocol.Anonymous(b.Text, b.Seat))
}

// dissents has each seat's last ballot if it is no approval, also when the seat has since been dropped.
func (s *sitting) dissents() record.Section {
	section, seen := record.Section{Title: "Dissents", Role: record.Dissent}, map[string]bool{}
	for _, r := range slices.Backward(s.rounds) {
		for i, v := range r.Votes {
			if b := r.ballots[i]; !seen[v.Seat] && v.Vote != ballot.Approved {
				section.Quote(fmt.Sprintf("%s, %s in round %d", v.Seat, v.Vote, r.Round), b.Turn, objection(b))
			}
			seen[v.Seat] = true
		}
	}
	return section
}

// reservations are the minor concerns about the last text that no dissent has already, each once.
func (s *sitting) reservations() record.Section {
	section, last, seen := record.Section{Title: "Minor concerns that remain", Role: record.Reservation}, s.last(), map[string]bool{}
	for _, k := range last.concerns() {
		i := slices.IndexFunc(last.ballots, func(b council1.Cast) bool { return b.Turn == k.Turn })
		quoted := last.Votes[i].Vote != ballot.Approved && strings.Contains(objection(last.ballots[i]), k.Text)
		if !k.Blocking && !quoted && !seen[form.Tidy(k.Text)] {
			section.Quote(k.By, k.Turn, k.Text)
		}
		seen[form.Tidy(k.Text)] = true
	}
	return section
}

// differences has the latest picks that no majority shares, on the rows that are still split: a voter may approve, and yet have chosen otherwise.
func (s *sitting) differences() record.Section {
	section := record.Section{Title: "Where some would still choose differently", Role: record.Open}
	for _, row := range split(s.fused.Diverged, s.tallies()) {
		for _, r := range slices.Backward(s.rounds) {
			pickers := map[string]int{}
			for _, v := range r.Votes {
				pickers[v.Picks[row.ID]]++
			}
			for i, v := range r.Votes {
				if letter := v.Picks[row.ID]; letter != "" && 2*pickers[letter] <= len(r.Votes) {
					words := strings.TrimSpace(reason(r.ballots[i].Value, row.ID) + " " + wording(row, letter, v.Seat))
					section.Quote(fmt.Sprintf("%s, on “%s”", v.Seat, row.Topic), r.ballots[i].Turn, words)
				}
			}
			if pickers[""] < len(r.Votes) {
				break
			}
		}
	}
	return section
}

// wording is an option as the voter's own plan has it, or else as its first holder's does.
func wording(row fusion.Row, letter, voter string) string {
	options := slices.DeleteFunc(slices.Clone(row.Options), func(o fusion.Option) bool { return o.Letter != letter })
	for _, o := range options {
		if slices.Contains(o.Holders, voter) {
			return "(From its plan: " + inert.Line(o.Text) + ")"
		}
	}
	return fmt.Sprintf("(From the plan of %s: %s)", strings.Join(options[0].Holders, ", "), inert.Line(options[0].Text))
}

func reason(b ballot.Ballot, row string) (words string) {
	for _, p := range b.Picks {
		if p.Row == row {
			words = strings.TrimLeft(strings.TrimPrefix(p.Words, "(")[len(p.Option):], ") -–—:,.，")
		}
	}
	return words
}
