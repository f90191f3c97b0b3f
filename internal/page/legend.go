package page

import (
	"fmt"
	"slices"
	"strings"

	"council/internal/protocol/relay"
	"council/internal/record"
)

// legend explains the ids by which the researchers refer to points and ballots in text.
// A word that looks like an id, and names nothing in this run or is the question's own, is not explained.
func legend(run *record.Run, text, question string) (entries []string) {
	if run.Fusion == nil {
		return nil
	}
	words, asked := wordsOf(text), wordsOf(question)
	explain := func(id, meaning string) {
		explained := func(entry string) bool { return strings.HasSuffix(entry, meaning) }
		if slices.Contains(words, id) && !slices.Contains(asked, id) && !slices.ContainsFunc(entries, explained) {
			entries = append(entries, id+" is "+meaning)
		}
	}
	for _, row := range run.Fusion.Diverged {
		explain(row.ID, "a point on which the plans differed (the evidence lists them)")
	}
	for _, row := range run.Fusion.Agreed {
		explain(row.ID, "a point on which the plans agreed")
	}
	for _, row := range run.LastCount().Rows {
		if strings.HasPrefix(row.ID, "C") {
			explain(row.ID, "a proposed change")
		}
	}
	for round := 1; round < len(run.Counts); round++ {
		for _, letter := range relay.Letters[:min(len(run.Counts[round-1].Ballots), len(relay.Letters))] {
			explain(fmt.Sprintf("%d%c", round, letter), "an unsigned ballot")
		}
	}
	return entries
}
