// Council seats several coding agents as anonymous researchers, and gives one answer with every dissent.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"council/internal/agent"
	"council/internal/driver"
	"council/internal/hint"
	"council/internal/inert"
	"council/internal/prose"
	"council/internal/ui"
)

// failed marks an error that is not the user's mistake. Any other is wrong usage.
func failed(err error) error { return driver.Failed(err) }

func main() {
	alive, stop := signal.NotifyContext(untilHangUp(), syscall.SIGTERM)
	code := execute(alive, rootCommand())
	stop()
	os.Exit(code)
}

// untilHangUp ends when the terminal is closed. Under nohup it never does: listening would undo that.
func untilHangUp() context.Context {
	if signal.Ignored(syscall.SIGHUP) {
		return context.Background()
	}
	ctx, cancel := context.WithCancelCause(context.Background())
	hangUp := make(chan os.Signal, 1)
	signal.Notify(hangUp, syscall.SIGHUP)
	go func() {
		<-hangUp
		cancel(agent.ErrHangUp)
	}()
	return ctx
}

// execute runs a command until Ctrl-C, or until alive ends.
func execute(alive context.Context, root *cobra.Command) int {
	ctx, stop := signal.NotifyContext(alive, os.Interrupt)
	defer stop()
	cmd, err := root.ExecuteContextC(ctx)
	defer holdPluginPane(alive, cmd)
	e := driver.Exit{Code: driver.ExitUsage, Err: err}
	switch {
	case err == nil:
		return 0
	case errors.As(err, &e):
	case errors.Is(err, ui.ErrAborted), ctx.Err() != nil:
		return driver.ExitInterrupted
	default:
		e.Err = hint.With(err, "see "+cmd.CommandPath()+" --help")
	}
	if e.Err != nil {
		fmt.Fprintln(os.Stderr, "council:", prose.Loggable(inert.Text(e.Err.Error())))
	}
	if try := hint.Of(e.Err); try != "" {
		fmt.Fprintln(os.Stderr, "council: hint:", prose.Loggable(inert.Text(try)))
	}
	return e.Code
}
