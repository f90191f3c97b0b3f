package textdiff

import (
	"slices"
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"

	"council/internal/lazy"
)

// A Piece is text that both versions have, or else what was removed and what was added in its place.
type Piece struct{ Same, Removed, Added string }

// word is one word, a span of code in backticks, or one other character. Where words have no spaces between them,
// a change of script is the nearest thing to the edge of one.
var word = lazy.Regexp(`(?s)\x60[^\x60\n]+\x60|\p{Han}|[\p{Katakana}ー]+|\p{Hiragana}+|\d+(?:[.,]\d+)*|[\p{Latin}\p{Greek}\p{Cyrillic}\p{Arabic}\p{Hebrew}\p{Hangul}\p{Devanagari}\pM'’_]+|.\pM*`)

// bridge is the most bytes of unchanged text that two changes swallow, since a stray
// "the" between them is harder to read than one longer change.
const bridge = 9

// Words returns how after differs from before, word by word.
func Words(before, after string) []Piece {
	var words []string
	codes := map[string]rune{}
	encode := func(text string) (encoded []rune) {
		for _, w := range word().FindAllString(text, -1) {
			if codes[w] == 0 {
				codes[w], words = firstCode+rune(len(words)), append(words, w) //nolint:gosec // a reply has far fewer words
			}
			encoded = append(encoded, codes[w])
		}
		return encoded
	}
	var pieces []Piece
	for _, d := range diffmatchpatch.New().DiffMainRunes(encode(before), encode(after), false) {
		var text strings.Builder
		for _, code := range d.Text {
			text.WriteString(words[code-firstCode])
		}
		switch d.Type {
		case diffmatchpatch.DiffEqual:
			pieces = append(pieces, Piece{Same: text.String()})
		case diffmatchpatch.DiffDelete:
			pieces = changed(pieces, Piece{Removed: text.String()})
		case diffmatchpatch.DiffInsert:
			pieces = changed(pieces, Piece{Added: text.String()})
		}
	}
	return pieces
}

// firstCode stands for the first word. It is past the surrogates, which no string can hold.
const firstCode = 0x10000

// changed adds a change, joined to the one before it if little or nothing stands between them.
func changed(pieces []Piece, p Piece) []Piece {
	n := len(pieces)
	if n > 1 && pieces[n-1].Same != "" && len(pieces[n-1].Same) <= bridge && !strings.Contains(pieces[n-1].Same, "\n") {
		p.Removed, p.Added = pieces[n-1].Same+p.Removed, pieces[n-1].Same+p.Added
		pieces, n = slices.Delete(pieces, n-1, n), n-1
	}
	if n > 0 && pieces[n-1].Same == "" {
		pieces[n-1].Removed += p.Removed
		pieces[n-1].Added += p.Added
		return pieces
	}
	return append(pieces, p)
}
