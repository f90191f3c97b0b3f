package main

import "github.com/spf13/cobra"

func closeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "close (RUN | --all)", Short: "Close a run's workspace, which ends its idle agents",
		Long: "Close the Herdr workspace that the run made, and no other, and remove its temporary directory. A finished run\n" +
			"also loses its snapshot, and its worktree and branch if they were applied and not worked on since.\nThe run directory stays.",
		Example: "  council close last\n  council close --all",
	}
	all := cmd.Flags().Bool("all", false, "close every run that is not under way")
	force := cmd.Flags().Bool("force", false, "first interrupt a run under way, which stays resumable; without --all, also discard later work in an applied build's worktree")
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if *all {
			return cobra.ExactArgs(0)(cmd, args)
		}
		return cobra.ExactArgs(1)(cmd, args)
	}
	cmd.ValidArgsFunction = completeRun
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		d := newDriver(cmd)
		if !*all {
			said, err := d.Close(cmd.Context(), args[0], *force)
			say(said)
			return err
		}
		nothing := true
		err := d.CloseAll(cmd.Context(), *force, func(said string) { nothing = false; say(said) })
		if nothing && err == nil {
			say("No run has anything open.")
		}
		return err
	}
	return cmd
}

// say prints what a driver has said, if anything.
func say(said string) {
	if said != "" {
		stdout().Printf("%s", said)
	}
}
