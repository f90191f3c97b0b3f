package report

import (
	"fmt"
	"slices"
	"time"

	"council/internal/prose"
	"council/internal/record"
	"council/transcript"
)

// Totals is what a run cost, as far as its seats said.
type Totals struct {
	Time  time.Duration // during which some turn was under way, so a pause does not count
	Calls int
	transcript.Usage
	// Uncounted and Unpriced are the replies that came without tokens, and without a price.
	Uncounted, Unpriced int
}

// NewTotals sums a run's turns.
func NewTotals(run *record.Run) Totals {
	sum, turns := Totals{Calls: len(run.Turns), Usage: run.Usage("")}, run.Ordered()
	slices.SortFunc(turns, func(a, b *record.Turn) int { return a.Since.Compare(b.Since) })
	var reached time.Time
	for _, t := range turns {
		if t.Result == nil {
			continue
		}
		took := time.Duration(t.Millis) * time.Millisecond
		if end := t.Since.Add(took); end.After(reached) {
			sum.Time, reached = sum.Time+min(took, end.Sub(reached)), end
		}
		if t.Reply != "" && t.Usage.Input+t.Usage.Output == 0 {
			sum.Uncounted++
		}
		if t.Reply != "" && t.Usage.Cost == 0 {
			sum.Unpriced++
		}
	}
	return sum
}

// String is the totals on one line.
func (t Totals) String() string {
	return fmt.Sprintf("%s, %s, %s", t.Time.Round(time.Second), prose.Plural(t.Calls, "call"), t.Spent())
}

// Spent is the tokens and, if any seat stated it, the money.
func (t Totals) Spent() string {
	atLeast := func(missing int) string {
		if missing > 0 {
			return "at least "
		}
		return ""
	}
	text := "tokens not reported"
	if n := t.Input + t.Output; n > 0 {
		text = atLeast(t.Uncounted) + Tokens(n)
	}
	switch {
	case t.Cost >= 0.01:
		text += fmt.Sprintf(", %s$%.2f", atLeast(t.Unpriced), t.Cost)
	case t.Cost > 0:
		text += fmt.Sprintf(", %s$%.4f", atLeast(t.Unpriced), t.Cost)
	}
	return text
}

// Tokens is a count of them, rounded for reading.
func Tokens(n int) string {
	switch {
	case n >= 1e6:
		return fmt.Sprintf("%.2fM tokens", float64(n)/1e6)
	case n < 100:
		return prose.Plural(n, "token")
	}
	return fmt.Sprintf("%.1fk tokens", float64(n)/1e3)
}
