package secret

import (
	"sort"
	"strings"

	"council/internal/lazy"
)

// escapes are how a terminal's escape character is written: as itself, as council shows it, and in JSON.
var escapes = []string{"\x1b", "␛", `\u001b`}

var colourCode = lazy.Regexp(`(?:\x1b|␛|\\u001b)(?:\[[0-9;:?]*[A-Za-z]|\(B)`)

// find returns where the keys in text are. No span crosses a line.
// A log's colour code may part a key from the word before it, or stand inside the key, so it is read both as a space and as nothing.
func find(name, text string) []span {
	if !containsAny(text, escapes) {
		return findPlain(name, text)
	}
	spaced := colourCode().ReplaceAllStringFunc(text, func(code string) string { return strings.Repeat(" ", len(code)) })
	spans := findPlain(name, spaced)

	var places []int    // of each code, in the text without them
	removed := []int{0} // the length of the first n codes
	for i, code := range colourCode().FindAllStringIndex(text, -1) {
		places, removed = append(places, code[0]-removed[i]), append(removed, removed[i]+code[1]-code[0])
	}
	inText := func(at int) int { return at + removed[sort.SearchInts(places, at+1)] }
	for _, s := range findPlain(name, colourCode().ReplaceAllString(text, "")) {
		spans = append(spans, span{inText(s.from), inText(s.to-1) + 1})
	}
	return spans
}
