// Package textdiff shows how two texts differ, line by line or word by word.
package textdiff

import (
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// Lines returns the lines only in before, marked "-", and those only in after,
// marked "+". It is empty when the texts are equal.
func Lines(before, after string) string {
	var out strings.Builder
	for _, p := range ByLine(before, after) {
		for _, side := range [][2]string{{"- ", p.Removed}, {"+ ", p.Added}} {
			for line := range strings.Lines(side[1]) {
				out.WriteString(side[0] + strings.TrimSuffix(line, "\n") + "\n")
			}
		}
	}
	return out.String()
}

// ByLine returns how after differs from before, in pieces of whole lines.
func ByLine(before, after string) (pieces []Piece) {
	dmp := diffmatchpatch.New()
	a, b, lines := dmp.DiffLinesToRunes(before, after)
	for _, d := range dmp.DiffCharsToLines(dmp.DiffMainRunes(a, b, false), lines) {
		switch d.Type {
		case diffmatchpatch.DiffEqual:
			pieces = append(pieces, Piece{Same: d.Text})
		case diffmatchpatch.DiffDelete:
			pieces = append(pieces, Piece{Removed: d.Text})
		case diffmatchpatch.DiffInsert:
			pieces = append(pieces, Piece{Added: d.Text})
		}
	}
	return pieces
}
