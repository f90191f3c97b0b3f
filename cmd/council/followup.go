package main

import (
	"github.com/spf13/cobra"

	"council/internal/driver"
)

func followupCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "followup RUN TEXT", Short: "Start a linked run from an earlier one's answer",
		Long:    "Start a new run from an earlier one's brief, artifacts, answer and dissents.\nIt has the same seats and settings, unless flags say otherwise. After a build, it continues from that build.",
		Example: `  council followup last "we also have 2 TB of cold data"`, Args: cobra.MinimumNArgs(1),
	}
	s := newStartFlags(cmd)
	return onRun(cmd, func(run string, words []string) error {
		return s.drive(cmd, func(d driver.Driver) (driver.State, error) {
			return d.Followup(cmd.Context(), run, s.question(words))
		})
	})
}
