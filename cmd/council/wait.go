package main

import (
	"context"
	"errors"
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
		ctx := cmd.Context()
		if cmd.Flags().Changed("timeout") {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, *timeout)
			defer cancel()
		}
		if err := awaitDriver(ctx, dir); errors.Is(err, context.Canceled) {
			return err
		}
		return show(dir, *asJSON)
	})
}

// awaitDriver returns once nobody drives the run in dir.
func awaitDriver(ctx context.Context, dir string) error {
	for journal.Driven(dir) {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(50 * time.Millisecond):
		}
	}
	return nil
}
