package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"council/internal/driver"
	"council/internal/git"
	"council/internal/hint"
	"council/internal/hook"
	"council/internal/inert"
	"council/internal/record"
)

func hookCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "hook", Short: "Review each push, or each commit, from a git hook", Args: cobra.NoArgs}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	cmd.AddCommand(hookInstallCommand(), hookUninstallCommand(), hookRunCommand())
	return cmd
}

func hookInstallCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "install", Short: "Stop a push that does not pass a review", Args: cobra.NoArgs,
		Long: "Have git review the commits of each push, and stop it unless they pass. Your own hooks still run.\n" +
			"With --on commit, each commit is reviewed in the background, and Herdr tells you the verdict.",
	}
	on := cmd.Flags().String("on", "push", "when to review: push or commit")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		name, known := map[string]string{"push": hook.PrePush, "commit": hook.PostCommit}[*on]
		if !known {
			return fmt.Errorf("--on is %q, not push or commit", *on)
		}
		self, err := os.Executable()
		if err != nil {
			return failed(err)
		}
		path, err := hook.Install(workingDir(cmd), name, self)
		if err == nil {
			stdout().Printf("Each %s is now reviewed, by %s\nTo undo it: council hook uninstall", *on, path)
		}
		return failed(err)
	}
	return cmd
}

func hookUninstallCommand() *cobra.Command {
	return &cobra.Command{
		Use: "uninstall", Short: "Remove council's hooks, and put back what was there", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			had, err := hook.Uninstall(workingDir(cmd))
			if err == nil {
				stdout().Say(either(had, "Council's hooks are removed.", "This repository has no hook of council's."))
			}
			return failed(err)
		},
	}
}

// hookRunCommand is what the installed scripts call. Its driver has no terminal, so it asks nothing.
func hookRunCommand() *cobra.Command {
	return &cobra.Command{
		Use: "run HOOK [REMOTE]", Hidden: true, Args: cobra.RangeArgs(1, 2), DisableFlagParsing: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			d := driver.Driver{Dir: workingDir(cmd), Progress: io.Discard, Warnings: os.Stderr}
			switch {
			case args[0] == hook.PostCommit:
				return failed(reviewCommit(cmd.Context(), d))
			case args[0] == hook.PrePush && len(args) == 2:
				err := gatePush(cmd.Context(), d, args[1])
				if err == nil {
					return nil
				}
				next := strings.TrimPrefix(hint.Of(err)+"; to push without a review: git push --no-verify", "; ")
				return failed(hint.With(errors.New("the push is stopped: "+err.Error()), next))
			}
			return errors.New("give pre-push REMOTE, or post-commit")
		},
	}
}

// gatePush reviews every ref of a push, and returns an error unless all pass.
func gatePush(ctx context.Context, d driver.Driver, remote string) error {
	lines, err := io.ReadAll(stdin(ctx))
	if err != nil {
		return err
	}
	updates, err := hook.Pushed(d.Dir, remote, string(lines))
	if err != nil {
		return err
	}
	var stopped []string
	for _, u := range updates {
		name := inert.Line(strings.TrimPrefix(u.Ref, "refs/heads/"))
		stderr().Printf("council: reviewing the push to %s", name)
		s, err := d.ReviewOnce(ctx, u.Range, u.Branch)
		if err != nil {
			return fmt.Errorf("%s could not be reviewed: %w", name, err)
		}
		if s.Run == nil {
			stderr().Printf("There is nothing to review.")
			continue
		}
		printQuiet(stderr(), s)
		switch {
		case s.Result.Status == record.Failed:
			return fmt.Errorf("%s could not be reviewed: %w", name, s.Exit())
		case ctx.Err() != nil:
			return errors.New("the review was interrupted")
		case s.Result.Verdict != record.Pass:
			stopped = append(stopped, name)
		}
	}
	if stopped != nil {
		return fmt.Errorf("%s did not pass", strings.Join(stopped, ", "))
	}
	return nil
}

// reviewCommit hands the review of the new commit to a background process.
func reviewCommit(ctx context.Context, d driver.Driver) error {
	revisions, err := hook.Committed(d.Dir)
	if err != nil || revisions == "" {
		return err
	}
	d.Detach = true
	branch, _ := git.Inherit(d.Dir).Text("branch", "--show-current") // it is empty when detached
	switch s, err := d.ReviewOnce(ctx, revisions, branch); {
	case err != nil:
		return fmt.Errorf("the commit is made, but could not be reviewed: %w", err)
	case s.Reused:
		printQuiet(stderr(), s)
	case s.Run != nil:
		stderr().Printf("council: reviewing this commit in the background. For the verdict: council wait %s", s.Result.Run)
	}
	return nil
}
