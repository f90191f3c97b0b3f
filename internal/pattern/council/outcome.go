package council

import (
	"fmt"
	"slices"
	"strings"

	"council/ballot"
	"council/fusion"
	"council/internal/form"
	"council/internal/inert"
	"council/internal/prose"
	"council/internal/protocol/vote"
	"council/internal/record"
)

// give makes a draft the outcome's answer.
func (d draft) give(o *record.Outcome) {
	o.Summary, o.Answer, o.Draft, o.Headline[1] = d.Summary, d.Answer, d.doc.Path, inert.Line(d.Summary)
	o.Sections[0] = record.Section{Title: "The answer", Role: record.TheAnswer}
	o.Sections[0].Quote(d.by, d.turn, d.Answer)
}

func (s *session) outcome() record.Outcome {
	last := s.last()
	o := record.Outcome{Status: record.NoConsensus, Independent: &s.fused.Independent, Revisions: s.revisions, Appendix: s.fused.Base()}
	verdict := "No consensus"
	if last.Consensus {
		o.Status, verdict = record.Consensus, "Consensus"
	}
	when := "at the first vote"
	if last.Tally.Round > 0 {
		when = "after " + prose.Plural(last.Tally.Round, "more round")
	}
	o.Vote = fmt.Sprintf("%s: %s researchers approved the answer %s.", verdict, s.Attendance(last.Number(ballot.Approved)), when)
	o.Headline = []string{o.Vote, ""}
	o.Sections = []record.Section{{}, s.dissents(), s.reservations(), s.differences(), s.fused.Questions}
	last.on.give(&o)
	return o
}

// undrafted is the outcome when no author gave a draft.
func (s *session) undrafted() record.Outcome {
	o := record.Outcome{
		Status: record.NoConsensus, Independent: &s.fused.Independent, Appendix: s.fused.Base(),
		Sections: []record.Section{s.fused.Answers(s.Chamber, "The researchers' answers", record.TheAnswer), s.fused.Questions},
	}
	o.Note("No author wrote an answer ("+s.causes("draft")+"), so nobody voted.", "Each researcher's own answer follows.")
	return o
}

func (s *session) dissents() record.Section {
	var rounds []vote.Round
	for _, r := range s.rounds {
		rounds = append(rounds, r.Round)
	}
	return vote.Dissents(rounds)
}

// reservations are the minor concerns about the last text that no dissent has already, each once.
func (s *session) reservations() record.Section {
	section, last, seen := record.Section{Title: "Concerns that remain", Role: record.Reservation}, s.last(), map[string]bool{}
	for _, k := range last.concerns() {
		i := slices.IndexFunc(last.Ballots, func(b vote.Answer) bool { return b.Turn == k.Turn })
		quoted := last.Votes[i].Vote != ballot.Approved && strings.Contains(vote.Objection(last.Ballots[i]), k.Text)
		if !k.Blocking && !quoted && !seen[form.Tidy(k.Text)] {
			section.Quote(k.By, k.Turn, k.Text)
		}
		seen[form.Tidy(k.Text)] = true
	}
	return section
}

// differences has the latest picks that no majority shares, on the rows that are still split: a voter may approve, and yet have chosen otherwise.
func (s *session) differences() record.Section {
	section := record.Section{Title: "Where some would still choose differently", Role: record.Open}
	for _, row := range split(s.fused.Diverged, s.tallies()) {
		for _, r := range slices.Backward(s.rounds) {
			pickers := map[string]int{}
			for _, v := range r.Votes {
				pickers[v.Picks[row.ID]]++
			}
			for i, v := range r.Votes {
				if letter := v.Picks[row.ID]; letter != "" && 2*pickers[letter] <= len(r.Votes) {
					words := strings.TrimSpace(reason(r.Ballots[i].Value, row.ID) + " " + wording(row, letter, v.Seat))
					section.Quote(fmt.Sprintf("%s, on “%s”", v.Seat, row.Topic), r.Ballots[i].Turn, words)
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
			words = p.Reason()
		}
	}
	return words
}
