package main

import (
	"os"

	"github.com/spf13/cobra"

	"council/internal/driver"
	"council/internal/runs"
)

func exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "export RUN", Short: "Write a run as one HTML page, or as Markdown, that is safe to send",
		Long:    "Write the answer, the votes, every turn and the result of verify as one page.\nIt has nothing from private/, runs no script and makes no request.\nAs Markdown it is the short report, to paste into a pull request or a chat.\nA review can also be written as SARIF 2.1.0, or as the JSON of a pull request review with inline comments. council posts nothing.",
		Example: "  council export last --output review.html\n  council export last --format markdown --output -\n  council export last --format github --output - | gh api 'repos/{owner}/{repo}/pulls/7/reviews' --input -",
	}
	output := cmd.Flags().StringP("output", "o", "", "the `file` to write, or - for standard output (default <run>.html, .md, .sarif or .json)")
	format := cmd.Flags().String("format", string(driver.HTML), "html or markdown; for a review also sarif or github")
	return onRead(cmd, func(r *runs.Run, _ []string) error {
		d := newDriver(cmd)
		if *output == "-" {
			content, err := d.Render(r, driver.Format(*format))
			if err != nil {
				return err
			}
			_, err = os.Stdout.Write(content)
			return failed(err)
		}
		path, err := d.Export(r, driver.Format(*format), *output)
		if err == nil {
			stdout().Printf("%s", path)
		}
		return err
	})
}
