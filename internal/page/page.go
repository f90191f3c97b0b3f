// Package page writes a run as one HTML file that is safe to send. It reads
// nothing under private/, and the page has no script and makes no request.
package page

import (
	"bytes"
	"embed"
	"html/template"
	"slices"
	"strings"

	"council/internal/form"
	"council/internal/inert"
	"council/internal/journal"
	"council/internal/record"
	"council/internal/report"
	"council/internal/runs"
	"council/internal/verify"
)

//go:embed page.html page.css
var files embed.FS

// A view is what the template sees.
type view struct {
	*record.Run
	Status   record.Status
	Headline []string
	Answer   []record.Section
	Rest     []record.Section
	Moves    moves
	Plans    []*record.Turn
	Motions  []change
	Checks   verify.Checks
}

// Render returns the page of a run, finished or not.
func Render(r *runs.Run, checks verify.Checks) ([]byte, error) {
	load := func(path string) string {
		if strings.HasPrefix(path, journal.Private) {
			return ""
		}
		if text, err := r.Text(path); err == nil {
			return inert.Text(text)
		}
		return inert.Text(r.Load(path)) // damaged, as the checks say
	}
	var o record.Outcome
	if r.Outcome != nil {
		o = *r.Outcome
	}
	v := view{
		Run: r.Run, Status: r.Result().Status, Headline: report.Headline(r.Run, o), Moves: trace(r.Run), Motions: changes(r.Counts),
		Checks: slices.DeleteFunc(slices.Clone(checks), func(c verify.Check) bool { return c.Result == verify.Noted && c.Name == "head" }),
	}
	for _, s := range report.Sections(r.Run, o) {
		if s.Role == record.TheAnswer {
			v.Answer = append(v.Answer, s)
		} else {
			v.Rest = append(v.Rest, s)
		}
	}
	if r.Fusion != nil {
		for _, id := range r.Fusion.Plans {
			if r.Turns[id].Usable() {
				v.Plans = append(v.Plans, r.Turns[id])
			}
		}
	}
	t, err := template.New("page.html").Funcs(template.FuncMap{
		"load": load, "text": inert.Text, "markdown": markdown, "join": strings.Join, "lower": strings.ToLower,
		"plan":   func(reply string) string { return (&form.Spec{Ends: []string{"END-OF-PLAN"}}).Read(reply).Without() },
		"anchor": func(turn string) string { return "turn-" + inert.FileName(turn) },
	}).ParseFS(files, "*")
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = t.Execute(&out, v)
	return out.Bytes(), err
}
