package main

import "github.com/spf13/cobra"

func applyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "apply RUN", Short: "Bring a build's change into your working tree",
		Long: "Merge what a build changed into your files, beside any uncommitted work. Nothing is staged or committed.\n" +
			"On a conflict no file is changed. Applying twice does nothing.",
		Example: "  council apply last",
	}
	return onRun(cmd, func(run string, _ []string) error {
		said, err := newDriver(cmd).Apply(run)
		if said != "" {
			stdout().Printf("%s", said)
		}
		return err
	})
}
