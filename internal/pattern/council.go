package pattern

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"council/ballot"
	"council/fusion"
	"council/internal/chamber"
	"council/internal/config"
	"council/internal/inert"
	"council/internal/record"
)

var councilPattern = Pattern{
	Name:  "council",
	When:  "one agreed answer, with every dissent",
	Flags: []string{"rounds", "mode", "sections", "align", "merge-style", "no-resolution", "check", "in-place"},
	Arrange: func(o *config.Options, _ string) (Seating, error) {
		if o.Mode != record.Edit && (o.Given("check") || o.Given("in-place")) {
			return Seating{}, errors.New("--check and --in-place need --mode edit")
		}
		return asGiven(o)
	},
	Turns: func(s record.Settings, n int) int {
		turns := fusingTurns(s, n) + n*(1+s.Rounds)
		if !s.NoResolution {
			turns += 2 * n
		}
		if s.Mode == record.Edit {
			turns += buildTurns(s.Check != "", 1)
		}
		return turns
	},
	Run: council,
}

type cast = chamber.Answer[ballot.Ballot]

// A sitting is a council from its fusion on.
type sitting struct {
	*chamber.Chamber
	fused      fused
	table      *ballot.Table
	amendments []chamber.Block
	ballots    [][]cast // by round
	tallies    []ballot.Tally
}

func council(c *chamber.Chamber) record.Outcome {
	f := fuse(c, plan(c))
	s := &sitting{Chamber: c, fused: f, table: ballot.NewTable(f.doc.Tag, f.Agreed, f.Diverged)}
	s.vote()

	var limitStep string
	var atLimit record.Answer
	for limit, from := c.Settings.Rounds, 1; !s.tally().Consensus; {
		round := len(s.tallies)
		if round > limit {
			limitStep = fmt.Sprint("round-limit-", round-1)
			if atLimit = roundLimit(c, limitStep, s.tally(), "settle each open point yourself"); atLimit.Choice != chamber.More.Name {
				break
			}
			limit, from = round-1+chamber.Rounds(atLimit), round
		}
		s.debate(round, round == limit || s.oneHoldout())
		if slices.ContainsFunc(s.tallies[from:round], s.tally().Repeats) && round+1 < limit {
			limit = round + 1
			c.Note(fmt.Sprint("stall-", round), fmt.Sprintf("Round %d repeated an earlier round, so round %d was made the last.", round, limit))
		}
	}

	d := s.decide(atLimit.Choice == "decide")
	o := s.outcome(d, s.resolve(d))
	switch {
	case !s.tally().Consensus:
		o.Extend = limitStep
		if c.Settings.Mode == record.Edit {
			o.Headline = append(o.Headline, "Nothing was written: edit mode needs a consensus.")
		}
	case c.Settings.Mode == record.Edit:
		writer := chamber.Shuffled(c, "writer", c.Live())[0]
		apply := job{ID: "T1", Owner: writer.Name, Write: true, Text: "Apply the agreed answer:\n" + d.text()}
		build(c, &o, []job{apply}, "", c.Shown(f.doc))
	}
	return o
}

func (s *sitting) tally() ballot.Tally { return s.tallies[len(s.tallies)-1] }

func (s *sitting) last() []cast { return s.ballots[len(s.ballots)-1] }

func (s *sitting) oneHoldout() bool {
	t := s.tally()
	return t.Round > 0 && len(t.Votes) >= 3 && t.Number(ballot.Questioning) == 1 && t.Number(ballot.Rejected) == 0
}

// ballotForm reads a ballot that can be counted at table, which may be nil.
func ballotForm(end string, table *ballot.Table) chamber.Form[ballot.Ballot] {
	return chamber.Form[ballot.Ballot]{
		End: end, Styled: true,
		Read: func(s *chamber.Seat, reply string, _ func(string)) (ballot.Ballot, error) {
			b, err := ballot.Parse(reply)
			if err == nil && table != nil {
				err = table.Check(s.Name, b)
			}
			return b, err
		},
		Same: func(a, b ballot.Ballot) bool {
			before, _ := a.Normalise()
			after, _ := b.Normalise()
			return a.Stated == b.Stated && before == after && len(a.Changes) == len(b.Changes) &&
				slices.EqualFunc(a.Picks, b.Picks, func(p, q ballot.Pick) bool {
					return p.Row == q.Row && p.Verb == q.Verb && p.Option == q.Option && slices.Equal(p.Also, q.Also)
				})
		},
	}
}

// known is what a seat with no memory of the run lacks.
func (s *sitting) known(seat *chamber.Seat) []chamber.Block {
	own, _ := of(s.fused.plans, seat)
	return append([]chamber.Block{own.Own("your own plan"), s.Shown(s.fused.doc)}, s.amendments...)
}

func (s *sitting) count(step string, reopened bool, ballots []cast) {
	s.tallies = append(s.tallies, s.Count(step, len(s.tallies), s.table, reopened, ballots))
	s.ballots = append(s.ballots, ballots)
	gaps := ""
	for _, b := range ballots {
		if b.Value.Gap != "" {
			gaps += b.Seat.Name + ": " + b.Value.Gap + "\n\n"
		}
	}
	if gaps != "" {
		doc := s.Write(fmt.Sprintf("amendments/amendment-%d.md", len(s.tallies)), "", func() string { return gaps })
		s.amendments = append(s.amendments, chamber.Block{Key: doc.Path, Text: chamber.Material("amendment to the fused result", doc.Text)})
	}
}

// vote is step 4.
func (s *sitting) vote() {
	s.Refine("vote")
	s.count("vote", false, chamber.Ask(s.Chamber, chamber.Round[ballot.Ballot]{
		Step: "vote", Seats: s.Live(), Acks: &s.fused.doc, Form: ballotForm("END-OF-VOTE", s.table),
		Prompt: func(seat *chamber.Seat) chamber.Prompt {
			return prompt(s.Chamber, "vote", vars{"Name": seat.Name}, s.known(seat)...)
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
	motion := s.Write(fmt.Sprintf("motions/motion-%d.md", round), "MOTION", s.tally().Next.String)
	before := s.last()
	shown := circulate(s.Chamber, round, "ballot", "", before)
	s.count(step, reopened, chamber.Ask(s.Chamber, chamber.Round[ballot.Ballot]{
		Step: step, Seats: s.Live(), Acks: &motion, Form: ballotForm("END-OF-DISCUSSION", s.table),
		Prompt: func(seat *chamber.Seat) chamber.Prompt {
			return prompt(s.Chamber, "discussion", vars{"Open": listRows(s.table.Open()), "Ballots": shown(seat), "Closing": closing}, s.known(seat)...)
		},
	}))
	for _, b := range s.last() {
		if was, _ := of(before, b.Seat); was.Value.Stated != b.Value.Stated && !citation.MatchString(reasons(b.Value)) {
			s.Note(b.Turn, fmt.Sprintf("%s changed its vote to %s in round %d and cited nothing.", b.Seat.Name, b.Value.Stated, round))
		}
	}
}

func reasons(b ballot.Ballot) string {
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

func when(t ballot.Tally) string {
	if t.Round == 0 {
		return "at the first vote"
	}
	return "after " + plural(t.Round, "debate round")
}

func roundLimit(c *chamber.Chamber, step string, t ballot.Tally, decide string) record.Answer {
	return c.Checkpoint(record.Question{
		ID: "round-limit", Step: step, StopFinishes: true,
		Text: fmt.Sprintf("No consensus %s: %d of %d approve.", when(t), t.Number(ballot.Approved), len(t.Votes)),
		Choices: []record.Choice{
			{Name: "stop", Means: "report the majority and the dissents"}, chamber.More, {Name: "decide", Means: decide},
		},
	})
}
