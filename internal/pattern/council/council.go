// Package council has the researchers vote on
// the very text that the user will read. Each writes a whole answer. An author who has no
// vote improves the best of them, and revises it for as long as their ballots and the rounds call for.
package council

import (
	"embed"
	"fmt"

	"council/internal/chamber"
	"council/internal/protocol"
	"council/internal/protocol/build"
	"council/internal/protocol/plans"
	"council/internal/protocol/vote"
	"council/internal/record"
)

// Protocol is the council's.
var Protocol = protocol.Protocol{
	ID: "council/3", Run: council, Authors: true, Tallies: recount, Outcome: checkOutcome,
	Turns: func(s record.Settings, n int) int {
		turns := plans.Turns(s, n) + (1+s.Rounds)*(1+n)
		if s.Mode == record.Edit {
			turns += build.Turns(s.Check != "", 1, n-1)
		}
		return turns
	},
}

//go:embed *.tmpl
var templates embed.FS

var prompt = chamber.Templates(templates)

// A session is the state of a council, from its plans on.
type session struct {
	*chamber.Chamber
	fused     plans.Fused
	authors   []*chamber.Seat // the one at work first
	draft     draft           // the last that was put to a vote, or is about to be
	rounds    []round
	revisions []record.Revision
	sources   []plans.Answer // in the order in which the author gets them
	length    int            // of the median answer, in words
	polished  bool           // minor concerns alone have had their one more revision
}

func council(c *chamber.Chamber) record.Outcome {
	s := &session{Chamber: c, authors: c.Authors()}
	if !s.fuseAndDraft(plans.Ask(c)) {
		return s.undrafted()
	}
	s.firstVote()
	limit := vote.NewLimit(c)
	for s.goOn(limit) {
	}

	o := s.outcome()
	switch {
	case !s.last().Consensus:
		if o.Extend = limit.Step; limit.Answer.Choice == "decide" {
			s.decide(&o, limit.Answer.Text)
		}
		if c.Settings.Mode == record.Edit {
			o.Note("Nothing was written: edit mode needs a consensus.")
		}
	case c.Settings.Mode == record.Edit:
		writer := chamber.Shuffled(c, "writer", c.Live())[0]
		build.Run(c, &o, []build.Job{{ID: "T1", Owner: writer.Name, Write: true, Text: "Apply the agreed answer:\n" + s.draft.Answer}}, "")
	}
	return o
}

// fuseAndDraft has the clerk and the author work side by side, and reports whether there is a draft.
func (s *session) fuseAndDraft(answers []plans.Answer) (drafted bool) {
	s.sources, s.length = chamber.Shuffled(s.Chamber, "answers", answers), medianLength(s.Chamber, answers)
	s.Refine("draft")
	if s.Settings.Align == "clerk" {
		s.Expect("align", "draft")
	}
	var fused plans.Fused
	chamber.Parallel(s.Chamber, []func(){
		func() { fused = plans.Fuse(s.Chamber, answers, s.Settings.Align == "clerk") },
		func() {
			s.draft, drafted = s.write("draft", "drafts/draft-1.md", nil, s.prompt("draft", chamber.Vars{}, true))
		},
	}, func(_ int, work func()) bool { work(); return true })
	s.fused = fused
	return drafted
}

// goOn holds the next round, if one is called for and allowed.
func (s *session) goOn(limit *vote.Limit) bool {
	last, next := s.last(), len(s.rounds)
	if last.Consensus {
		// Any concern about the first draft is worth a revision. After that it takes most of the voters, once.
		called := next == 1 && last.concerned() > 0 || !s.polished && 2*last.concerned() > len(last.Votes)
		if !called || next > limit.Last {
			return false
		}
		s.polished = next > 1
		if !s.revise() {
			return false // the approved text stands
		}
		s.confirm()
		return true
	}
	if !limit.Allows(next, s.dispute(), decideChoice) {
		return false
	}
	s.revise()
	s.debate(next == limit.Last)
	if s.last().repeats(last) && next+1 < limit.Last {
		limit.Last = next + 1
		s.Note(fmt.Sprint("stall-", next), fmt.Sprintf("Round %d changed neither the text nor anybody's objections, so round %d was made the last.", next, limit.Last))
	}
	return true
}
