package main

import (
	"os"

	"github.com/spf13/cobra"

	"council/internal/runs"
)

func exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "export RUN", Short: "Write a run as one HTML page that is safe to send",
		Long:    "Write the answer, the votes, every turn and the result of verify as one page.\nIt has nothing from private/, runs no script and makes no request.",
		Example: "  council export last --output review.html",
	}
	output := cmd.Flags().StringP("output", "o", "", "the `file` to write, or - for standard output (default <run>.html)")
	return onRead(cmd, func(r *runs.Run, _ []string) error {
		d := newDriver(cmd)
		if *output == "-" {
			html, err := d.Page(r)
			if err == nil {
				_, err = os.Stdout.Write(html)
			}
			return failed(err)
		}
		path, err := d.Export(r, *output)
		if err == nil {
			stdout().Printf("%s", path)
		}
		return err
	})
}
