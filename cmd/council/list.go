package main

import (
	"github.com/spf13/cobra"

	"council/internal/runs"
)

func listCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List your runs, the latest first", Args: cobra.NoArgs}
	asJSON := cmd.Flags().Bool("json", false, "print a JSON array")
	cmd.RunE = func(*cobra.Command, []string) error {
		all := runs.List()
		switch {
		case *asJSON:
			return printJSON(all)
		case len(all) == 0:
			stderr().Printf("There are no runs yet. Try: council demo")
			return nil
		}
		rows := [][]string{{"RUN", "PATTERN", "STATUS", "TASK"}}
		for _, s := range all {
			rows = append(rows, []string{s.Run, s.Pattern, string(s.Status), s.Title})
		}
		stdout().Columns(rows)
		return nil
	}
	return cmd
}
