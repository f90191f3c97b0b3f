package council

import (
	"fmt"
	"slices"
	"strings"

	"council/internal/chamber"
	"council/internal/protocol/vote"
	"council/internal/record"
)

var decideChoice = record.Choice{Name: "decide", Means: "settle it yourself; the author revises the text to follow you", Input: "your decision", Optional: true}

// dispute says who objects to the last text, and in what words.
func (s *session) dispute() string {
	last := s.last()
	return vote.Shortfall(last.Tally) + "\nThe text says: " + s.draft.Summary + last.Objections()
}

// decide takes the user's words to the author for one last revision, on which nobody votes.
func (s *session) decide(o *record.Outcome, words string) {
	last := s.last()
	step := fmt.Sprint("decision-", last.Tally.Round)
	revising := true
	if strings.TrimSpace(words) == "" {
		a := s.Checkpoint(record.Question{ID: "decide", Step: step + "/words", Text: s.dispute(), Choices: []record.Choice{
			{Name: "a", Means: "keep the text as it stands"}, {Name: "b", Means: "make the changes that the objectors ask for"},
			{Name: "own", Means: "write your own", Input: "your decision"},
		}})
		revising, words = a.Choice != "a", map[string]string{"a": "Keep the text as it stands.", "b": "Make the changes that the objectors ask for.", "own": a.Text}[a.Choice]
	}
	ruling := record.Section{Title: "Your decision", Role: record.Ruling}
	ruling.Quote("You", "", words)
	o.Sections = slices.Insert(o.Sections, 1, ruling)
	if !revising {
		return
	}
	s.Refine(step)
	p := s.prompt("decision", chamber.Vars{"Ballots": s.forTheAuthor(last), "Decision": words}, true)
	decided, ok := s.write(step, "drafts/"+step+".md", nil, p)
	if !ok {
		o.Note("No author revised the text to follow your decision (" + s.causes(step) + "), so it is the one that was voted on.")
		return
	}
	o.Revisions = append(o.Revisions, record.Revision{Round: last.Tally.Round, From: s.draft.doc.Path, To: decided.doc.Path, Turn: decided.turn, Decided: true})
	decided.give(o)
	o.Note("The author then revised the text to follow your decision; nobody voted on that revision.")
}
