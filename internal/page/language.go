package page

import (
	"slices"
	"strings"
	"unicode"

	"council/internal/markdown"
)

// scripts are those that mostly write one language. A character of the first few says as much as several letters.
var scripts = []struct {
	table  *unicode.RangeTable
	tag    string
	weight int
}{
	{unicode.Han, "zh", 4}, {unicode.Hiragana, "ja", 3}, {unicode.Katakana, "ja", 3}, {unicode.Hangul, "ko", 3},
	{unicode.Cyrillic, "ru", 2}, {unicode.Arabic, "ar", 2}, {unicode.Hebrew, "he", 2}, {unicode.Greek, "el", 2},
	{unicode.Thai, "th", 2}, {unicode.Devanagari, "hi", 2}, {unicode.Latin, "en", 1},
}

// common has frequent words that tell the languages of the Latin script apart.
var common = [][]string{
	strings.Fields("en the and is of to that with for should we it"),
	strings.Fields("de der die das und ist nicht mit für wir ein eine zu"),
	strings.Fields("fr le les et est des une pour nous pas dans du"),
	strings.Fields("es el los las y es una para con del por"),
	strings.Fields("pt os não uma para com é um em ao dos"),
	strings.Fields("it il di che è non per una con gli della"),
	strings.Fields("nl het een en niet van voor met wij zijn"),
}

// language is the tag of the language that most of the texts' prose is in. Browsers choose
// glyphs, line breaks and a screen reader's voice by it.
func language(texts ...string) string {
	var text string
	for _, t := range texts { // one by one, since a fence may be left open
		text += markdown.WithoutCode(t) + "\n"
	}
	score, best := map[string]int{}, "en"
	for _, r := range text {
		for _, s := range scripts {
			if unicode.Is(s.table, r) {
				if score[s.tag] += s.weight; score[s.tag] > score[best] {
					best = s.tag
				}
			}
		}
	}
	switch {
	case best == "zh" && score["ja"]*10 > score["zh"]:
		return "ja"
	case best == "ru" && strings.ContainsAny(text, "їєґі"):
		return "uk"
	case best == "ar" && strings.ContainsAny(text, "پچژگ"):
		return "fa"
	case best == "en":
		return latin(text)
	}
	return best
}

func latin(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
	best, most := "en", 1
	for _, list := range common {
		n := 0
		for _, w := range words {
			if slices.Contains(list[1:], w) {
				n++
			}
		}
		if n > most {
			best, most = list[0], n
		}
	}
	return best
}
