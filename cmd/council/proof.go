package main

import "github.com/spf13/cobra"

func proofCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "proof RUN [FINDING...]", Short: "Run a finding's proof again, on your files as they are",
		Long: "Run the proofs of a review's findings in the sandbox, on a copy of your working tree. No model is asked.\n" +
			"Exit 0 if all pass, 5 if a defect still shows, and 3 if a proof cannot tell.",
		Example: "  council proof last F2", Args: cobra.MinimumNArgs(1),
	}
	return onRun(cmd, func(run string, ids []string) error {
		return newDriver(cmd).Prove(cmd.Context(), run, ids, stdout().Proved)
	})
}
