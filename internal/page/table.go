package page

import (
	"html"
	"regexp"
	"slices"
	"strings"

	"council/internal/markup"
)

var (
	ruleLine = regexp.MustCompile(`^[\s|]*:?-+:?\s*(?:\|\s*:?-+:?\s*)*\|?\s*$`)
	longWord = regexp.MustCompile(`[!-;=?-~]{14}`)
	cellPart = regexp.MustCompile("``.+?``|`[^`]*`|\\\\\\||.")
)

// findTable returns where the first table in lines begins and ends; without one, both are the end.
func findTable(lines []string) (from, to int) {
	piped := func(i int) bool { return i < len(lines) && strings.Contains(lines[i], "|") }
	for i := range lines {
		if piped(i) && piped(i+1) && ruleLine.MatchString(lines[i+1]) {
			for to = i + 2; piped(to); {
				to++
			}
			return i, to
		}
	}
	return len(lines), len(lines)
}

// cells cuts a row at the bars that are neither escaped nor in code. No cell is dropped.
func cells(line string) []string {
	all := []string{""}
	for _, part := range cellPart.FindAllString(strings.TrimPrefix(strings.TrimSpace(line), "|"), -1) {
		if part == "|" {
			all = append(all, "")
		} else {
			all[len(all)-1] += strings.ReplaceAll(part, `\|`, "|")
		}
	}
	if last := len(all) - 1; all[last] == "" {
		return all[:last]
	}
	return all
}

func pipeTable(lines []string) string {
	var rows [][]string
	for _, line := range lines[2:] {
		var row []string
		for _, cell := range cells(line) {
			row = append(row, inline(strings.TrimSpace(cell)))
		}
		rows = append(rows, row)
	}
	return table(cells(lines[0]), rows)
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
			b.WriteString(`<td dir="auto" data-column="` + html.EscapeString(markup.Plain(strings.TrimSpace(head[i]))) + `">` + fitted(cell) + "</td>")
		}
		b.WriteString("</tr>")
	}
	return b.String() + "</tbody></table>"
}

// fitted lets a cell break inside a word only if it has one that could push the table off the screen.
func fitted(cell string) string {
	if longWord.MatchString(cell) {
		return `<div class="breaks">` + cell + "</div>"
	}
	return "<div>" + cell + "</div>"
}
