// Package textdiff shows how two texts differ, line by line or word by word.
package textdiff

import (
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// Lines returns the lines only in before, marked "-", and those only in after,
// marked "+". It is empty when the texts are equal.
func Lines(before, after string) string {
	dmp := diffmatchpatch.New()
	a, b, lines := dmp.DiffLinesToRunes(before, after)
	marks := map[diffmatchpatch.Operation]string{diffmatchpatch.DiffDelete: "- ", diffmatchpatch.DiffInsert: "+ "}
	var out strings.Builder
	for _, d := range dmp.DiffCharsToLines(dmp.DiffMainRunes(a, b, false), lines) {
		if d.Type == diffmatchpatch.DiffEqual {
			continue
		}
		for line := range strings.Lines(d.Text) {
			out.WriteString(marks[d.Type] + strings.TrimSuffix(line, "\n") + "\n")
		}
	}
	return out.String()
}
