package workdir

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
	"strings"
)

// A checkout is asked about a project by git commands that run none of its hooks or monitors.
type checkout struct {
	dir    string
	env    []string
	config []string // more -c options
	input  []string // the items of standard input
}

func checkoutAt(dir string) checkout {
	return checkout{dir: dir, env: append(os.Environ(), "GIT_DIFF_OPTS=")}
}

// nested is a repository inside another. What a hook's environment says of the outer one is not true of it.
func nested(dir string) checkout {
	return checkout{dir: dir, env: slices.DeleteFunc(os.Environ(), func(v string) bool {
		name, _, _ := strings.Cut(v, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
	})}
}

func (c checkout) with(env ...string) checkout {
	c.env = slices.Concat(c.env, env)
	return c
}

func (c checkout) given(input []string) checkout {
	c.input = input
	return c
}

// stream lets read take git's output as it comes. If read fails, git is stopped.
func (c checkout) stream(read func(*bufio.Reader) error, args ...string) error {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	cmd := exec.CommandContext(ctx, "git", slices.Concat([]string{
		"--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull, "-c", "core.splitIndex=false",
		"-c", "core.quotePath=false", "-c", "core.safecrlf=false", "-c", "core.ignoreStat=false", "-c", "diff.autoRefreshIndex=true",
		"-c", "diff.context=3", "-c", "diff.suppressBlankEmpty=false",
	}, c.config, args)...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stderr = c.dir, c.env, &stderr
	cmd.Stdin = strings.NewReader(strings.Join(c.input, ""))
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

// ask returns git's output less its last line break.
func (c checkout) ask(args ...string) (string, error) {
	var out strings.Builder
	err := c.stream(func(r *bufio.Reader) error {
		_, err := r.WriteTo(&out)
		return err
	}, args...)
	return strings.TrimSuffix(out.String(), "\n"), err
}

// each visits the items of an output in which each ends in a NUL.
func (c checkout) each(visit func(item string) error, args ...string) error {
	return c.stream(func(r *bufio.Reader) error {
		for {
			item, err := r.ReadString(0)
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
