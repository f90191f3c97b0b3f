package driver

import (
	"cmp"
	"os"

	"council/internal/inert"
	"council/internal/page"
	"council/internal/runs"
	"council/internal/textfile"
	"council/internal/verify"
)

// Page verifies a run and renders it as one HTML page.
func (d Driver) Page(r *runs.Run) ([]byte, error) {
	checks := verify.Run(r.Dir, "")
	html, err := page.Render(r, checks)
	if err == nil && !checks.OK() {
		d.terminal().Warn("The run does not verify, and the page says so.")
	}
	return html, Failed(err)
}

// Export writes a run's Page to path, or else under the run's name, and returns the path.
func (d Driver) Export(r *runs.Run, path string) (string, error) {
	html, err := d.Page(r)
	if err != nil {
		return "", err
	}
	path = cmp.Or(path, inert.FileName(r.Run.Run)+".html")
	if err := os.WriteFile(textfile.Source{Dir: d.Dir}.Path(path), html, 0o644); err != nil { //nolint:gosec // it is made to be shared
		return "", Failed(err)
	}
	return path, nil
}
