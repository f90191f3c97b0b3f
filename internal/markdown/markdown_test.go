package markdown

import (
	"strings"
	"testing"
)

func TestFence(t *testing.T) {
	for text, want := range map[string]string{ // c for each line of code, a dot for any other
		"a\n```go\nx\n```\nb":             ".ccc.",
		"\ufeff~~~\r\n```\r\n~~~~\r\nb":   "ccc.",
		"````\n```\nx\n```\n````\nb":      "ccccc.",
		"```\n``` x\n- ```\n     ```\nb":  "cccc.",
		"1. ```\nnot indented\n```\nb":    "ccc.",
		"```x``` is a span\nb ```\n> ```": "...",
		"```\nnever closed":               "cc",
	} {
		var fence Fence
		got := ""
		for line := range strings.Lines(text) {
			got += map[bool]string{true: "c", false: "."}[fence.Read(line)]
		}
		if got != want {
			t.Errorf("%q is read as %s, want %s", text, got, want)
		}
	}
}
