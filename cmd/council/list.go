package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"council/internal/driver"
	"council/internal/inert"
	"council/internal/record"
	"council/internal/runs"
	"council/internal/ui"
)

func listCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "list [WORD...]", Short: "List your runs, the latest first",
		Long: "List your runs, the latest first. With words, list those that have them all in their task, summary, project or status,\n" +
			"or in a review's branch, changed files or findings.",
		Example: "  council list --here\n  council list cache blocked",
	}
	asJSON := cmd.Flags().Bool("json", false, "print a JSON array")
	here := cmd.Flags().Bool("here", false, "only the runs that were started from this project")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		words := strings.Fields(strings.Join(args, " "))
		all := newDriver(cmd).List(cmd.Context(), *here, words)
		switch {
		case *asJSON:
			return printJSON(all)
		case len(all) > 0:
			printRuns(all)
		case *here || len(words) > 0:
			stderr().Printf("No run matches. council list shows them all.")
		default:
			stderr().Printf("There are no runs yet. Try: council demo")
		}
		if idle := driver.Idle(all); idle != "" {
			stderr().Warn(idle)
		}
		return nil
	}
	return cmd
}

// printRuns gives a pipe one line for each run, and a terminal, which has no room for that, two.
func printRuns(all []runs.Summary) {
	rows, notes := [][]string{{"RUN", "PATTERN", "STATUS", "TASK", "PROJECT", "WORKSPACE", "SUMMARY"}}, []string{""}
	for _, s := range all {
		project := either(s.Project == "", "", filepath.Base(s.Project))
		if s.Scripted {
			project = strings.TrimSpace(project + " (demo)")
		}
		rows = append(rows, []string{s.Run, s.Pattern, statusWords(s), taskWords(s), project, s.Workspace, s.Summary})
		note := slices.DeleteFunc([]string{project, workspaceWords(s.Presence), s.Summary}, func(part string) bool { return part == "" })
		notes = append(notes, strings.Join(note, " · "))
	}
	if !ui.IsTerminal(os.Stdout) {
		stdout().Columns(rows)
		return
	}
	for i := range rows {
		rows[i] = rows[i][:4]
	}
	stdout().Annotated(rows, notes)
}

// taskWords is the task, after what a review is of.
func taskWords(s runs.Summary) string {
	switch {
	case s.Reviewed == "", strings.HasPrefix(s.Title, "Review of "): // that title names the change already
		return s.Title
	case s.Title == record.ReviewTask:
		return s.Reviewed
	}
	return s.Reviewed + " · " + s.Title
}

// statusWords is the status, unless that would hide a verdict or a shortfall.
func statusWords(s runs.Summary) string {
	if s.Verdict != "" && s.Verdict == s.Label { // in capitals, a review's FAIL is not taken for a run that failed
		return s.Verdict
	}
	if s.Verdict != "" || s.Short && s.Status != record.NoConsensus {
		return strings.ToLower(inert.Clip(s.Label, 30))
	}
	return string(s.Status)
}

func workspaceWords(p runs.Presence) string {
	switch p.Workspace {
	case runs.Open:
		return fmt.Sprintf("open as %s", p.Called)
	case runs.Unknown:
		return "workspace may be open"
	}
	return ""
}
