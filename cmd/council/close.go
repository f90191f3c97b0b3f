package main

import "github.com/spf13/cobra"

func closeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "close RUN", Short: "Close a run's workspace and remove its temporary directory",
		Long:    "Close the Herdr workspace that the run made, and no other. The run directory stays.",
		Example: "  council close last",
	}
	force := cmd.Flags().Bool("force", false, "first interrupt the run if it is under way; it stays resumable")
	return onRun(cmd, func(run string, _ []string) error {
		said, err := newDriver(cmd).Close(cmd.Context(), run, *force)
		if said != "" {
			stdout().Printf("%s", said)
		}
		return err
	})
}
