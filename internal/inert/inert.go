// Package inert keeps text from users and researchers as text, wherever it is
// put: a terminal, a prompt, a Markdown document or a path.
package inert

import (
	"fmt"
	"strings"
	"unicode"
)

var newlines = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Text replaces every character that a terminal would act on with a visible
// stand-in. Line breaks and tabs stay.
func Text(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n', r == '\t':
			return r
		case r < ' ':
			return '␀' + r
		case r == '\ufeff':
			return -1
		case acts(r):
			return unicode.ReplacementChar
		}
		return r
	}, newlines.Replace(s))
}

func acts(r rune) bool {
	return unicode.IsControl(r) || r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
}

// JSON escapes, in encoded JSON, what a terminal would act on and an encoder leaves alone.
func JSON(encoded string) string {
	var b strings.Builder
	for _, r := range encoded {
		if r > ' ' && acts(r) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Line is Text on one line, with single spaces.
func Line(s string) string {
	return strings.Join(strings.Fields(Text(s)), " ")
}

// Clip is Line, cut to n characters.
func Clip(s string, n int) string {
	r := []rune(Line(s))
	if len(r) <= n {
		return string(r)
	}
	return string(r[:n-1]) + "…"
}

// FileName is s in lower case, safe as a path element.
func FileName(s string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(s), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit)
	}), "-")
}

// Slug is a short FileName.
func Slug(s string) string {
	r := []rune(FileName(s))
	return strings.TrimRight(string(r[:min(len(r), 32)]), "-")
}

// Fence returns a code fence that s cannot close.
func Fence(s string) string {
	longest, run := 2, 0
	for i := range len(s) {
		if s[i] != '`' {
			run = 0
			continue
		}
		run++
		longest = max(longest, run)
	}
	return strings.Repeat("`", longest+1)
}

var markup = strings.NewReplacer(`\`, `\\`, "|", `\|`, "<", `\<`, "](", `]\(`)

// Cell is Line for running Markdown or a table: it opens no tag, link or column.
func Cell(s string) string {
	return markup.Replace(Line(s))
}
