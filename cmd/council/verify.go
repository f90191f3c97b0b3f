package main

import (
	"strings"

	"github.com/spf13/cobra"

	"council/internal/driver"
	"council/internal/runs"
	"council/internal/verify"
)

func verifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "verify RUN", Short: "Check a run from its files, offline",
		Long: "Check the journal's chain and every file's hash, rebuild each plan from the fusion, and recount\n" +
			"every vote from the raw replies. Whoever can write the directory can rebuild the chain:\n" +
			"to rule that out, give the head hash that the run printed.",
		Example: "  council verify last\n  council verify ./copied-run --head 3fa9c1d20b7e",
	}
	head := cmd.Flags().String("head", "", "the head `hash` that the run printed, or its first 12 digits or more")
	asJSON := cmd.Flags().Bool("json", false, "print the checks as JSON")
	return onRun(cmd, func(run string, _ []string) error {
		dir, err := runs.Find(workingDir(cmd), run)
		if err != nil {
			return err
		}
		checks := verify.Run(dir, strings.ToLower(strings.TrimSpace(*head)))
		if *asJSON {
			if err := printJSON(map[string]any{"ok": checks.OK(), "checks": checks}); err != nil {
				return err
			}
		} else {
			for _, c := range checks {
				stdout().Printf("%-4s  %-8s %s", c.Result, c.Name, strings.ReplaceAll(c.Text, "\n", "\n      "))
			}
		}
		if !checks.OK() {
			return driver.Exit{Code: driver.ExitFailed}
		}
		return nil
	})
}
