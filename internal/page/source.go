package page

import (
	"fmt"
	"html"
	"html/template"
	"slices"
	"strings"

	"council/internal/form"
	"council/internal/inert"
	"council/internal/journal"
	"council/internal/lazy"
	"council/internal/markdown"
	"council/internal/record"
	"council/internal/report"
	"council/internal/runs"
	"council/internal/secret"
)

// A source gives the templates a run's text, all of it through clean.
type source struct {
	*runs.Run
	hide  func(string) string
	part  string                // the title of the one being written
	cited map[string][]citation // by turn
}

func newSource(r *runs.Run) *source {
	return &source{Run: r, hide: hider(places(r)), cited: map[string][]citation{}}
}

func (s *source) clean(text string) string { return inert.Text(s.hide(secret.MaskedPatch(text))) }

func (s *source) load(path string) string {
	if strings.HasPrefix(path, journal.Private) {
		return ""
	}
	if text, err := s.Text(path); err == nil {
		return s.clean(text)
	}
	return s.clean(s.Load(path)) // damaged, as the checks say
}

// trusted marks HTML that this package wrote, with all other text escaped.
func trusted(markup string) template.HTML { return template.HTML(markup) } //nolint:gosec // see above

var severity = lazy.Regexp(`(?i)^\[(?:minor|blocking)\]\s*`)

func (s *source) funcs() template.FuncMap {
	return template.FuncMap{
		"load": s.load, "text": s.clean, "reply": s.reply, "table": s.table, "wording": wording, "response": response,
		"markdown": func(text string) template.HTML { return trusted(rendered(s.clean(text))) },
		"inline":   func(text string) template.HTML { return trusted(inline(s.clean(text))) },
		"title":    func(text string) string { return inert.Line(markdown.Plain(s.clean(text))) },
		"cite": func(turn, label string, quoted ...string) template.HTML {
			return trusted(s.cite(turn, html.EscapeString(s.clean(label)), strings.Join(quoted, "\n")))
		},
		"lower":     func(v any) string { return strings.ToLower(fmt.Sprint(v)) },
		"hunk":      s.hunk,
		"moreTitle": func() string { return report.MoreTitle },
		"join":      strings.Join,
		"declined":  declined,
		"lengthy":   lengthy,
		"unmarked":  func(concern string) string { return severity().ReplaceAllString(concern, "") },
	}
}

// lengthy reports whether a section is so long that, at the top, it would bury what matters more.
func lengthy(s record.Section) bool {
	return form.Words(record.Outcome{Sections: []record.Section{s}}.Words(s.Role)) > 200
}

// hunk cleans the lines of a finding as one text, since a key may span several.
func (s *source) hunk(f report.Finding) []report.CodeLine {
	var texts []string
	for _, l := range f.Lines {
		texts = append(texts, l.Text)
	}
	masked, _ := secret.Mask(f.Path, strings.Join(texts, "\n"))
	lines := slices.Clone(f.Lines)
	for i, text := range strings.SplitN(masked, "\n", len(lines)) {
		lines[i].Text = s.clean(text)
	}
	return lines
}

func (s *source) table(t record.Table) template.HTML {
	var rows [][]string
	for _, r := range t.Rows {
		var row []string
		for i, cell := range r.Cells {
			if cell = s.clean(cell); i == 0 {
				row = append(row, s.cite(r.Turn, inline(cell), strings.Join(r.Cells[1:], "\n")))
			} else if strings.Contains(cell, "\n") {
				row = append(row, rendered(cell))
			} else {
				row = append(row, inline(cell))
			}
		}
		rows = append(rows, row)
	}
	return trusted(table(t.Head, rows))
}
