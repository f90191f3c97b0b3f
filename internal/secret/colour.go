package secret

import (
	"slices"
	"sort"
	"strings"

	"council/internal/lazy"
)

// escapes are how a terminal's escape character is written: as itself, as council and cat -v show it, in JSON and in string literals.
var escapes = []string{"\x1b", "␛", "^[", `\u001b`, `\u001B`, `\x1b`, `\x1B`, `\033`, `\e`}

var (
	// colourCode takes in the shift-in character with which tmux, screen and the Linux console end their reset.
	colourCode = lazy.Regexp(`(?:\x1b|␛|\^\[|\\(?:u001[bB]|x1[bB]|033|e))(?:\[[0-9;:?]*[A-Za-z]|\(B)` +
		`(?:\x0f|␏|\^O|\\(?:u000[fF]|x0[fF]|017))?`)
	keyCharacters = lazy.Regexp(`[\w+/=.~-]+`)
)

// find returns where the keys in text are. No span crosses a line.
// The text is searched as it stands, since what looks like a colour code may be a cut one and the first letter of a key.
// Only the lines that have a code are searched again.
func find(name, text string) []span {
	spans := findPlain(name, text)
	if !containsAny(text, escapes) {
		return spans
	}
	var all []span
	at := 0
	for line := range strings.Lines(text) {
		if codes := codesIn(line); len(codes) > 0 {
			all, spans = append(all, shifted(codes, at)...), append(spans, shifted(amongCodes(name, line, codes), at)...)
		}
		at += len(line)
	}
	if len(all) == 0 {
		return spans
	}
	plain := withoutCodes(text, all)
	return append(spans, plain.inOriginal(acrossLines(name, plain.text))...)
}

func codesIn(line string) (codes []span) {
	if !containsAny(line, escapes) {
		return nil
	}
	for _, m := range colourCode().FindAllStringIndex(line, -1) {
		codes = append(codes, span{m[0], m[1]})
	}
	return codes
}

// amongCodes searches a line that has colour codes. One may part a key from the word beside it, or stand inside the key,
// so they are read as spaces, as nothing, and as some of each.
func amongCodes(name, line string, codes []span) []span {
	spaced := []byte(line)
	for _, code := range codes {
		copy(spaced[code.from:], strings.Repeat(" ", code.to-code.from))
	}
	named, plain := Named(name), withoutCodes(line, codes)
	found := append(inLine(name, plain.text, named), plain.betweenCodes(name)...)
	return append(inLine(name, string(spaced), named), plain.inOriginal(found)...)
}

// An uncoloured is a text without its colour codes.
type uncoloured struct {
	text    string
	places  []int // of each code, in text
	removed []int // the length of the first n codes
}

func withoutCodes(text string, codes []span) uncoloured {
	var b strings.Builder
	u, done := uncoloured{removed: []int{0}}, 0
	for _, code := range codes {
		b.WriteString(text[done:code.from])
		u.places, u.removed, done = append(u.places, b.Len()), append(u.removed, code.to-b.Len()), code.to
	}
	u.text = b.String() + text[done:]
	return u
}

// inOriginal returns where spans of u are in the text that has the codes.
func (u uncoloured) inOriginal(spans []span) (moved []span) {
	place := func(at int) int { return at + u.removed[sort.SearchInts(u.places, at+1)] }
	for _, s := range spans {
		moved = append(moved, span{place(s.from), place(s.to-1) + 1})
	}
	return moved
}

// mostPieces is how many pieces of a word betweenCodes joins. It keeps the time linear where every letter has a colour.
const mostPieces = 8

// betweenCodes finds the keys in a line that are split by one code, and that only another parts from the rest of a word.
func (u uncoloured) betweenCodes(name string) (spans []span) {
	line := blankEscapes(u.text)
	for _, w := range keyCharacters().FindAllStringIndex(line, -1) {
		inside := u.places[sort.SearchInts(u.places, w[0]+1):sort.SearchInts(u.places, w[1])]
		edges := slices.Compact(slices.Concat(w[:1], inside, w[1:]))
		for i, from := range edges {
			for j := i + 2; j < len(edges) && j <= i+mostPieces; j++ {
				if part := line[from:edges[j]]; hasToken(part) {
					spans = append(spans, shifted(gitleaks().inLine(name, part), from)...)
				}
			}
		}
	}
	return spans
}
