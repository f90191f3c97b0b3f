package council

import (
	"fmt"
	"slices"

	"council/ballot"
	"council/fusion"
	"council/internal/chamber"
	"council/internal/form"
	"council/internal/protocol/relay"
	"council/internal/protocol/vote"
	"council/internal/record"
)

// A round is the ballots on one draft, and their tally.
type round struct {
	vote.Round
	on draft
}

type concern = record.Concern

func (s *session) last() round { return s.rounds[len(s.rounds)-1] }

// concerns gives every concern of the round an id. A gap in the table is one too.
func (r round) concerns() (all []concern) {
	for _, b := range r.Ballots {
		raised := b.Value.Concerns
		if b.Value.Gap != "" {
			raised = append(slices.Clone(raised), ballot.Concern{Text: "The table of differences misstates this voter's plan: " + b.Value.Gap, Blocking: true})
		}
		for _, c := range raised {
			all = append(all, concern{ID: fmt.Sprint("K", len(all)+1), By: b.Seat.Name, Turn: b.Turn, Blocking: c.Blocking, Text: c.Text})
		}
	}
	return all
}

// concerned counts the voters who have a concern.
func (r round) concerned() int {
	voters := map[string]bool{}
	for _, k := range r.concerns() {
		voters[k.By] = true
	}
	return len(voters)
}

// objections are the round's votes and blocking concerns, to tell whether a debate moves.
func (r round) objections() (all []string) {
	for _, v := range r.Votes {
		all = append(all, v.Seat+" "+string(v.Vote))
	}
	for _, k := range r.concerns() {
		if k.Blocking {
			all = append(all, k.By+" "+form.Tidy(k.Text))
		}
	}
	return all
}

// repeats reports a stall: neither the text nor anybody's objections changed. New points are progress.
func (r round) repeats(earlier round) bool {
	return r.on.doc.Text == earlier.on.doc.Text && slices.Equal(r.objections(), earlier.objections())
}

// split returns the rows on which the voters' latest picks are not all the same.
func split(rows []fusion.Row, tallies []ballot.Tally) []fusion.Row {
	return slices.DeleteFunc(slices.Clone(rows), func(r fusion.Row) bool {
		for _, t := range slices.Backward(tallies) {
			var picks []string
			for _, v := range t.Votes {
				picks = append(picks, v.Picks[r.ID])
			}
			if picks = slices.Compact(picks); len(picks) > 1 || len(picks) == 1 && picks[0] != "" {
				return len(picks) == 1
			}
		}
		return false
	})
}

// formAfter is the form of the round that follows some tallies.
func formAfter(rows []fusion.Row, tallies []ballot.Tally) ballot.Form {
	switch {
	case len(tallies) == 0:
		return ballot.Form{Stage: ballot.FirstVote, Picks: len(rows) > 0}
	case tallies[len(tallies)-1].Consensus:
		return ballot.Form{Stage: ballot.PlainVote}
	}
	return ballot.Form{Stage: ballot.Debate, Picks: len(split(rows, tallies)) > 0}
}

func (s *session) tallies() (all []ballot.Tally) {
	for _, r := range s.rounds {
		all = append(all, r.Tally)
	}
	return all
}

// hold asks every live seat to vote on the draft, and counts.
func (s *session) hold(step string, beside *record.Document, p func(*chamber.Seat) chamber.Prompt) {
	s.Refine(step)
	ballots := chamber.Ask(s.Chamber, chamber.Round[ballot.Ballot]{
		Step: step, Seats: s.Live(), Beside: beside, Acks: &s.draft.doc, Tests: true,
		Form: vote.Form(formAfter(s.fused.Diverged, s.tallies())), Prompt: p,
	})
	s.rounds = append(s.rounds, round{rules(s.fused.Diverged).Count(s.Chamber, step, len(s.rounds), ballots), s.draft})
}

// rules say that one seat alone is no consensus.
func rules(rows []fusion.Row) vote.Rules { return vote.Rules{Quorum: 2, Rows: rows} }

func (s *session) firstVote() {
	var rows []string
	for _, r := range s.fused.Diverged {
		rows = append(rows, r.ID)
	}
	s.hold("vote", &s.fused.Doc, func(seat *chamber.Seat) chamber.Prompt {
		return prompt(s.Chamber, "vote", chamber.Vars{"Name": seat.Name, "Rows": rows})
	})
}

// confirm is the short vote on a revision of a text that everyone had approved.
func (s *session) confirm() {
	s.hold(fmt.Sprint("vote-", len(s.rounds)), nil, func(seat *chamber.Seat) chamber.Prompt {
		return prompt(s.Chamber, "confirmation", chamber.Vars{"Revision": s.sinceLast(seat)})
	})
}

func (s *session) debate(closing bool) {
	n := len(s.rounds)
	shown, open := relay.Circulate(s.Chamber, n, "ballot", "", s.last().Ballots), split(s.fused.Diverged, s.tallies())
	s.hold(fmt.Sprint("debate-", n), nil, func(seat *chamber.Seat) chamber.Prompt {
		v := chamber.Vars{"Ballots": shown(seat), "Revision": s.sinceLast(seat), "Open": listRows(open, nil), "Closing": closing}
		return prompt(s.Chamber, "discussion", v, s.Shown(s.fused.Doc))
	})
}
