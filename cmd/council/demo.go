package main

import (
	"cmp"
	"io"
	"os"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"council/internal/demo"
	"council/internal/driver"
	"council/internal/ui"
)

// watchableDelay slows the demo for a person.
const watchableDelay = 700 * time.Millisecond

func demoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "demo", Short: "Watch a recording of a real council",
		Long: "Replay a real model's replies through the real engine: no account, no model and no Herdr are needed.\n" +
			"Other patterns and options get researchers with made-up lines.\n" +
			"Inside Herdr they get panes. Whatever a pattern writes goes to a sample project, never to yours.",
		Example: "  council demo\n  council demo --pattern panel", Args: cobra.NoArgs,
	}
	s := newStartFlags(cmd)
	seats := cmd.Flags().Int("seats", 3, "number of scripted researchers")
	delay := cmd.Flags().Duration("delay", 0, "how long each takes to reply (on a terminal, "+watchableDelay.String()+" by default)")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if !cmd.Flags().Changed("delay") && ui.IsTerminal(os.Stderr) {
			*delay = watchableDelay
		}
		return s.drive(cmd, func(d driver.Driver) (driver.State, error) {
			return d.Demo(cmd.Context(), s.request(nil), *seats, *delay)
		})
	}
	return cmd
}

// scriptedCommand is a scripted researcher: a custom command like any other.
func scriptedCommand() *cobra.Command {
	return &cobra.Command{Use: "scripted VOICE DELAY", Hidden: true, Args: cobra.ExactArgs(2), RunE: func(cmd *cobra.Command, args []string) error {
		voice, err := strconv.ParseUint(args[0], 10, 8)
		delay, err2 := time.ParseDuration(args[1])
		prompt, err3 := io.ReadAll(os.Stdin)
		if err := cmp.Or(err, err2, err3); err != nil {
			return err
		}
		select {
		case <-cmd.Context().Done():
			return cmd.Context().Err()
		case <-time.After(delay):
		}
		if err := demo.Work(".", string(prompt)); err != nil {
			return failed(err)
		}
		_, err = os.Stdout.WriteString(demo.Reply(int(voice), string(prompt)))
		return failed(err)
	}}
}
