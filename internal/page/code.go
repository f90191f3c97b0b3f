package page

import (
	"slices"
	"strings"

	"council/internal/lazy"
	"council/internal/record"
	"council/internal/textdiff"
)

// A codeChange is a run of changed lines in the code of an answer, with the unchanged line on each side.
type codeChange struct {
	Lines    []codeLine
	Concerns []int // those that it seems to answer, as indexes into the revision's
}

// A codeLine has the sign "+" if it was added, "-" if it was removed, and " " otherwise.
type codeLine struct{ Sign, Text string }

func signed(sign, text string) (lines []codeLine) {
	for line := range strings.Lines(text) {
		lines = append(lines, codeLine{sign, strings.TrimSuffix(line, "\n")})
	}
	return lines
}

// changedCode compares code line by line. Changes with only one line between them count as one.
func changedCode(before, after string) (changes []codeChange) {
	var above []codeLine
	open := false
	for _, p := range textdiff.ByLine(before, after) {
		same := signed(" ", p.Same)
		if len(same) == 0 && !open {
			changes, open = append(changes, codeChange{Lines: above}), true
		}
		if open {
			c := &changes[len(changes)-1]
			c.Lines = slices.Concat(c.Lines, signed("-", p.Removed), signed("+", p.Added), same[:min(len(same), 1)])
		}
		if len(same) > 1 || !open {
			above, open = same[len(same)-1:], false
		}
	}
	return changes
}

// answers returns the concerns that share the most words with what the change adds or removes.
// An author does not say which line is for which concern, so the page offers this as a likely match.
func (c codeChange) answers(concerns []record.Concern) (best []int) {
	sides := map[string]string{}
	for _, l := range c.Lines {
		sides[l.Sign] += l.Text + "\n"
	}
	removed, added := terms(sides["-"]), terms(sides["+"])
	most := 1
	for i, k := range concerns {
		shared := 0
		for term := range terms(k.Text + "\n" + k.Response) {
			if removed[term] != added[term] {
				shared++
			}
		}
		if shared > most {
			best, most = nil, shared
		}
		if shared == most {
			best = append(best, i)
		}
	}
	return best
}

// terms is the names and numbers in text, less the words that any sentence or program has.
func terms(text string) map[string]bool {
	common := strings.Fields("a an and are as at be by do else for from i if in is it no not of on or so that the then this to with")
	all := map[string]bool{}
	for _, word := range wordsOf(strings.ToLower(text)) {
		if !slices.Contains(common, word) {
			all[word] = true
		}
	}
	return all
}

var wordPattern = lazy.Regexp(`[\p{Latin}\pN\p{Pc}]+|[^\PL\p{Latin}]+`)

// wordsOf also ends a word where the Latin script begins or ends, since Chinese, Japanese and Korean put no space there.
func wordsOf(text string) []string { return wordPattern().FindAllString(text, -1) }
