package driver

import (
	"cmp"
	"fmt"
	"os"

	"council/internal/hint"
	"council/internal/inert"
	"council/internal/page"
	"council/internal/prose"
	"council/internal/report"
	"council/internal/runs"
	"council/internal/secret"
	"council/internal/textfile"
	"council/internal/verify"
)

// A Format is a form in which a run can be sent.
type Format string

// The formats.
const (
	HTML     Format = "html"
	Markdown Format = "markdown" // the short report, without links
	SARIF    Format = "sarif"    // a review's findings, for code scanning
	GitHub   Format = "github"   // a review, as the request that posts it on a pull request
)

var extensions = map[Format]string{HTML: ".html", Markdown: ".md", SARIF: ".sarif", GitHub: ".json"}

// Render verifies a run and renders it as one file.
func (d Driver) Render(r *runs.Run, format Format) ([]byte, error) {
	if extensions[format] == "" {
		return nil, fmt.Errorf("the format is %s, %s, %s or %s, not %q", HTML, Markdown, SARIF, GitHub, format)
	}
	checks := verify.Run(r.Dir, "")
	if format == SARIF || format == GitHub {
		return findings(r, format, checks)
	}
	if !checks.OK() {
		d.terminal().Warn("The run does not verify, and the page says so.")
	}
	if format == HTML {
		html, err := page.Render(r, checks)
		return []byte(prose.LoggablePage(string(html))), Failed(err)
	}
	run, digest, load := report.Masked(r.Run, r.Result().Status, r.Load)
	if !checks.OK() {
		digest.Tone, digest.Label = report.Bad, "The records are damaged"
		digest.Notes = append(digest.Notes, "The run does not verify, so this may not be what the researchers wrote.")
	}
	return []byte(secret.MaskedPatch(report.Comment(run, digest, load))), nil
}

// findings renders a review for a program, which would take an empty list for a clean change. So it has to be finished and intact.
func findings(r *runs.Run, format Format, checks verify.Checks) ([]byte, error) {
	run, digest, load := report.Masked(r.Run, r.Result().Status, r.Load)
	switch {
	case digest.Review == nil && (r.Change == nil || r.Outcome != nil):
		err := fmt.Errorf("the format %s is for a review, and %s is a run of the pattern %s", format, r.Run.Run, r.Settings.Pattern)
		return nil, hint.With(err, "use --format html or markdown, or start a review with: council review")
	case digest.Review == nil:
		return nil, Failed(hint.With(fmt.Errorf("the format %s is for a finished review, and %s has not finished", format, r.Run.Run),
			"council resume "+r.Run.Run))
	case !checks.OK():
		return nil, Failed(hint.With(fmt.Errorf("%s does not verify", r.Run.Run), "council verify "+r.Run.Run))
	}
	if format == SARIF {
		text, err := report.SARIF(run, digest, load)
		return []byte(secret.MaskedJSON(text)), Failed(err)
	}
	text, err := report.GitHub(run, digest, load)
	return []byte(secret.MaskedJSON(text)), Failed(err)
}

// Export writes what Render makes to path, or else under the run's name, and returns the path.
func (d Driver) Export(r *runs.Run, format Format, path string) (string, error) {
	content, err := d.Render(r, format)
	if err != nil {
		return "", err
	}
	path = cmp.Or(path, inert.FileName(r.Run.Run)+extensions[format])
	if err := os.WriteFile(textfile.Source{Dir: d.Dir}.Path(path), content, 0o644); err != nil { //nolint:gosec // it is made to be shared
		return "", Failed(err)
	}
	return path, nil
}
