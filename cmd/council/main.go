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

	"council/internal/hint"
	"council/internal/inert"
	"council/internal/ui"
)

// Exit codes.
const (
	exitFailed      = 1
	exitUsage       = 2 // nothing was started
	exitShort       = 3 // a report, but no consensus, a block, or a dropped seat
	exitUnfinished  = 4
	exitInterrupted = 130
)

// An exit picks the exit code. Without an error, everything has been said already.
type exit struct {
	code int
	err  error
}

func (e exit) Error() string { return fmt.Sprint(e.err) }
func (e exit) Unwrap() error { return e.err }

// failed marks an error that is not the user's mistake. Any other is wrong usage.
func failed(err error) error {
	if err == nil {
		return nil
	}
	return exit{exitFailed, err}
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	code := execute(ctx, rootCommand())
	stop()
	os.Exit(code)
}

func execute(ctx context.Context, root *cobra.Command) int {
	cmd, err := root.ExecuteContextC(ctx)
	defer holdPluginPane(cmd)
	e := exit{exitUsage, err}
	switch {
	case err == nil:
		return 0
	case errors.As(err, &e):
	case errors.Is(err, ui.ErrAborted), ctx.Err() != nil:
		return exitInterrupted
	default:
		e.err = hint.With(err, "see "+cmd.CommandPath()+" --help")
	}
	if e.err != nil {
		fmt.Fprintln(os.Stderr, "council:", inert.Text(e.err.Error()))
	}
	if try := hint.Of(e.err); try != "" {
		fmt.Fprintln(os.Stderr, "council: hint:", inert.Text(try))
	}
	return e.code
}
