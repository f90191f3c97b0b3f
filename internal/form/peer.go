package form

import (
	"regexp"
	"strings"
	"sync"
)

// The ways to write a heading without Markdown's own #. The first that fits a line is its shape.
// They are slow to compile, and most commands read no reply.
var shapes = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`^(?:\d+[.)] +)?(?:\*\*|__)(?:\d+[.)] +)?[^*_.!。:：]{1,60}[:：]?(?:\*\*|__)[:：]?$`), // a bold line
		regexp.MustCompile(`^(?:\*\*|__)[^*_.!。:：]{1,40}(?:[:：](?:\*\*|__)|(?:\*\*|__)[:：]) *\S`),            // a bold label, and its text
		regexp.MustCompile(`^(?:\d+[.)] +)?\p{Lu}[\p{Lu} &/-]{4,60}[:：]?$`),                                  // a line in capitals
	}
})

const noShape = -1

func shape(line string) int {
	line = strings.TrimRight(line, " \t\r\n")
	for i, s := range shapes() {
		if s.MatchString(line) {
			return i
		}
	}
	return noShape
}

// peerHeading reports whether line is a heading of the same rank as the label
// that opens section, which it is if both have one shape. The first line under
// a label is never one, however it is written; and if that line heads a list,
// the section has subheadings.
func peerHeading(section, line string) bool {
	own := shape(line)
	if own == noShape {
		return false
	}
	label, body, _ := strings.Cut(strings.TrimPrefix(section, "\ufeff"), "\n")
	if shape(label) != own {
		return false
	}
	const labelWithText = 1
	first, rest, _ := strings.Cut(trim(body), "\n")
	second, _, _ := strings.Cut(trim(rest), "\n")
	return own == labelWithText || first != "" && (shape(first) != own || shape(second) == own || !listMark().MatchString(second))
}
