package driver

import (
	"cmp"
	"fmt"
	"os"

	"council/internal/inert"
	"council/internal/page"
	"council/internal/report"
	"council/internal/runs"
	"council/internal/textfile"
	"council/internal/verify"
)

// A Format is a form in which a run can be sent.
type Format string

// The formats.
const (
	HTML     Format = "html"
	Markdown Format = "markdown" // the short report, without links
)

// Render verifies a run and renders it as one file.
func (d Driver) Render(r *runs.Run, format Format) ([]byte, error) {
	if format != HTML && format != Markdown {
		return nil, fmt.Errorf("the format is %s or %s, not %q", HTML, Markdown, format)
	}
	checks := verify.Run(r.Dir, "")
	if !checks.OK() {
		d.terminal().Warn("The run does not verify, and the page says so.")
	}
	if format == HTML {
		html, err := page.Render(r, checks)
		return html, Failed(err)
	}
	digest := r.Digest()
	if !checks.OK() {
		digest.Tone, digest.Label = report.Bad, "The records are damaged"
		digest.Notes = append(digest.Notes, "The run does not verify, so this may not be what the researchers wrote.")
	}
	return []byte(report.Markdown(r.Run, digest, r.Load, "")), nil
}

// Export writes what Render makes to path, or else under the run's name, and returns the path.
func (d Driver) Export(r *runs.Run, format Format, path string) (string, error) {
	content, err := d.Render(r, format)
	if err != nil {
		return "", err
	}
	path = cmp.Or(path, inert.FileName(r.Run.Run)+map[Format]string{HTML: ".html", Markdown: ".md"}[format])
	if err := os.WriteFile(textfile.Source{Dir: d.Dir}.Path(path), content, 0o644); err != nil { //nolint:gosec // it is made to be shared
		return "", Failed(err)
	}
	return path, nil
}
