package agent

import (
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"council/internal/lazy"
)

var wordWrap = lazy.Regexp(`(?:\x1b\[(\d+)D)?\x1b\[K\n`)

// withoutWordWrap undoes the word wrap of `ollama run`, which even in a pipe steps back
// over the start of a word, erases it, and writes it again on a new line.
func withoutWordWrap(output string) string {
	var text strings.Builder
	from := 0
	for _, m := range wordWrap().FindAllStringSubmatchIndex(output, -1) {
		line := output[from:m[0]]
		if m[2] >= 0 {
			columns, _ := strconv.Atoi(output[m[2]:m[3]]) // too many digits erase the whole line
			start := strings.LastIndexByte(line, '\n') + 1
			kept := []rune(line[start:])
			for columns > 0 && len(kept) > 0 {
				columns -= ansi.StringWidth(string(kept[len(kept)-1]))
				kept = kept[:len(kept)-1]
			}
			line = line[:start] + string(kept)
		}
		text.WriteString(line)
		from = m[1]
	}
	return text.String() + output[from:]
}
