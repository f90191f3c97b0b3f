package memory

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"council/internal/form"
)

// An Index ranks entries against one text.
type Index struct {
	entries   []Entry
	lower     []string
	relevance []float64
	now       time.Time
}

// NewIndex prepares entries, oldest first, for the words of query.
func NewIndex(entries []Entry, query string, now time.Time) Index {
	x := Index{entries: entries, lower: make([]string, len(entries)), now: now}
	for i, e := range entries {
		x.lower[i] = strings.ToLower(e.ID + " " + e.Text)
	}
	x.relevance = x.match(query)
	return x
}

// match scores each entry from 0 to 1 by the query's words that it contains; a rare word counts for more.
func (x Index) match(query string) []float64 {
	words := form.Keywords(query[:min(len(query), 4000)])
	slices.Sort(words)
	scores := make([]float64, len(x.entries))
	for _, word := range slices.Compact(words) {
		if len(word) > 4 {
			word = strings.TrimSuffix(word, "s")
		}
		var holders []int
		for i, text := range x.lower {
			if strings.Contains(text, word) {
				holders = append(holders, i)
			}
		}
		weight := math.Log(1 + float64(len(scores))/float64(max(len(holders), 1)))
		for _, i := range holders {
			scores[i] += weight
		}
	}
	top := slices.Max(append([]float64{1e-9}, scores...))
	for i := range scores {
		scores[i] /= top
	}
	return scores
}

func (x Index) ranked(score []float64) []int {
	order := make([]int, len(x.entries))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(score[b], score[a]), b-a) })
	return order
}

// Search returns the entries that have any of the query's words, best first.
func (x Index) Search() (found []Entry) {
	for _, i := range x.ranked(x.relevance) {
		if x.relevance[i] > 0 {
			found = append(found, x.entries[i])
		}
	}
	return found
}

// A Lens is the point of view from which memory is loaded.
type Lens struct {
	Role      string // its own lessons come sooner
	Interests string // words that it cares about
	Decisions int    // how many of the latest decisions come right after the pins
}

// A Selection is the memory that one seat is given.
type Selection struct {
	Text   string   `json:"text"`
	IDs    []string `json:"ids"`
	Of     int      `json:"of"`
	Tokens int      `json:"tokens"`
}

func (s Selection) String() string {
	return strings.TrimSuffix(fmt.Sprintf("%d of %d entries, about %d tokens: %s", len(s.IDs), s.Of, s.Tokens, strings.Join(s.IDs, ", ")), ": ")
}

// tokens estimates: four ASCII characters to a token, and one for any other character.
func tokens(text string) int {
	quarters := 0
	for _, r := range text {
		if quarters++; r > 127 {
			quarters += 3
		}
	}
	return (quarters + 3) / 4
}

// Load fills a token budget: pins, the latest decisions, then the rest by relevance, importance and age.
func (x Index) Load(lens Lens, budget int) Selection {
	score, own := x.match(lens.Interests), Series(lens.Role)+"-"
	for i, e := range slices.Backward(x.entries) {
		fresh := 1 / (1 + float64(max(days(e.Confirmed, x.now), 0))/staleAfter)
		score[i] += 5*x.relevance[i] + float64(e.Importance)/5 + fresh
		if lens.Role != "" && strings.HasPrefix(e.ID, own) {
			score[i]++
		}
		if e.Decision() && lens.Decisions > 0 {
			score[i] = 100 + float64(lens.Decisions)
			lens.Decisions--
		}
		if e.Pinned {
			score[i] += 1e6
		}
	}
	s := Selection{Of: len(x.entries)}
	for _, i := range x.ranked(score) {
		if len(x.entries[i].Text)/4 > budget-s.Tokens {
			continue
		}
		line := x.entries[i].Line(x.now) + "\n"
		if cost := tokens(line); s.Tokens+cost <= budget {
			s.Text, s.IDs, s.Tokens = s.Text+line, append(s.IDs, x.entries[i].ID), s.Tokens+cost
		}
	}
	return s
}
