// Package git runs every git command that council needs, finds the top of a project, and lists its files.
package git

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
)

// A Runner runs git in one directory, without the repository's hooks or file monitor. Its methods return changed copies.
type Runner struct {
	Dir    string
	env    []string
	config []string // as name=value
	input  string
	hooks  bool
}

// At runs git on the repository that holds dir. It drops the variables that git sets for a hook, which would
// point every command at the user's index. It keeps settings, such as safe.directory, as git does for a submodule.
func At(dir string) Runner {
	return Runner{Dir: dir, env: slices.DeleteFunc(os.Environ(), func(pair string) bool {
		return isRepoVariable(pair) && !strings.HasPrefix(pair, "GIT_CONFIG_")
	})}
}

// Inherit is At with a hook's variables, so that it sees the index that is about to be committed. Use it only to read.
func Inherit(dir string) Runner { return Runner{Dir: dir, env: os.Environ()} }

// Nested is At for a submodule or a clone inside a project. If that is broken, git fails and does not try the project.
func Nested(dir string) Runner { return At(dir).Env("GIT_DIR=.git", "GIT_WORK_TREE=.") }

// Env adds variables, as name=value.
func (r Runner) Env(pairs ...string) Runner {
	r.env = slices.Concat(r.env, pairs)
	return r
}

// Config adds git settings, as name=value.
func (r Runner) Config(pairs ...string) Runner {
	r.config = slices.Concat(r.config, pairs)
	return r
}

// Input sets the standard input to parts, joined.
func (r Runner) Input(parts ...string) Runner {
	r.input = strings.Join(parts, "")
	return r
}

// WithHooks lets the repository's hooks run.
func (r Runner) WithHooks() Runner {
	r.hooks = true
	return r
}

// Stream passes git's output to read as it comes. If read fails, git is stopped.
func (r Runner) Stream(read func(*bufio.Reader) error, args ...string) error {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	r = r.Config("core.fsmonitor=false", "core.splitIndex=false", "core.safecrlf=false", "core.ignoreStat=false")
	if !r.hooks {
		r = r.Config("core.hooksPath=" + os.DevNull)
	}
	options := []string{"--no-optional-locks"}
	for _, pair := range r.config {
		options = append(options, "-c", pair)
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "git", append(options, args...)...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = r.Dir, r.Env("GIT_DIFF_OPTS=").env, strings.NewReader(r.input), &stderr
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	if err := read(bufio.NewReaderSize(out, 64<<10)); err != nil {
		stop()
		_ = cmd.Wait() // it was stopped
		return err
	}
	if err := cmd.Wait(); err != nil {
		cause, _, _ := strings.Cut(strings.TrimSpace(stderr.String()), "\n")
		return fmt.Errorf("git %s: %s", args[0], cmp.Or(cause, err.Error()))
	}
	return nil
}

// Output returns git's output byte for byte.
func (r Runner) Output(args ...string) (string, error) {
	var all strings.Builder
	err := r.Stream(func(out *bufio.Reader) error {
		_, err := out.WriteTo(&all)
		return err
	}, args...)
	if err != nil {
		return "", err
	}
	return all.String(), nil
}

// Text is Output without the last line break.
func (r Runner) Text(args ...string) (string, error) {
	out, err := r.Output(args...)
	return strings.TrimSuffix(out, "\n"), err
}

// Run is for a command whose output does not matter.
func (r Runner) Run(args ...string) error {
	_, err := r.Output(args...)
	return err
}

// List returns the items of an output in which each ends in a NUL. It drops empty ones.
func (r Runner) List(args ...string) ([]string, error) {
	out, err := r.Output(args...)
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 }), err
}

// Each is List for a long output: it visits each item as it comes.
func (r Runner) Each(visit func(item string) error, args ...string) error {
	return r.Stream(func(out *bufio.Reader) error {
		for {
			item, err := out.ReadString(0)
			if errors.Is(err, io.EOF) {
				return nil
			}
			if err == nil {
				err = visit(item[:len(item)-1])
			}
			if err != nil {
				return err
			}
		}
	}, args...)
}

// NextObject reads one reply of cat-file --batch, and returns the object's first bytes, or nil if it is missing.
func NextObject(r *bufio.Reader, most int) ([]byte, error) {
	header, err := r.ReadString('\n')
	fields := strings.Fields(header) // "ID missing", or "ID TYPE SIZE"
	if err != nil || len(fields) != 3 {
		return nil, err
	}
	size, _ := strconv.Atoi(fields[2])
	start := make([]byte, min(size, most))
	if _, err := io.ReadFull(r, start); err != nil {
		return nil, err
	}
	_, err = r.Discard(size - len(start) + 1)
	return start, err
}
