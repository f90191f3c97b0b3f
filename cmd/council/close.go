package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"council/herdr"
	"council/internal/hint"
	"council/internal/journal"
	"council/internal/runs"
	"council/internal/ui"
)

func closeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "close RUN", Short: "Close a run's workspace and remove its temporary directory",
		Long:    "Close the Herdr workspace that the run made, and no other. The run directory stays.",
		Example: "  council close last",
	}
	force := cmd.Flags().Bool("force", false, "first interrupt the run if it is under way; it stays resumable")
	return onRun(cmd, func(dir string, _ []string) error {
		if journal.Driven(dir) && !*force {
			return hint.With(errors.New("the run is still under way"), "council wait follows it, and council close --force interrupts it")
		}
		if err := journal.Interrupt(dir); err != nil {
			return failed(err)
		}
		if err := awaitDriver(cmd.Context(), dir); err != nil {
			return err
		}
		r, err := runs.Read(dir)
		if err != nil {
			return failed(err)
		}
		return closeRun(cmd.Context(), r, stdout())
	})
}

func closeRun(ctx context.Context, r *runs.Run, out *ui.Terminal) error {
	client, outside := herdr.FromEnv()
	workspace, l, err := r.Workspace(client)
	if err != nil {
		return failed(err)
	}
	closed := false
	if workspace.State.ID != "" {
		if outside != nil {
			return hint.With(outside, "close the run from a pane of the Herdr that it ran in")
		}
		if closed, err = workspace.Close(ctx); err != nil {
			return failed(err)
		}
	}
	if closed {
		out.Printf("Closed the workspace council-%s.", r.Topic)
	} else {
		out.Printf("This run has no open workspace.")
	}
	if !strings.HasPrefix(filepath.Base(l.Scratch), "council-") {
		return nil // not a directory that council made
	}
	return failed(os.RemoveAll(l.Scratch))
}
