package vote

import (
	"fmt"

	"council/ballot"
	"council/internal/chamber"
	"council/internal/prose"
	"council/internal/record"
)

// A Limit is how many rounds may follow the first vote, and what the user said when they ran out.
type Limit struct {
	First, Last int           // of the rounds that were granted last
	Step        string        // of the last round-limit checkpoint
	Answer      record.Answer // to it

	c *chamber.Chamber
}

// NewLimit starts with the run's --rounds.
func NewLimit(c *chamber.Chamber) *Limit { return &Limit{First: 1, Last: c.Settings.Rounds, c: c} }

// Allows reports whether a round may be held, and past the limit asks the user.
// dispute is the question's text, and decide the choice of that name.
func (l *Limit) Allows(round int, dispute string, decide record.Choice) bool {
	if round <= l.Last {
		return true
	}
	l.Step = fmt.Sprint("round-limit-", round-1)
	l.Answer = l.c.Checkpoint(record.Question{
		ID: "round-limit", Step: l.Step, StopFinishes: true, Text: dispute,
		Choices: []record.Choice{{Name: "stop", Means: "report what there is, with every dissent"}, chamber.More, decide},
	})
	if l.Answer.Choice != chamber.More.Name {
		return false
	}
	l.First, l.Last = round, round-1+chamber.Rounds(l.Answer)
	return true
}

// When says in words which round t counted.
func When(t ballot.Tally) string {
	if t.Round == 0 {
		return "at the first vote"
	}
	return "after " + prose.Plural(t.Round, "debate round")
}

// Shortfall says how far t is from a consensus.
func Shortfall(t ballot.Tally) string {
	return fmt.Sprintf("No consensus %s: %d of %d approve.", When(t), t.Number(ballot.Approved), len(t.Votes))
}
