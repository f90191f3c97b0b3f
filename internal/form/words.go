package form

import (
	"strings"
	"unicode"

	"council/internal/markdown"
)

var stopWords = map[string]bool{}

func init() {
	for w := range strings.FieldsSeq(`a about an and any are as at be been best better but by can could did do does
		for from has have how i if in into is it its me my need of on or our please put should so than that the their
		them then there these they this to us use using want was we were what when where which who why will with would you your`) {
		stopWords[w] = true
	}
}

// Keywords returns the lower-case words of text that carry meaning. Scripts
// that are written without spaces give each pair of neighbouring characters.
func Keywords(text string) []string {
	var words []string
	var word []rune
	flush := func() {
		switch {
		case len(word) > 1 && markdown.Unspaced(word[0]):
			for i := range len(word) - 1 {
				words = append(words, string(word[i:i+2]))
			}
		case len(word) > 0 && !stopWords[string(word)]:
			words = append(words, string(word))
		}
		word = word[:0]
	}
	for _, r := range strings.ToLower(text) {
		inWord := isWord(r) || unicode.IsMark(r)
		if !inWord || len(word) > 0 && markdown.Unspaced(r) != markdown.Unspaced(word[0]) {
			flush()
		}
		if inWord {
			word = append(word, r)
		}
	}
	flush()
	return words
}

// Likeness is the share of their keywords that two texts have in common, from 0 to 1.
func Likeness(a, b []string) float64 {
	seen := map[string]int{}
	for side, words := range [][]string{a, b} {
		for _, w := range words {
			seen[strings.TrimSuffix(w, "s")] |= 1 << side
		}
	}
	both := 0
	for _, sides := range seen {
		if sides == 3 {
			both++
		}
	}
	return float64(both) / float64(max(len(seen), 1))
}

// Tidy is text without emphasis, extra spaces, capitals or a final stop.
func Tidy(text string) string {
	return strings.ToLower(strings.TrimRight(strings.Join(strings.Fields(Plain(text)), " "), ".。"))
}

// Same reports whether two texts are equal once tidied.
func Same(a, b string) bool { return Tidy(a) == Tidy(b) }
