package main

import (
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"council/internal/driver"
	"council/internal/record"
)

// newDriver acts where the user is, on this process's streams.
func newDriver(cmd *cobra.Command) driver.Driver {
	return driver.Driver{Dir: workingDir(cmd), In: os.Stdin, Progress: os.Stderr}
}

// driveFlags are what every verb that drives a run takes.
type driveFlags struct{ yes, allowWrites, json, detach, noInput, noPrompt, quiet bool }

func newDriveFlags(cmd *cobra.Command) *driveFlags {
	d, f := &driveFlags{}, cmd.Flags()
	f.BoolVarP(&d.yes, "yes", "y", false, "ask nothing: take the recommended context, the defaults and each checkpoint's first choice; never consents to writes")
	f.BoolVar(&d.allowWrites, "allow-writes", false, "answer the write checkpoint with proceed")
	f.BoolVar(&d.json, "json", false, "print one result object; progress goes to stderr")
	f.BoolVar(&d.detach, "detach", false, "go on in the background, and exit 4 at once")
	f.BoolVar(&d.noInput, "no-input", false, "ask nothing even on a terminal: take the defaults, and pause at a checkpoint")
	return d
}

// drive makes one call to a driver, and prints what comes of it.
func (f *driveFlags) drive(cmd *cobra.Command, call func(driver.Driver) (driver.State, error)) error {
	d := newDriver(cmd)
	d.Yes, d.AllowWrites, d.Detach, d.NoInput = f.yes, f.allowWrites, f.detach, f.noInput
	if f.quiet {
		d.Progress, d.Warnings = io.Discard, os.Stderr
	}
	// A reader that has gone must not cost the run. Children would inherit an Ignore.
	broken := make(chan os.Signal, 1)
	signal.Notify(broken, syscall.SIGPIPE)
	s, err := call(d)
	if err != nil {
		return err
	}
	if s.Preview != nil {
		signal.Stop(broken)
		if f.noPrompt {
			s.Preview.FirstPrompt = ""
		}
		return printPreview(s.Preview, f.json)
	}
	if f.quiet {
		printQuiet(stdout(), s)
		if s.Result.Status.Over() { // it then names a workspace that stays open, and says nothing else
			d.Progress = os.Stderr
			d.WrapUp(cmd.Context(), s)
		}
		return s.Exit()
	}
	err = conclude(s, f.json)
	d.WrapUp(cmd.Context(), s)
	return err
}

// conclude prints where a run stands, and returns the exit that says the same.
func conclude(s driver.State, asJSON bool) error {
	if asJSON {
		if err := printJSON(s.Result); err != nil {
			return err
		}
	} else if s.Result.Status != record.Failed {
		stdout().Ending(s.Run, s.Result)
	}
	return s.Exit()
}
