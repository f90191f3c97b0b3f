// Package sandbox runs a script that nobody has vouched for. The script gets a throwaway copy of a tree, the user's
// toolchains and the project's dependencies, and no other file, no network and no key. It never runs unconfined.
package sandbox

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"strings"
	"syscall"
	"time"

	"council/internal/record"
)

// A Box is what the scripts of one project get beside their tree.
type Box struct {
	Dir    string   // where the tree appears: the project's own path, which virtual environments and build caches know
	Read   []string // files and directories to read, beside the system's
	Caches []string // directories in which what a script writes is thrown away
	Hidden []string // paths in those that a script does not get
	Env    []string
	Limits Limits

	Links map[string]string // the links on the way to programs, each with the real path that it leads to

	project string // the real path of the checkout, whose programs are neither run outside the box nor shown in it
}

// Limits bound one script, with all that it starts.
type Limits struct {
	Time         time.Duration
	Memory, Disk int64 // bytes
	Processes    int
	Output       int // bytes; only the last KeptOutput are kept
}

// DefaultLimits let a project's tests be built and run.
var DefaultLimits = Limits{Time: 2 * time.Minute, Memory: 4 << 30, Disk: 2 << 30, Processes: 512, Output: 16 << 20}

// KeptOutput is how many bytes of the end of a script's output are kept.
const KeptOutput = 8 << 10

// A Job is one script, for bash.
type Job struct {
	Script string
	Tree   string // the directory that it gets a copy of; with none, it starts in an empty one
	Folder string // where in that it starts
	// Restore first gives files of the copy the content and executable bit of others. All are paths in the tree.
	Restore map[string]string
}

// A limit is the cause of a stop.
type limit string

func (l limit) Error() string { return string(l) }

// errCutShort means that the sandbox ended while its script ran, so that the script has no exit code.
var errCutShort = errors.New("stopped when its sandbox ended")

// Run runs a job to its end or to a limit. An error means that it could not be run, or that ctx ended.
func (b Box) Run(ctx context.Context, job Job) (record.ScriptRun, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	defer time.AfterFunc(b.Limits.Time, func() { stop(limit("time")) }).Stop()
	began, out := time.Now(), &tail{room: b.Limits.Output, full: func() { stop(limit("output")) }}
	exit, err := b.confined(ctx, job, out)
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	r := record.ScriptRun{Exit: exit, Output: out.String(), Millis: time.Since(began).Milliseconds()}
	if reached, ok := errors.AsType[limit](err); ok {
		r.Exit, r.Stopped, err = -1, "stopped at the limit on "+string(reached), nil
	} else if errors.Is(err, errCutShort) {
		r.Exit, r.Stopped, err = -1, err.Error(), nil
	}
	return r, err
}

// exitCode is a finished command's, as a shell would give it.
func exitCode(err error) (int, error) {
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok {
		return 0, err
	}
	if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal()), nil
	}
	return exit.ExitCode(), nil
}

// prepare changes the copy of the tree at dir as the job asks.
func (j Job) prepare(dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for name, from := range j.Restore {
		content, failure := root.ReadFile(from)
		if errors.Is(failure, fs.ErrNotExist) {
			continue
		}
		mode := fs.FileMode(0o644)
		if info, _ := root.Stat(from); info != nil && info.Mode()&0o100 != 0 {
			mode = 0o755
		}
		err = errors.Join(err, failure, root.MkdirAll(path.Dir(name), 0o755), root.WriteFile(name, content, mode), root.Chmod(name, mode))
	}
	return err
}

// A tail keeps the end of what is written to it.
type tail struct {
	kept []byte
	cut  bool
	room int
	full func()
}

func (t *tail) Write(p []byte) (int, error) {
	if t.room -= len(p); t.room < 0 {
		t.full()
	}
	if t.kept = append(t.kept, p...); len(t.kept) > KeptOutput {
		t.kept, t.cut = t.kept[len(t.kept)-KeptOutput:], true
	}
	return len(p), nil
}

// String drops a line that was cut, which could be the end of a key that can no longer be recognised.
func (t *tail) String() string {
	text := string(t.kept)
	if t.cut {
		_, whole, _ := strings.Cut(text, "\n")
		text = "[earlier output left out]\n" + whole
	}
	return strings.ToValidUTF8(text, "\ufffd")
}
