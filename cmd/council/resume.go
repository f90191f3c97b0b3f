package main

import (
	"github.com/spf13/cobra"

	"council/internal/driver"
)

func resumeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "resume RUN", Short: "Go on with a run, or answer its checkpoint",
		Long: "Go on with a run that was interrupted, failed or paused. No finished turn is asked again.",
		Example: `  council resume last
  council resume last --answer continue
  council resume last --rounds 2`,
	}
	f := cmd.Flags()
	flags, how := newDriveFlags(cmd), driver.Resumption{}
	f.StringVar(&how.Answer, "answer", "", "answer the checkpoint with this `choice`")
	f.StringVar(&how.Text, "text", "", "the words that the choice needs")
	f.StringVar(&how.File, "file", "", "read those words from a `file`, or - for standard input")
	rounds := f.Int("rounds", 0, "debate this many more rounds, if there was no consensus")
	f.DurationVar(&how.Timeout, "timeout", 0, "time allowed for each turn, in place of the run's own")
	f.BoolVar(&how.Headless, "headless", false, "go on without Herdr")
	f.BoolVar(&how.Successor, "successor", false, "")
	f.Lookup("successor").Hidden = true
	cmd.MarkFlagsMutuallyExclusive("text", "file", "rounds")
	return onRun(cmd, func(run string, _ []string) error {
		if f.Changed("rounds") {
			how.Rounds = rounds
		}
		return flags.drive(cmd, func(d driver.Driver) (driver.State, error) { return d.Resume(cmd.Context(), run, how) })
	})
}
