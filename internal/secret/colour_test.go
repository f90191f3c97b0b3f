package secret

import (
	"slices"
	"testing"
)

func TestAKeyIsFoundAmongColourCodes(t *testing.T) {
	const head, tail = "AKIA", "QYLPMN5HHHFPZAM2"
	for text, want := range map[string]string{
		"id \x1b[32m" + head + tail + "\x1b[0m":                   "id \x1b[32m" + Marker + "\x1b[0m",
		"id\x1b[1;32m" + head + tail:                              "id\x1b[1;32m" + Marker,
		"\x1b[01;31m\x1b[K" + head + "\x1b[m\x1b[K" + tail + " x": "\x1b[01;31m\x1b[K" + Marker + " x",
		`"\u001b[32m` + head + tail + `\u001b[0m"`:                `"\u001b[32m` + Marker + `\u001b[0m"`,
	} {
		const before = "\x1b[1mok\x1b(B\x1b[m\n"
		if got, lines := Mask("", before+text); got != before+want || !slices.Equal(lines, []int{2}) {
			t.Errorf("%q: got %q, at %v", text, got, lines)
		}
	}
}
