package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"council/fusion"
	"council/internal/git"
	"council/internal/inert"
)

// ErrNotInstalled means that a kind's executable is not on PATH.
var ErrNotInstalled = errors.New("is not installed")

// Locate returns the kind with its executable's absolute path, so that the
// program whose flags were checked is the one that runs.
func (k Kind) Locate() (Kind, error) {
	if k.Sort == APIModel {
		return k.locateAPI()
	}
	path, err := exec.LookPath(k.Program())
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return k, fmt.Errorf("%s %w: no %q on PATH", k.Name, ErrNotInstalled, k.Program())
	}
	k.Executable = path
	if k.Custom() {
		k.Command = append([]string{path}, k.Command[1:]...)
	}
	return k, nil
}

// ask runs the kind's program for an answer about itself. Some print it on stderr.
func (k Kind) ask(ctx context.Context, limit time.Duration, args ...string) (stdout, stderr string, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("no answer in %s", limit))
	defer cancel()
	var out, errOut strings.Builder
	cmd := Command(ctx, append([]string{k.Program()}, args...))
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = os.TempDir(), git.Environ(), &out, &errOut
	if err = cmd.Run(); err != nil {
		err = fmt.Errorf("%s %s: %w", k.Name, strings.Join(args, " "), cmp.Or(context.Cause(ctx), err))
		if errOut.Len() > 0 {
			err = fmt.Errorf("%w: %s", err, inert.Clip(errOut.String(), 400))
		}
	}
	return out.String(), errOut.String(), err
}

// Version asks the CLI for its version, and gives it 15 seconds.
func (k Kind) Version(ctx context.Context) (string, error) {
	stdout, stderr, err := k.ask(ctx, 15*time.Second, "--version")
	out := stdout + "\n" + stderr
	return cmp.Or(regexp.MustCompile(`\d+\.\d+\S*`).FindString(out), inert.Clip(out, 40)), err
}

// CheckFlags fails if the installed CLI lacks a flag that read-only depends on.
// A pass is remembered until the executable changes, since --help can take seconds.
func (k Kind) CheckFlags(ctx context.Context, t Transport) error {
	if t == API {
		_, err := k.locateAPI() // it has no flags, but a later driver may lack its key
		return err
	}
	help, needs := []string{"--help"}, k.Needs
	if t == Subprocess && k.HeadlessHelp != nil {
		help = k.HeadlessHelp
	}
	if t == Subprocess && k.HeadlessNeeds != nil {
		needs = k.HeadlessNeeds
	}
	info, err := os.Stat(k.Program())
	if err != nil || len(needs) == 0 {
		return err
	}
	cache, noCache := os.UserCacheDir()
	passed := filepath.Join(cache, "council", "flags-"+fusion.Tag(fmt.Sprint(k.Program(), info.Size(), info.ModTime(), help, needs)))
	if stamp, err := os.Stat(passed); noCache == nil && err == nil && time.Since(stamp.ModTime()) < 24*time.Hour {
		return nil
	}
	stdout, stderr, err := k.ask(ctx, time.Minute, help...)
	offered := regexp.MustCompile(`--[\w-]+`).FindAllString(stdout+"\n"+stderr, -1)
	missing := slices.DeleteFunc(slices.Clone(needs), func(flag string) bool { return slices.Contains(offered, flag) })
	switch {
	case len(missing) > 0 && err != nil:
		return fmt.Errorf("cannot check the flags that read-only depends on: %w", err)
	case len(missing) > 0:
		return fmt.Errorf("this %s lacks %s, which read-only depends on", k.Name, strings.Join(missing, ", "))
	}
	if noCache == nil && os.MkdirAll(filepath.Dir(passed), 0o700) == nil {
		_ = os.WriteFile(passed, []byte(k.Program()), 0o600) // without it, the next run only asks again
	}
	return nil
}

// Servers lists the MCP servers that the CLI would start, where they must be turned off by name.
func (k Kind) Servers(ctx context.Context) ([]string, error) {
	if k.ListServers == nil {
		return nil, nil
	}
	out, _, err := k.ask(ctx, time.Minute, k.ListServers...)
	var servers []struct{ Name string }
	if err == nil {
		err = json.Unmarshal([]byte(out), &servers)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot list the MCP servers to turn off: %w", err)
	}
	var names []string
	for _, s := range servers {
		names = append(names, s.Name)
	}
	return names, nil
}

// Enforcement is how far the kind is held read-only on this machine, and why it
// is less than the kind's own level, if it is. dir is the user's directory, if the seat is to work on it.
func (k Kind) Enforcement(t Transport, dir string) (level, why string) {
	if t == Subprocess && k.HeadlessReadOnly != "" {
		return k.HeadlessReadOnly, ""
	}
	if t != Pane || k.ReadOnly != Enforced {
		return k.ReadOnly, ""
	}
	var files []string
	for _, pattern := range k.WeakenedInPane {
		// ${CODEX_HOME} defaults to ~/.codex, and so on.
		pattern = os.Expand(pattern, func(name string) string {
			return cmp.Or(os.Getenv(name), filepath.Join(os.Getenv("HOME"), "."+strings.ToLower(strings.TrimSuffix(name, "_HOME"))))
		})
		patterns := []string{pattern}
		if !filepath.IsAbs(pattern) {
			patterns = nil
			for d := dir; d != filepath.Dir(d) && d != "" && d != os.Getenv("HOME"); d = filepath.Dir(d) {
				patterns = append(patterns, filepath.Join(d, pattern))
			}
		}
		for _, pattern := range patterns {
			found, _ := filepath.Glob(pattern)
			files = append(files, found...)
		}
	}
	for _, file := range files {
		if info, err := os.Stat(file); err == nil && info.Size() > 0 {
			return Partial, file + " still applies in a pane; --headless ignores it"
		}
	}
	return Enforced, ""
}
