package fusion

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"council/internal/form"
	"council/internal/inert"
	"council/internal/lazy"
)

// A Topic groups decisions, by number, into the positions taken on it.
type Topic struct {
	Label     string  `json:"label"`
	Positions [][]int `json:"positions"`
}

var (
	topicLine = lazy.Regexp(`^(?:[-+•]\s+|\d+[.)]\s+)?(?:(?i:topic)\s*:?\s+)?(.+?)\s*:\s*(\[?#?\d[\d\s,|;#\[\]]*)\.?$`)
	apart     = lazy.Regexp(`[|;]|\][\s,]*\[`) // in doubt, positions stay apart: that only costs a vote
	number    = lazy.Regexp(`\d+`)
)

// ParseAlignment reads a clerk's reply: a line for each topic, such as
// "eviction: 2, 6 | 9", with bars between positions. Only numbers and a label
// of a few words are taken from it, so a clerk cannot reword anybody.
func ParseAlignment(reply string, decisions []Decision) ([]Topic, error) {
	f := (&form.Spec{Ends: []string{"END-OF-ALIGNMENT"}}).Read(reply)
	if f.End == "" {
		return nil, errors.New("END-OF-ALIGNMENT is missing")
	}
	var topics []Topic
	for line := range strings.Lines(f.Without()) {
		m := topicLine().FindStringSubmatch(form.Plain(line))
		if m == nil {
			continue
		}
		words := strings.Fields(m[1])
		t := Topic{Label: inert.Clip(strings.Join(words[:min(len(words), 6)], " "), 60)}
		for _, group := range apart().Split(m[2], -1) {
			var position []int
			for _, digits := range number().FindAllString(group, -1) {
				n, _ := strconv.Atoi(digits)
				if n < 1 || n > len(decisions) {
					return nil, fmt.Errorf("there is no decision %s", digits)
				}
				position = append(position, n)
			}
			t.Positions = append(t.Positions, position)
		}
		topics = append(topics, t)
	}
	if len(topics) == 0 {
		return nil, errors.New(`no line has the form "topic: 1, 4 | 7"`)
	}
	return topics, nil
}

// Lexical aligns decisions without a clerk. Topics match when they share half
// their words; positions only when their words are the same, so that a
// difference is never passed off as agreement.
func Lexical(decisions []Decision) []Topic {
	type group struct {
		Topic
		first Decision
		words []string
	}
	var groups []*group
	byWord := map[string][]*group{}
	for _, d := range decisions {
		words := form.Keywords(cmp.Or(d.Topic, d.Text))
		var best *group
		likeness := 0.499
		for _, w := range words {
			for _, g := range byWord[strings.TrimSuffix(w, "s")] {
				if g.first.Recommendation != d.Recommendation || g.first.Author == d.Author {
					continue
				}
				if l := form.Likeness(g.words, words); l > likeness {
					best, likeness = g, l
				}
			}
		}
		if best == nil {
			best = &group{Topic: Topic{Label: d.label()}, first: d, words: words}
			groups = append(groups, best)
			for _, w := range words {
				// A word that many topics share tells nothing, and would make this quadratic.
				if w = strings.TrimSuffix(w, "s"); len(byWord[w]) < 16 {
					byWord[w] = append(byWord[w], best)
				}
			}
		}
		i := slices.IndexFunc(best.Positions, func(p []int) bool { return form.Same(decisions[p[0]-1].choice(), d.choice()) })
		if i < 0 {
			i, best.Positions = len(best.Positions), append(best.Positions, nil)
		}
		best.Positions[i] = append(best.Positions[i], d.Number)
	}
	topics := make([]Topic, len(groups))
	for i, g := range groups {
		topics[i] = g.Topic
	}
	return topics
}

func (d Decision) label() string { return inert.Clip(cmp.Or(d.Topic, d.Text), 60) }
