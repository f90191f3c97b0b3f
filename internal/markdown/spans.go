package markdown

import (
	"slices"
	"strings"
	"unicode"
)

// A Span is a stretch of text in one style, without the marks that gave it.
type Span struct {
	Text                   string
	Strong, Emphasis, Code bool
}

// Plain is text without its marks of emphasis and code.
func Plain(text string) string {
	var b strings.Builder
	for _, s := range Spans(text) {
		b.WriteString(s.Text)
	}
	return b.String()
}

// Spans cuts a line or a paragraph where its style changes. It is stricter than CommonMark, because people write
// arithmetic, globs and paths without backticks: a mark counts only at the edge of a word and with a partner,
// and a backslash or an entity is never an escape.
func Spans(text string) []Span {
	tokens := scan([]rune(text))
	pair(tokens)
	var spans []Span
	var run strings.Builder
	var style Span
	flush := func() {
		if style.Text = run.String(); style.Text != "" {
			spans = append(spans, style)
		}
		run.Reset()
		style.Text = ""
	}
	var strong, emphasis int
	for _, t := range tokens {
		strong, emphasis = strong+t.strong, emphasis+t.emphasis
		if t.text == "" {
			continue
		}
		if now := (Span{Strong: strong > 0, Emphasis: emphasis > 0, Code: t.code}); now != style {
			flush()
			style = now
		}
		run.WriteString(t.text)
	}
	flush()
	return spans
}

// A token is plain text, the inside of a code span, or a run of one mark.
type token struct {
	text             string
	code             bool
	opens, closes    bool
	strong, emphasis int // +1 where the style begins, -1 where it ends
}

func scan(r []rune) (tokens []token) {
	at := func(i int) rune {
		if i < 0 || i >= len(r) {
			return ' '
		}
		return r[i]
	}
	for i := 0; i < len(r); {
		end := runEnd(r, i)
		t := token{text: string(r[i:end])}
		switch r[i] {
		case '`':
			if closer := closingTicks(r, end, end-i); closer >= 0 {
				t, end = token{text: unpadded(string(r[end:closer])), code: true}, closer+end-i
			}
		case '*', '_':
			if end-i <= 3 {
				t.opens, t.closes = opens(t.text, at(i-1), at(end), at(end+1)), closes(t.text, at(i-1), at(end), at(end+1))
			}
		}
		tokens, i = append(tokens, t), end
	}
	return tokens
}

// runEnd is where the run of one mark, or of text without marks, ends.
func runEnd(r []rune, i int) int {
	mark := func(c rune) bool { return c == '*' || c == '_' || c == '`' }
	end := i + 1
	for end < len(r) && (r[end] == r[i] || !mark(r[i]) && !mark(r[end])) {
		end++
	}
	return end
}

func closingTicks(r []rune, from, n int) int {
	for i := from; i < len(r); i = runEnd(r, i) {
		if r[i] == '`' && runEnd(r, i)-i == n {
			return i
		}
	}
	return -1
}

func unpadded(code string) string {
	if strings.HasPrefix(code, " ") && strings.HasSuffix(code, " ") && strings.TrimSpace(code) != "" {
		return code[1 : len(code)-1]
	}
	return code
}

func word(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) }

// Unspaced reports whether r is of a script that is written without spaces between words.
func Unspaced(r rune) bool {
	return r >= 0xe00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Hangul)
}

// edge reports whether c, which stands outside a mark, lets a word end there. Scripts
// without spaces, and Korean with its particles, have only the double star for that.
func edge(mark string, c rune, punctuation string) bool {
	if Unspaced(c) || unicode.Is(unicode.Hangul, c) || c == 'ー' {
		return strings.HasPrefix(mark, "**")
	}
	return unicode.IsSpace(c) || strings.ContainsRune(punctuation, c) || c > unicode.MaxASCII && unicode.IsPunct(c)
}

func opens(mark string, before, after, next rune) bool {
	if unicode.IsSpace(after) || strings.ContainsRune(`/\,;:)]}=|`, after) || after == before && !word(after) {
		return false
	}
	if after == '.' && (len(mark) == 1 || !unicode.IsUpper(next)) { // *.go, but **.NET**
		return false
	}
	return edge(mark, before, `(["'*_`) || mark == "**" && (strings.ContainsRune("-/:~", before) || Unspaced(after))
}

func closes(mark string, before, after, next rune) bool {
	if unicode.IsSpace(before) || strings.ContainsRune(`/\([{`, before) || after == '.' && word(next) && next <= unicode.MaxASCII {
		return false
	}
	return edge(mark, after, `.,;:!?)]"'*_`) ||
		mark == "**" && (strings.ContainsRune("-/([", after) || before > unicode.MaxASCII || before == ':')
}

// maxOpen bounds the search for a partner, so that a text full of stars is read in linear time.
const maxOpen = 16

// pair turns marks that have a partner into changes of style.
func pair(tokens []token) {
	var open []int
	for i := range tokens {
		t := &tokens[i]
		for j, at := range slices.Backward(open) {
			o := &tokens[at]
			if !t.closes || t.text == "" {
				break
			}
			if o.text[0] != t.text[0] || len(o.text) != len(t.text) && len(o.text) != 3 && len(t.text) != 3 {
				continue
			}
			if open = open[:j]; identifier(tokens[at:i]) {
				t.opens = false
				break
			}
			n := min(len(o.text), len(t.text))
			o.strong, o.emphasis, o.text = o.strong+n/2, o.emphasis+n%2, o.text[n:]
			t.strong, t.emphasis, t.text = t.strong-n/2, t.emphasis-n%2, t.text[n:]
			if o.text != "" {
				open = append(open, at)
			}
		}
		if t.opens && t.text != "" {
			open = append(open[max(0, len(open)-maxOpen):], i)
		}
	}
}

// identifier reports whether an opening mark and what follows it are a name such as __init__ or _a_b_.
func identifier(tokens []token) bool {
	spaced := slices.ContainsFunc(tokens, func(t token) bool { return strings.ContainsFunc(t.text, unicode.IsSpace) })
	return tokens[0].text[0] == '_' && !spaced && (len(tokens[0].text) > 1 || len(tokens) > 2)
}
