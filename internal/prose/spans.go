package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Span is a piece of a line: text as it was written, code, or spans with emphasis.
type Span struct {
	Text  string
	Code  bool   // Text has its backticks
	Stars int    // 1 or 2, round Inner
	Inner []Span // if Stars is set
}

// Spans splits one line. Asterisks are emphasis only round whole words, so 2*3*4 and */5 are text.
func Spans(line string) (spans []Span) {
	from := 0
	for i := 0; i < len(line); {
		var span Span
		size, found := 1, false
		switch line[i] {
		case '`':
			span.Text, found = codeSpan(line[i:])
			size, span.Code = len(span.Text), true
		case '*':
			span, size, found = emphasis(line, i)
		}
		if found {
			spans, from = append(spans, Span{Text: line[from:i]}, span), i+size
		}
		i += size
	}
	return append(spans, Span{Text: line[from:]})
}

func run(s string, c string) int { return len(s) - len(strings.TrimLeft(s, c)) }

// codeSpan returns the code that s opens with, or else only its backticks.
func codeSpan(s string) (string, bool) {
	n := run(s, "`")
	for i := n; i < len(s); {
		m := run(s[i:], "`")
		if m == n {
			return s[:i+n], true
		}
		i += max(m, 1)
	}
	return s[:n], false
}

// emphasis reads what opens at line[at]. If nothing does, size is that of the asterisks.
func emphasis(line string, at int) (_ Span, size int, found bool) {
	const reach = 2000 // keeps a line of many asterisks from taking quadratic time
	n := run(line[at:], "*")
	before, _ := utf8.DecodeLastRuneInString(line[:at])
	first, _ := utf8.DecodeRuneInString(line[at+n:])
	if n > 2 || joins(before) || unicode.IsSpace(first) || strings.ContainsRune("/.,;:)", first) {
		return Span{}, n, false
	}
	for i := at + n; i < min(len(line), at+reach); {
		m := run(line[i:], "*")
		last, _ := utf8.DecodeLastRuneInString(line[:i])
		after, _ := utf8.DecodeRuneInString(line[i+m:])
		if m == n && !unicode.IsSpace(last) && last != '/' && (!joins(after) || after == '/') {
			return Span{Stars: n, Inner: Spans(line[at+n : i])}, i + n - at, true
		}
		if line[i] == '`' {
			code, _ := codeSpan(line[i:])
			m = len(code)
		}
		i += max(m, 1)
	}
	return Span{}, n, false
}

// joins reports whether an asterisk beside r is part of a word, a sum or a path.
func joins(r rune) bool {
	return r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '/' || r == '\\')
}
