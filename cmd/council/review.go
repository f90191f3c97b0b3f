package main

import (
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"council/internal/driver"
	"council/internal/pattern"
)

func reviewCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "review [flags] [RANGE] [-- PATH...]", Short: "Review a change: three angles, then a second look for what they missed",
		Long: "Review everything that differs from the merge base with the default branch, uncommitted and new files included,\n" +
			"a git range, or a pull request. Each reviewer searches from its own angle, checks what the others found, and looks again.\n" +
			"Exit 0 is PASS, 5 is FAIL and 3 is INCOMPLETE. Outside Herdr it runs headless.",
		Example: "  council review\n  council review --staged\n  council review --pr 12\n  council review main...feature -- internal/\n  council followup last    # after the fix",
	}
	s := newStartFlags(cmd)
	review, _ := pattern.Find("review") // it is in the table
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		f.Hidden = f.Hidden || !review.Takes(f.Name) || slices.Contains([]string{"pattern", "diff", "path", "context", "style", "allow-writes"}, f.Name)
	})
	cmd.Flag("web").DefValue, cmd.Flag("web").Usage = "off", "on to give the reviewers search and fetch tools"
	cmd.Flags().BoolVarP(&s.quiet, "quiet", "q", false, "print only a line for each standing finding, and the verdict; ask nothing")
	cmd.MarkFlagsMutuallyExclusive("quiet", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ranges, paths := args, []string(nil)
		if dash := cmd.ArgsLenAtDash(); dash >= 0 {
			ranges, paths = args[:dash], args[dash:]
		}
		return s.drive(cmd, func(d driver.Driver) (driver.State, error) {
			return d.Review(cmd.Context(), s.request(nil), ranges, paths)
		})
	}
	return cmd
}
