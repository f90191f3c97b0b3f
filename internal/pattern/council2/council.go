// Package council2 is the protocol council/2, in which the researchers vote on
// the very text that the user will read. An author who has no vote drafts it from
// their plans, and revises it for as long as their ballots and the rounds call for.
package council2

import (
	"embed"
	"fmt"

	"council/internal/chamber"
	"council/internal/pattern/council1"
	"council/internal/protocol"
	"council/internal/protocol/build"
	"council/internal/record"
)

// Protocol is the protocol council/2.
var Protocol = protocol.Protocol{
	Name: "council", Version: 2, Run: council, Authors: true, Tallies: recount, Outcome: checkOutcome,
	Serves: func(s record.Settings) bool { return !s.NoResolution },
	Turns: func(s record.Settings, n int) int {
		turns := council1.FusingTurns(s, n) + (1+s.Rounds)*(1+n)
		if s.Mode == record.Edit {
			turns += build.Turns(s.Check != "", 1)
		}
		return turns
	},
}

//go:embed *.tmpl
var templates embed.FS

var prompt = protocol.Prompts(templates)

// A sitting is a council from its plans on.
type sitting struct {
	*chamber.Chamber
	fused     Fused
	authors   []*chamber.Seat // the one at work first
	draft     draft           // the last that was put to a vote, or is about to be
	rounds    []round
	revisions []record.Revision
	polished  bool // minor concerns alone have had their one revision
}

func council(c *chamber.Chamber) record.Outcome {
	s := &sitting{Chamber: c, authors: c.Authors()}
	if !s.fuseAndDraft(Plan(c)) {
		return s.undrafted()
	}
	s.vote()
	limit := protocol.NewLimit(c)
	for s.goOn(limit) {
	}

	o := s.outcome()
	switch {
	case !s.last().Consensus:
		if o.Extend = limit.Step; limit.Answer.Choice == "decide" {
			s.decide(&o, limit.Answer.Text)
		}
		if c.Settings.Mode == record.Edit {
			o.Headline = append(o.Headline, "Nothing was written: edit mode needs a consensus.")
		}
	case c.Settings.Mode == record.Edit:
		writer := chamber.Shuffled(c, "writer", c.Live())[0]
		build.Run(c, &o, []build.Job{{ID: "T1", Owner: writer.Name, Write: true, Text: "Apply the agreed answer:\n" + s.draft.Answer}}, "")
	}
	return o
}

// fuseAndDraft has the clerk and the author work side by side, and reports whether there is a draft.
func (s *sitting) fuseAndDraft(plans []council1.Planned) (drafted bool) {
	s.fused.Plans = plans
	s.Refine("draft")
	if s.Settings.Align == "clerk" {
		s.Expect("align", "draft")
	}
	var fused Fused
	chamber.Parallel(s.Chamber, []func(){
		func() { fused = Fuse(s.Chamber, plans) },
		func() { s.draft, drafted = s.write("draft", "drafts/draft-1.md", nil, s.prompt("draft", nil, true)) },
	}, func(_ int, work func()) bool { work(); return true })
	s.fused = fused
	return drafted
}

// goOn holds the next round, if one is called for and allowed.
func (s *sitting) goOn(limit *protocol.Limit) bool {
	last, next := s.last(), len(s.rounds)
	if last.Consensus {
		if s.polished || len(last.concerns()) == 0 || next > limit.Last {
			return false
		}
		s.polished = true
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
