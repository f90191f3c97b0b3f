// Package report shows a run as Markdown and as JSON. It knows records, and no pattern.
package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"council/ballot"
	"council/internal/record"
	"council/transcript"
)

// Scripted is how every output of a demo says what it is.
func Scripted(run record.Start) string {
	if run.Recorded {
		return "This is a recording: the researchers are scripted to replay what a real model once wrote, and no model was asked now."
	}
	return "The researchers in this run are scripted: no model was asked."
}

// Votes sums up a tally in words.
func Votes(t ballot.Tally) string {
	return fmt.Sprintf("%d approved, %d questioning, %d rejected",
		t.Number(ballot.Approved), t.Number(ballot.Questioning), t.Number(ballot.Rejected))
}

// Marks is a tally at a glance: one sign for each vote of a kind.
func Marks(t ballot.Tally) (approved, questioning, rejected string) {
	return strings.Repeat("✓", t.Number(ballot.Approved)), strings.Repeat("?", t.Number(ballot.Questioning)),
		strings.Repeat("✗", t.Number(ballot.Rejected))
}

// Drops lists the seats that left or were replaced, and why.
func Drops(run *record.Run) []string {
	var lines []string
	for _, d := range run.Drops {
		lines = append(lines, fmt.Sprintf("%s was dropped (%s).", d.Seat, d.Fault))
	}
	for _, d := range run.Replaced {
		lines = append(lines, fmt.Sprintf("%s was replaced (%s): a newcomer was caught up, and went on under that name.", d.Seat, d.Fault))
	}
	slices.Sort(lines)
	return lines
}

// spent is the cells for a turn's tokens and cost. A kind of figure that no turn of the run reported has no cells.
func spent(turn, all transcript.Usage) (head, cells []string) {
	add := func(title, figure string, reported bool) {
		if !reported {
			figure = "unknown"
		}
		head, cells = append(head, title), append(cells, figure)
	}
	if all.Input+all.Output > 0 {
		counted := turn.Input+turn.Output > 0
		add("Tokens in", strconv.Itoa(turn.Input), counted)
		add("Of those cached", strconv.Itoa(turn.Cached), counted)
		add("Tokens out", strconv.Itoa(turn.Output), counted)
	}
	if all.Cost > 0 {
		add("Cost", fmt.Sprintf("$%.4f", turn.Cost), turn.Cost > 0)
	}
	return head, cells
}

// process is the part of every report that says how the run went.
func process(run *record.Run) []record.Section {
	votes := record.Table{Head: []string{"Round", "Approved", "Questioning", "Rejected", "Votes"}}
	for _, c := range run.Counts {
		var each []string
		for _, v := range c.Votes {
			each = append(each, v.Seat+": "+string(v.Vote))
		}
		votes.Add("", strconv.Itoa(c.Round), strconv.Itoa(c.Number(ballot.Approved)), strconv.Itoa(c.Number(ballot.Questioning)),
			strconv.Itoa(c.Number(ballot.Rejected)), strings.Join(each, "; "))
	}
	usage := run.Usage("")
	figures, _ := spent(usage, usage)
	turns := record.Table{Head: append([]string{"Round", "Researcher", "Time", "Bytes sent"}, figures...)}
	rounds := record.Table{Head: []string{"Round", "Turns", "Bytes sent"}}
	var n, bytes int
	ordered := run.Ordered()
	for i, t := range ordered {
		if t.Result != nil {
			took := (time.Duration(t.Millis) * time.Millisecond).Round(100 * time.Millisecond)
			cells := []string{t.Phase, t.Seat, fmt.Sprintf("%.1fs", took.Seconds()), strconv.Itoa(t.Bytes)}
			_, figures := spent(t.Usage, usage)
			turns.Add(t.ID, append(cells, figures...)...)
		}
		if n, bytes = n+1, bytes+t.Bytes; i+1 == len(ordered) || ordered[i+1].Phase != t.Phase {
			rounds.Add("", t.Phase, strconv.Itoa(n), strconv.Itoa(bytes))
			n, bytes = 0, 0
		}
	}
	tallies, times := record.Section{Title: "Votes by round"}, record.Section{Title: "Time and tokens"}
	tallies.Table(votes)
	times.Table(turns)
	times.Table(rounds)
	return []record.Section{
		tallies, times, saying("Normalisations", run.Normalisations()), saying("Drops", Drops(run)), saying("Deviations", run.Deviations()),
	}
}

func saying(title string, lines []string) record.Section {
	s := record.Section{Title: title}
	for _, line := range lines {
		s.Say(line)
	}
	return s
}

// Headline returns the opening lines of a result.
func Headline(run *record.Run, o record.Outcome) []string {
	lines := slices.Clone(o.Headline)
	if run.Scripted {
		lines = append(lines, Scripted(run.Start))
	}
	return lines
}
