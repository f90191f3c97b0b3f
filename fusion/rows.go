package fusion

import (
	"slices"
	"strconv"

	"council/internal/form"
)

// A Row is one point on which the plans agree (A1, A2, ...) or diverge (D1, D2, ...).
type Row struct {
	ID      string   `json:"id"`
	Topic   string   `json:"topic"`
	Options []Option `json:"options"`
}

// An Option is one position on a row, in its holders' own words.
type Option struct {
	Letter  string   `json:"letter"`
	Text    string   `json:"text"`
	Holders []string `json:"holders,omitempty"`
}

// None is the letter of the option that leaves a point out.
const None = "none"

// Letter names a row's option by its index: a to z, then a2, b2, ....
func Letter(i int) string {
	letter := string(rune('a' + i%26))
	if i >= 26 {
		letter += strconv.Itoa(i/26 + 1)
	}
	return letter
}

// rows turns topics into rows. D1 holds every recommendation and nothing else,
// and a decision that no topic mentions gets a row of its own.
func rows(decisions []Decision, topics []Topic, authors int) (agreed, diverged []Row) {
	placed := map[int]bool{}
	row := func(t Topic, recommendations bool) Row {
		r := Row{Topic: t.Label}
		seen := map[int]bool{}
		for _, position := range t.Positions {
			var held []Decision
			for _, n := range position {
				if n < 1 || n > len(decisions) || seen[n] || recommendations && !decisions[n-1].Recommendation {
					continue
				}
				seen[n] = true
				held = append(held, decisions[n-1])
			}
			if len(held) > 0 {
				r.Options = append(r.Options, option(len(r.Options), held))
			}
		}
		return r
	}
	isKey := func(n int) bool { return n >= 1 && n <= len(decisions) && !decisions[n-1].Recommendation }

	first := Topic{Label: "recommendation"}
	var others []Topic
	for _, t := range topics {
		numbers := slices.Concat(t.Positions...)
		if !slices.ContainsFunc(numbers, isKey) && first.Positions == nil {
			first.Positions = slices.Clone(t.Positions)
			continue
		}
		others = append(others, t)
		for _, n := range numbers {
			placed[n] = true
		}
	}
	for _, d := range decisions {
		alone := [][]int{{d.Number}}
		if d.Recommendation {
			first.Positions = append(first.Positions, alone...)
		} else if !placed[d.Number] {
			others = append(others, Topic{d.label(), alone})
		}
	}

	diverged = []Row{row(first, true)}
	diverged[0].ID = "D1"
	for _, t := range others {
		switch r := row(t, false); {
		case len(r.Options) == 0:
		case len(r.Options) == 1 && len(r.Options[0].Holders) == authors:
			r.ID = "A" + strconv.Itoa(len(agreed)+1)
			agreed = append(agreed, r)
		default:
			r.ID = "D" + strconv.Itoa(len(diverged)+1)
			r.Options = append(r.Options, Option{Letter: None, Text: "leave this point out"})
			diverged = append(diverged, r)
		}
	}
	return agreed, diverged
}

// option keeps every distinct wording, so a wrong grouping hides nothing.
func option(index int, held []Decision) Option {
	o := Option{Letter: Letter(index), Text: held[0].Text}
	for i, d := range held {
		if i > 0 && !slices.ContainsFunc(held[:i], func(e Decision) bool { return form.Same(e.Text, d.Text) }) {
			o.Text += " // " + d.Text
		}
		if !slices.Contains(o.Holders, d.Author) {
			o.Holders = append(o.Holders, d.Author)
		}
	}
	return o
}
