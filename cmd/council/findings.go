package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"council/internal/dismissal"
	"council/internal/driver"
	"council/internal/report"
)

func fixCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "fix [RUN] [FINDING...]", Short: "Have a review's findings mended, in a worktree",
		Long: "One seat mends the named findings, or all that fail the review. Their proofs and --check are run, and the other seats\n" +
			"review the fix, up to --rounds times. It asks before it writes; council apply brings the result into your files.\n" +
			"Exit 0 if all are fixed, 5 if one is not or the fix has a defect of its own, and 3 if the check fails or nothing was changed.",
		Example: "  council fix\n  council fix last F1 F3 --check 'go test ./...'", ValidArgsFunction: completeRun,
	}
	s := newStartFlags(cmd)
	showOnly(cmd, "agents", "rounds", "check", "in-place", "fail-on", "headless", "timeout", "allow-writes")
	cmd.Flag("rounds").Usage = "most attempts at the fix"
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) == 0 || driver.IsFinding(args[0]) {
			args = slices.Insert(args, 0, "last")
		}
		return s.drive(cmd, func(d driver.Driver) (driver.State, error) {
			return d.Fix(cmd.Context(), args[0], args[1:], s.request(nil))
		})
	}
	return cmd
}

func explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "explain RUN [FINDING] TEXT", Short: "Ask one seat a question about a run or a finding",
		Long:    "Put one question to the run's first seat, or to the first of --agents, with the run's material. It is one call.",
		Example: `  council explain last F2 "can this happen if the cache is off?"`, Args: cobra.MinimumNArgs(1),
	}
	s := newStartFlags(cmd)
	showOnly(cmd, "agents", "artifact", "web", "timeout")
	return onRun(cmd, func(run string, words []string) error {
		id := ""
		if len(words) > 0 && driver.IsFinding(words[0]) {
			id, words = words[0], words[1:]
		}
		return s.drive(cmd, func(d driver.Driver) (driver.State, error) {
			return d.Explain(cmd.Context(), run, id, s.question(words))
		})
	})
}

// showOnly keeps a command's help to the named options of a run, and those that say how it is driven.
func showOnly(cmd *cobra.Command, names ...string) {
	names = append(names, "yes", "json", "detach", "dry-run", "config", "run-dir")
	cmd.Flags().VisitAll(func(f *pflag.Flag) { f.Hidden = !slices.Contains(names, f.Name) })
	cmd.Flag("agents").DefValue, cmd.Flag("agents").Usage = "", "who sits, if not the earlier run's seats"
}

func dismissCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "dismiss RUN FINDING REASON", Short: "Keep a finding from failing later reviews",
		Long: "Record that a finding is no defect to you. Later reviews of this project are told your reason, and it fails none of them\n" +
			"until its line changes. Dismissals are kept outside the repository.",
		Example:           "  council dismiss last F2 \"refunds are negative on purpose\"\n  council dismiss --list\n  council dismiss --undo last F2",
		ValidArgsFunction: completeRun,
	}
	list := cmd.Flags().Bool("list", false, "list this project's dismissals")
	undo := cmd.Flags().Bool("undo", false, "take the dismissal of RUN FINDING back")
	asJSON := cmd.Flags().Bool("json", false, "with --list, print a JSON array")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		switch d := newDriver(cmd); {
		case *list && !*undo && len(args) == 0:
			return listDismissals(d.Dir, *asJSON)
		case *undo && !*list && len(args) == 2:
			f, err := d.Undismiss(args[0], args[1])
			if err == nil {
				stdout().Say(f.ID + " is no longer dismissed: " + f.Title)
			}
			return err
		case !*list && !*undo && len(args) >= 2:
			f, err := d.Dismiss(args[0], args[1], strings.Join(args[2:], " "))
			if err == nil {
				stdout().Say(f.ID + " is dismissed until " + report.Place(f.Report) + " changes: " + f.Title)
			}
			return err
		}
		return errors.New("give RUN FINDING REASON, or --list, or --undo RUN FINDING")
	}
	return cmd
}

func listDismissals(dir string, asJSON bool) error {
	all, err := dismissal.Of(dir).List()
	switch {
	case err != nil:
		return failed(err)
	case asJSON:
		return printJSON(append([]dismissal.Dismissal{}, all...))
	case len(all) == 0:
		stdout().Say("Nothing is dismissed in this project.")
	}
	var rows [][]string
	var reasons []string
	for _, d := range all {
		rows, reasons = append(rows, []string{d.Run, d.ID, report.Place(d.Report), d.Title}), append(reasons, d.Reason)
	}
	stdout().Annotated(rows, reasons)
	return nil
}
