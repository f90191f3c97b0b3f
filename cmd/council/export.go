package main

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"council/internal/inert"
	"council/internal/page"
	"council/internal/runs"
	"council/internal/ui"
	"council/internal/verify"
)

func exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "export RUN", Short: "Write a run as one HTML page that is safe to send",
		Long:    "Write the answer, the votes, every turn and the result of verify as one page.\nIt has nothing from private/, runs no script and makes no request.",
		Example: "  council export last --output review.html",
	}
	output := cmd.Flags().StringP("output", "o", "", "the `file` to write, or - for standard output (default <run>.html)")
	return onRead(cmd, func(r *runs.Run, _ []string) error { return export(r, *output, stdout()) })
}

func export(r *runs.Run, path string, out *ui.Terminal) error {
	checks := verify.Run(r.Dir, "")
	html, err := page.Render(r, checks)
	if err != nil {
		return failed(err)
	}
	if !checks.OK() {
		stderr().Warn("The run does not verify, and the page says so.")
	}
	if path == "-" {
		_, err = os.Stdout.Write(html)
		return failed(err)
	}
	path = cmp.Or(path, inert.FileName(r.Run.Run)+".html")
	if err := os.WriteFile(path, html, 0o644); err != nil { //nolint:gosec // it is made to be shared
		return failed(err)
	}
	out.Printf("%s", path)
	return nil
}
