package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
)

func pruneCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "prune --older-than AGE", Short: "Remove old runs, as rm does", Args: cobra.NoArgs,
		Long:    "Remove every run, of any project, in which nothing has happened for AGE. It names those that it keeps.",
		Example: "  council prune --older-than 30d --dry-run",
	}
	older := cmd.Flags().String("older-than", "", "an `age` in days, such as 30d, or a time such as 12h")
	_ = cmd.MarkFlagRequired("older-than") // the flag exists
	how := removalFlags(cmd, "builds that were not applied or were worked on since, and paused and damaged runs")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		age, err := parseAge(*older)
		if err != nil {
			return err
		}
		old, err := newDriver(cmd).Prune(cmd.Context(), age, *how, say)
		if old == 0 {
			say("No run is older than " + *older + ".")
		}
		return err
	}
	return cmd
}

// parseAge reads a Go duration, or a number of days.
func parseAge(text string) (time.Duration, error) {
	spelt, factor := text, time.Duration(1)
	if days, ok := strings.CutSuffix(text, "d"); ok && strings.Trim(days, "0123456789.") == "" {
		spelt, factor = days+"h", 24
	}
	age, err := time.ParseDuration(spelt)
	if err != nil || age < 0 || age*factor/factor != age {
		return 0, fmt.Errorf("--older-than is %q, not an age such as 30d or 12h", text)
	}
	return age * factor, nil
}
