// Package council1 is the protocol council/1, which votes on a motion row by row.
//
// It is frozen, with its reader and table in ballot1: stored runs are replayed and
// recounted by this code. New behaviour is a new version beside it.
package council1

import (
	"cmp"
	"embed"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"council/fusion"
	"council/internal/chamber"
	"council/internal/inert"
	"council/internal/pattern/council1/ballot1"
	"council/internal/protocol"
	"council/internal/protocol/build"
	"council/internal/record"
)

// Protocol is the protocol council/1.
var Protocol = protocol.Protocol{
	Name: "council", Version: 1, Run: func(c *chamber.Chamber) record.Outcome {
		return Hold(c, Rules{Repeats: ballot1.Tally.Repeats, OwnPlan: true})
	}, Tallies: recount, Outcome: checkOutcome,
	Turns: func(s record.Settings, n int) int {
		turns := FusingTurns(s, n) + n*(1+s.Rounds)
		if !s.NoResolution {
			turns += 2 * n
		}
		if s.Mode == record.Edit {
			turns += build.Turns(s.Check != "", 1)
		}
		return turns
	},
}

//go:embed *.tmpl
var templates embed.FS

var prompt = protocol.Prompts(templates)

// A Cast is a seat's ballot.
type Cast = chamber.Answer[ballot1.Ballot]

// A sitting is a council from its fusion on.
type sitting struct {
	*chamber.Chamber
	rules      Rules
	fused      Fused
	table      *ballot1.Table
	amendments []chamber.Block
	ballots    [][]Cast // by round
	tallies    []ballot1.Tally
}

// Rules are what a later version of the row vote may set otherwise.
type Rules struct {
	Repeats func(now, earlier ballot1.Tally) bool // tells a stall
	OwnPlan bool                                  // a seat with no memory gets its own plan beside the fusion
}

// Hold is the protocol's steps.
func Hold(c *chamber.Chamber, rules Rules) record.Outcome {
	f := Fuse(c, Plan(c))
	s := &sitting{Chamber: c, rules: rules, fused: f, table: ballot1.NewTable(f.Doc.Tag, f.Agreed, f.Diverged)}
	s.vote()

	limit := protocol.NewLimit(c)
	for !s.tally().Consensus && limit.Allows(len(s.tallies), Dispute(s.tally(), s.last()), record.Choice{Name: "decide", Means: "settle each open point yourself"}) {
		round := len(s.tallies)
		s.debate(round, round == limit.Last || s.oneHoldout())
		if slices.ContainsFunc(s.tallies[limit.First:round], func(earlier ballot1.Tally) bool { return rules.Repeats(s.tally(), earlier) }) && round+1 < limit.Last {
			limit.Last = round + 1
			c.Note(fmt.Sprint("stall-", round), fmt.Sprintf("Round %d repeated an earlier round, so round %d was made the last.", round, limit.Last))
		}
	}

	d := s.decide(limit.Answer.Choice == "decide")
	o := s.outcome(d, s.resolve(d))
	switch {
	case !s.tally().Consensus:
		o.Extend = limit.Step
		if c.Settings.Mode == record.Edit {
			o.Headline = append(o.Headline, "Nothing was written: edit mode needs a consensus.")
		}
	case c.Settings.Mode == record.Edit:
		writer := chamber.Shuffled(c, "writer", c.Live())[0]
		apply := build.Job{ID: "T1", Owner: writer.Name, Write: true, Text: "Apply the agreed answer:\n" + d.text()}
		build.Run(c, &o, []build.Job{apply}, "", c.Shown(f.Doc))
	}
	return o
}

func (s *sitting) tally() ballot1.Tally { return s.tallies[len(s.tallies)-1] }

func (s *sitting) last() []Cast { return s.ballots[len(s.ballots)-1] }

func (s *sitting) oneHoldout() bool {
	t := s.tally()
	return t.Round > 0 && len(t.Votes) >= 3 && t.Number(ballot1.Questioning) == 1 && t.Number(ballot1.Rejected) == 0
}

// BallotForm reads a ballot that can be counted at table, which may be nil.
func BallotForm(end string, table *ballot1.Table) chamber.Form[ballot1.Ballot] {
	check := func(s *chamber.Seat, b ballot1.Ballot) error {
		if table == nil {
			return nil
		}
		return table.Check(s.Name, b)
	}
	return chamber.Form[ballot1.Ballot]{
		End: end, Styled: table != nil, Approval: approval, Check: check,
		Read: func(s *chamber.Seat, reply string, _ func(string)) (ballot1.Ballot, error) {
			b, err := ballot1.Parse(reply)
			if err == nil {
				err = check(s, b)
			}
			return b, err
		},
		Same: func(a, b ballot1.Ballot) bool {
			before, _ := a.Normalise()
			after, _ := b.Normalise()
			return a.Stated == b.Stated && before == after && len(a.Changes) == len(b.Changes) &&
				slices.EqualFunc(a.Picks, b.Picks, func(p, q ballot1.Pick) bool {
					return p.Row == q.Row && p.Verb == q.Verb && p.Option == q.Option && slices.Equal(p.Also, q.Also)
				})
		},
	}
}

// known is what a seat with no memory of the run lacks.
func (s *sitting) known(seat *chamber.Seat) []chamber.Block {
	blocks := append([]chamber.Block{s.Shown(s.fused.Doc)}, s.amendments...)
	if own, _ := protocol.Of(s.fused.Plans, seat); s.rules.OwnPlan {
		return append([]chamber.Block{own.Own("your own plan")}, blocks...)
	}
	return blocks
}

func (s *sitting) count(step string, reopened bool, ballots []Cast) {
	s.tallies = append(s.tallies, protocol.Count(s.Chamber, step, ballots, record.Count{Reopened: reopened, Tally: s.table.Count(Casts(ballots))}))
	s.ballots = append(s.ballots, ballots)
	gaps := ""
	for _, b := range ballots {
		if b.Value.Gap != "" {
			gaps += b.Seat.Name + ": " + b.Value.Gap + "\n\n"
		}
	}
	if gaps != "" {
		doc := s.Write(fmt.Sprintf("amendments/amendment-%d.md", len(s.tallies)), "", gaps)
		s.amendments = append(s.amendments, chamber.Block{Key: doc.Path, Text: chamber.Material("amendment to the fused result", doc.Text)})
	}
}

// vote is step 4.
func (s *sitting) vote() {
	s.Refine("vote")
	s.count("vote", false, chamber.Ask(s.Chamber, chamber.Round[ballot1.Ballot]{
		Step: "vote", Seats: s.Live(), Acks: &s.fused.Doc, Form: BallotForm("END-OF-VOTE", s.table),
		Prompt: func(seat *chamber.Seat) chamber.Prompt {
			return prompt(s.Chamber, "vote", protocol.Vars{"Name": seat.Name}, s.known(seat)...)
		},
	}))
}

// citation matches a ballot's label or a link.
var citation = regexp.MustCompile(`\b\d+[V-Z]\b|https?://`)

// debate is one round of step 5.
func (s *sitting) debate(round int, closing bool) {
	step := fmt.Sprint("debate-", round)
	reopened := s.Refine(step)
	if reopened {
		s.table.Reopen()
	}
	motion := s.Write(fmt.Sprintf("motions/motion-%d.md", round), "MOTION", s.tally().Next.String())
	before := s.last()
	shown := protocol.Circulate(s.Chamber, round, "ballot", "", before)
	s.count(step, reopened, chamber.Ask(s.Chamber, chamber.Round[ballot1.Ballot]{
		Step: step, Seats: s.Live(), Acks: &motion, Form: BallotForm("END-OF-DISCUSSION", s.table),
		Prompt: func(seat *chamber.Seat) chamber.Prompt {
			return prompt(s.Chamber, "discussion", protocol.Vars{"Open": listRows(s.table.Open()), "Ballots": shown(seat), "Closing": closing}, s.known(seat)...)
		},
	}))
	for _, b := range s.last() {
		if was, _ := protocol.Of(before, b.Seat); was.Value.Stated != b.Value.Stated && !citation.MatchString(reasons(b.Value)) {
			s.Note(b.Turn, fmt.Sprintf("%s changed its vote to %s in round %d and cited nothing.", b.Seat.Name, b.Value.Stated, round))
		}
	}
}

func reasons(b ballot1.Ballot) string {
	text := cmp.Or(b.Prose["WHAT CHANGED MY MIND"], b.Prose["WHAT I CONCEDED"])
	for _, p := range b.Picks {
		text += "\n" + p.Words
	}
	return text
}

// listRows shows options without their holders: a name would tie a ballot to its voter.
func listRows(rows []fusion.Row) string {
	var b strings.Builder
	for _, r := range rows {
		fmt.Fprintf(&b, "%s (%s)\n", r.ID, inert.Line(r.Topic))
		for _, o := range r.Options {
			fmt.Fprintf(&b, "  %s: %s\n", o.Letter, inert.Line(o.Text))
		}
	}
	return cmp.Or(b.String(), "No row is open.")
}

// Casts returns ballots as a count takes them.
func Casts(ballots []Cast) (all []ballot1.Cast) {
	for _, b := range ballots {
		all = append(all, ballot1.Cast{Seat: b.Seat.Name, Ballot: b.Value})
	}
	return all
}

// Poll counts ballots on a document that has no rows.
func Poll(c *chamber.Chamber, step string, round int, ballots []Cast) ballot1.Tally {
	return protocol.Count(c, step, ballots, record.Count{Poll: true, Tally: ballot1.Poll(round, Casts(ballots))})
}
