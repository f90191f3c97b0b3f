package page

import (
	"html"
	"slices"
	"strings"

	"council/internal/lazy"
	"council/internal/markdown"
)

var longWord = lazy.Regexp(`[!-;=?-~]{14}`)

// pipeTable lays out a table that a researcher wrote, the head first.
func pipeTable(rows [][]string) string {
	for _, row := range rows[1:] {
		for i, cell := range row {
			row[i] = inline(cell)
		}
	}
	return table(rows[0], rows[1:])
}

// table lays out cells that are HTML already. On a phone, a table that is wide
// becomes a stack of rows, in which each cell is labelled with its column.
func table(head []string, rows [][]string) string {
	columns := len(head)
	for _, row := range rows {
		columns = max(columns, len(row))
	}
	head = slices.Concat(head, make([]string, columns-len(head)))
	wordy := slices.ContainsFunc(slices.Concat(rows...), func(cell string) bool { return len(cell) > 60 })
	var b strings.Builder
	b.WriteString(map[bool]string{true: `<table class="wide">`, false: "<table>"}[columns > 3 || columns == 3 && wordy] + "<thead><tr>")
	for _, h := range head {
		b.WriteString(`<th scope="col">` + inline(strings.TrimSpace(h)) + "</th>")
	}
	b.WriteString("</tr></thead><tbody>")
	for _, row := range rows {
		b.WriteString("<tr>")
		for i, cell := range row {
			column := html.EscapeString(markdown.Plain(strings.TrimSpace(head[i])))
			b.WriteString(`<td dir="auto" data-column="` + column + `">` + fitted(cell) + "</td>")
		}
		b.WriteString("</tr>")
	}
	return b.String() + "</tbody></table>"
}

// fitted lets a cell break inside a word only if it has one that could push the table off the screen.
func fitted(cell string) string {
	if longWord().MatchString(cell) {
		return `<div class="breaks">` + cell + "</div>"
	}
	return "<div>" + cell + "</div>"
}
