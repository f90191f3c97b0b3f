package secret

import (
	"slices"
	"strings"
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

const keyHead, keyTail = "AKIA", "QYLPMN5HHHFPZAM2"

// masksOnly checks that key is masked between two texts, and that they are not.
func masksOnly(t *testing.T, before, key, after string) {
	t.Helper()
	if got, want := Masked(before+key+after), before+Marker+after; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAKeyIsFoundAfterEachSpellingOfAnEscape(t *testing.T) {
	for _, escape := range []string{"\x1b", "␛", "^[", `\u001b`, `\u001B`, `\x1b`, `\x1B`, `\033`, `\e`} {
		masksOnly(t, "using "+escape+"[32m", keyHead+keyTail, escape+"[0m now")
	}
}

func TestAKeyIsFoundThatCodesBothSetOffAndSplit(t *testing.T) {
	const split = keyHead + "\x1b[0m" + keyTail
	masksOnly(t, "ok\nid\x1b[31m", split, "\n")
	masksOnly(t, "id ", split, "\x1b[1mnext")
	masksOnly(t, "a\x1b[1mb\x1b[31m\x1b[K", split, "\x1b[1mnext")
	masksOnly(t, `"found\n\u001b[31m`, keyHead+`\u001b[0m`+keyTail, `"`)
	masksOnly(t, `"found\n`, split, "\x1b[1mnext")
}

func TestAKeyIsFoundAfterACutCode(t *testing.T) {
	masksOnly(t, "log \x1b[", keyHead+keyTail, " x")
}

func TestAKeyIsFoundAfterAWrittenBreak(t *testing.T) {
	for _, written := range []string{`\n`, `\r`, `\t`, `\\n`, `\u003d`} {
		masksOnly(t, `{"msg":"found`+written, keyHead+keyTail, written+`ok"}`)
	}
}

func TestAKeyIsFoundAcrossAResetThatEndsInShiftIn(t *testing.T) {
	for _, reset := range []string{"\x1b[m\x0f", "␛[m␏", "^[[m^O", `\u001b[m\u000f`, `\u001B[m\u000F`, `\x1b[m\x0f`, `\033[m\017`} {
		masksOnly(t, "id ", keyHead+reset+keyTail, " x")
	}
}

func TestAColouredPrivateKeyIsMasked(t *testing.T) {
	half := strings.Repeat("aB3d", 8)
	masksOnly(t, "\x1b[1m-----BEGIN "+"PRIVATE KEY-----\x1b[m\n", half+"\x1b[m"+half, "\n-----END PRIVATE KEY-----\n")
}

func TestOnlyLinesWithACodeAreSearchedAgain(t *testing.T) {
	text := strings.Repeat("id "+keyHead+keyTail+"\n", 3)
	want := len(findPlain("", text)) // each further search would find them all once more
	for _, other := range []string{"a lone \x1b byte\n", "\x1b[1mok\x1b[m\n"} {
		if got := len(find("", text+other)); got != want {
			t.Errorf("with %q: %d spans, want %d", other, got, want)
		}
	}
}
