package form

import (
	"slices"
	"strings"
	"unicode"
)

// How many characters count as a word, in the scripts that put no spaces between words.
const (
	ideographicWord = 2
	alphabeticWord  = 5
)

func wordSize(r rune) int {
	switch {
	case r < 0xe00:
		return 0
	case r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
		return ideographicWord
	case unicode.In(r, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		return alphabeticWord
	}
	return 0
}

// wordsBySize counts words under their size in characters; those between spaces are under 0.
func wordsBySize(text string) (words [alphabeticWord + 1]int) {
	for field := range strings.FieldsSeq(text) {
		if !strings.ContainsFunc(field, func(r rune) bool { return wordSize(r) > 0 }) {
			words[0]++
			continue
		}
		for _, r := range field {
			if size := wordSize(r); size > 0 {
				words[size]++
			}
		}
		for part := range strings.FieldsFuncSeq(field, func(r rune) bool { return wordSize(r) > 0 }) {
			if strings.ContainsFunc(part, isWord) {
				words[0]++
			}
		}
	}
	for _, size := range []int{ideographicWord, alphabeticWord} {
		words[size] = (words[size] + size - 1) / size
	}
	return words
}

// Words is the length of text as a word cap measures it. Two Chinese or Japanese
// characters count as a word, as do five of Thai, Lao, Khmer or Burmese.
func Words(text string) int {
	words := wordsBySize(text)
	return words[0] + words[ideographicWord] + words[alphabeticWord]
}

// WordSize is how many characters count as a word in the script that most of
// text is in, or 0 if that script has spaces between its words.
func WordSize(text string) int {
	words := wordsBySize(text)
	return slices.Index(words[:], slices.Max(words[:]))
}
