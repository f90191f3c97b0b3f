package main

import (
	"github.com/spf13/cobra"

	"council/internal/driver"
)

func removalFlags(cmd *cobra.Command, forced string) *driver.Removal {
	how := &driver.Removal{}
	cmd.Flags().BoolVar(&how.Force, "force", false, "also remove "+forced)
	cmd.Flags().BoolVar(&how.DryRun, "dry-run", false, "say what would be removed; remove nothing")
	return how
}

func rmCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "rm RUN", Short: "Remove a run, with its workspace, snapshot, worktree and branch",
		Long:    "Remove a run and all that it made. A run under way stays, and so does any file that council did not write.",
		Example: "  council rm last",
	}
	how := removalFlags(cmd, "a build that was not applied or was worked on since, or a damaged run")
	return onRun(cmd, func(run string, _ []string) error {
		said, err := newDriver(cmd).Remove(cmd.Context(), run, *how)
		if err == nil {
			say(said)
		}
		return err
	})
}
