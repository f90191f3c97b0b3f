package main

import (
	"os"
	"strings"
	"testing"
)

// testdata/format2 has runs as this format was first written, on scripted researchers.
// Every later release has to open them and replay them to the same end: mend the program, never the data.
func TestFormat2Runs(t *testing.T) {
	t.Parallel()
	heads, err := os.ReadFile("testdata/format2/heads.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(heads)) {
		name, head, _ := strings.Cut(strings.TrimSpace(line), " ")
		t.Run(name, func(t *testing.T) {
			u, dir := thaw(t, "testdata/format2/"+name)
			u.verifies(dir, "--head", head)
			if shown, page := u.output("show", dir), u.output("export", dir, "-o", "-"); !strings.Contains(shown, "Which cache?") || !strings.Contains(page, "records are intact") {
				t.Errorf("show printed %.200q, and export %.200q", shown, page)
			}
			u.replays(dir)
		})
	}
}
