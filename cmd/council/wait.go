package main

import (
	"context"

	"github.com/spf13/cobra"
)

func waitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "wait RUN", Short: "Wait until a run ends or needs you",
		Long:    "Wait until a run ends, pauses or loses its driver, and exit as the run did. After --timeout, exit 4.",
		Example: "  council wait last --timeout 100s --json",
	}
	timeout := cmd.Flags().Duration("timeout", 0, "give up after this long (by default, never)")
	asJSON := cmd.Flags().Bool("json", false, "print one result object")
	return onRun(cmd, func(run string, _ []string) error {
		ctx := cmd.Context()
		if cmd.Flags().Changed("timeout") {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, *timeout)
			defer cancel()
		}
		s, err := newDriver(cmd).Wait(ctx, run)
		if err != nil {
			return err
		}
		return conclude(s, *asJSON)
	})
}
