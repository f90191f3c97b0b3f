// Package driver starts, resumes, answers, detaches, awaits and closes runs. A
// caller says what it wants as a plain value, and gets back where the run stands.
// Nothing here uses the process's directory, streams or signals, so one process
// can drive several runs at once; ending a call's context interrupts its run.
package driver

import (
	"cmp"
	"context"
	"io"

	"council/herdr"
	"council/internal/hint"
	"council/internal/runs"
	"council/internal/textfile"
	"council/internal/ui"
)

// A Driver acts for one caller. Its methods do not change it.
type Driver struct {
	// Dir is where the caller is, as an absolute path. New runs are about it, and relative paths and "last" start from it.
	Dir string
	// In is what the path "-" reads. If it and Progress are terminals, there is a person to ask. It may be nil.
	In io.Reader
	// Progress takes the board, notices and questions. Results are returned, not written.
	Progress io.Writer
	// Warnings, if set, takes the warnings of a launch in place of Progress.
	Warnings io.Writer

	Yes         bool // take defaults and recommended answers; never consents to writes
	AllowWrites bool // answer the write checkpoint with proceed
	NoInput     bool // ask nothing even if there is a person: a checkpoint pauses the run
	Detach      bool // hand the run to another process, and return at once
	ByModel     bool // the caller is a model, whose naming a secret file is no consent to send it
}

func (d Driver) terminal() *ui.Terminal { return ui.NewTerminal(d.Progress).Reading(d.In) }

func (d Driver) warn(text string) { ui.NewTerminal(cmp.Or(d.Warnings, d.Progress)).Warn(text) }

// present reports whether a person is there for checkpoints.
func (d Driver) present() bool { return d.terminal().Interactive() && !d.NoInput }

func (d Driver) files(ctx context.Context) textfile.Source {
	return textfile.Source{Dir: d.Dir, Stdin: textfile.Until(ctx, d.In)}
}

// Read opens a run, given as an id, a prefix of one, "last" or a path, without locking it.
func (d Driver) Read(run string) (*runs.Run, error) {
	dir, err := runs.Find(d.Dir, run)
	if err != nil {
		return nil, err
	}
	r, err := runs.Read(dir)
	return r, Failed(err)
}

// connect returns the Herdr that this process is in, if it answers.
func connect(ctx context.Context) (*herdr.Client, error) {
	client, err := herdr.FromEnv()
	if err == nil {
		_, err = client.Version(ctx)
	}
	if err != nil {
		return nil, hint.With(err, "start it in a Herdr pane, or do without: council run --headless (resume takes the flag too)")
	}
	return client, nil
}
