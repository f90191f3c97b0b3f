package fusion

import (
	"slices"
	"strconv"
)

// rowsApart turns topics into rows in which no words are joined or credited to
// another. The recommendations always make a row, the first of their table.
func rowsApart(decisions []Decision, topics []Topic, authors int) (agreed, diverged []Row) {
	first := Topic{Label: "recommendation"}
	var others []Topic
	for _, t := range topics {
		recommends := func(n int) bool { return n >= 1 && n <= len(decisions) && decisions[n-1].Recommendation }
		numbers := slices.Concat(t.Positions...)
		if first.Positions == nil && len(numbers) > 0 && !slices.ContainsFunc(numbers, func(n int) bool { return !recommends(n) }) {
			first.Positions = slices.Clone(t.Positions)
		} else {
			others = append(others, t)
		}
	}
	for _, d := range decisions {
		if d.Recommendation { // one that no position has stands alone
			first.Positions = append(first.Positions, []int{d.Number})
		}
	}
	for _, t := range append([]Topic{first}, others...) {
		switch r, positions, holders := rowApart(decisions, t); {
		case positions > 1 && holders > 1:
			r.ID = "D" + strconv.Itoa(len(diverged)+1)
			diverged = append(diverged, r)
		case positions == 1 && holders == authors:
			r.ID = "A" + strconv.Itoa(len(agreed)+1)
			agreed = append(agreed, r)
		}
	}
	return agreed, diverged
}

// rowApart also returns how many positions and authors the row has.
func rowApart(decisions []Decision, t Topic) (r Row, positions, holders int) {
	r.Topic = t.Label
	seen, authors := map[int]bool{}, map[string]bool{}
	for _, position := range t.Positions {
		before := len(r.Options)
		for _, n := range position {
			if n >= 1 && n <= len(decisions) && !seen[n] {
				d := decisions[n-1]
				seen[n], authors[d.Author] = true, true
				r.Options = append(r.Options, Option{Letter: Letter(positions), Text: d.Text, Holders: []string{d.Author}})
			}
		}
		if len(r.Options) > before {
			positions++
		}
	}
	return r, positions, len(authors)
}
