package main

import (
	"time"

	"github.com/spf13/cobra"

	"council/internal/journal"
)

func waitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "wait RUN", Short: "Wait until a run ends or needs you",
		Long:    "Wait until a run ends, pauses or loses its driver, and exit as the run did. After --timeout, exit 4.",
		Example: "  council wait last --timeout 100s --json",
	}
	timeout := cmd.Flags().Duration("timeout", 0, "give up after this long (by default, never)")
	asJSON := cmd.Flags().Bool("json", false, "print one result object")
	return onRun(cmd, func(dir string, _ []string) error {
		began := time.Now()
		for journal.Driven(dir) && (!cmd.Flags().Changed("timeout") || time.Since(began) < *timeout) {
			select {
			case <-cmd.Context().Done():
				return cmd.Context().Err()
			case <-time.After(50 * time.Millisecond):
			}
		}
		return show(dir, *asJSON)
	})
}
