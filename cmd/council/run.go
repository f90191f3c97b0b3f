package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"council/internal/driver"
	"council/internal/pattern"
)

func runCommand() *cobra.Command {
	long := "Hold a council on a task, given as text, as - for standard input, or in --task-file.\n" +
		"On a terminal, it asks about what the flags and the config leave open.\n\nPatterns:"
	for i, p := range pattern.All() {
		if i == pattern.Main {
			long += "\n\nFor special cases:"
		}
		long += fmt.Sprintf("\n  %-12s %s", p.Name, p.When)
	}
	cmd := &cobra.Command{
		Use: "run [flags] TASK", Short: "Ask a question, or with --pattern collaborate build a change", Long: long,
		Example: `  council run --yes "Which cache should we put in front of Postgres?"
  council run --headless --agents claude:opus,codex --context repo --task-file question.md
  go test ./... 2>&1 | council run --context repo "Why does this test fail?"
  council run --pattern collaborate --check "go test ./..." "Add a retry to the uploader"`,
	}
	s := newStartFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return s.drive(cmd, func(d driver.Driver) (driver.State, error) { return d.Start(cmd.Context(), s.question(args)) })
	}
	return cmd
}
