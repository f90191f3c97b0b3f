package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"council/internal/launch"
	"council/internal/pattern"
	"council/internal/textfile"
	"council/internal/ui"
)

func runCommand() *cobra.Command {
	long := "Hold a council on a task, given as text, as - for standard input, or in --task-file.\n" +
		"On a terminal, it asks about what the flags and the config leave open.\n\nPatterns:"
	for _, p := range pattern.All() {
		long += fmt.Sprintf("\n  %-12s %s", p.Name, p.When)
	}
	cmd := &cobra.Command{
		Use: "run [flags] TASK", Short: "Hold a council on a task", Long: long,
		Example: `  council run --yes "Which cache should we put in front of Postgres?"
  council run --headless --agents claude:opus,codex --context repo --task-file question.md
  council run --pattern collaborate --check "go test ./..." "Add a retry to the uploader"`,
	}
	s := newStarter(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		ctx, asking := cmd.Context(), ui.Interactive() && !s.yes && !s.dryRun
		if err := s.load(); err != nil {
			return err
		}
		if err := s.findHerdr(ctx); err != nil {
			return err
		}
		task, err := s.readTask(ctx, args)
		if asking && len(args) == 0 && s.taskFile == "" {
			var typed string
			typed, err = stderr().Task(ctx)
			task = []byte(typed)
			defer func() {
				if err != nil && !errors.As(err, new(exit)) && typed != "" {
					stderr().Printf("Nothing was started. Your task, to use again:\n%s", typed)
				}
			}()
		}
		if err != nil {
			return err
		}
		text, err := launch.Text(task)
		if err == nil && asking {
			err = stderr().Configure(ctx, s.options, text, launch.Installed(s.options.Kinds))
		}
		if err != nil {
			return err
		}
		return s.start(ctx, launch.Request{Task: task})
	}
	return cmd
}

// readTask returns the task as it was given. Several words are one task.
func (s *starter) readTask(ctx context.Context, args []string) ([]byte, error) {
	text := strings.Join(args, " ")
	switch {
	case s.taskFile != "" && len(args) > 0:
		return nil, errors.New("give the task as text or with --task-file, not both")
	case s.taskFile != "":
		return textfile.Bytes(s.taskFile, stdin(ctx), launch.MaxTask)
	case text == "-":
		return textfile.Bytes(text, stdin(ctx), launch.MaxTask)
	}
	return []byte(text), nil
}
