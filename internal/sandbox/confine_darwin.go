package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"council/internal/snapshot"
)

// Method names how scripts are confined here.
const Method = "sandbox-exec"

// profile has no loopback, since macOS has none that is not also the user's.
const profile = `(version 1) (deny default)
(allow process-exec process-fork sysctl-read file-read-metadata) (allow signal (target same-sandbox))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
(allow file-read* (literal "/") (subpath "/usr") (subpath "/bin") (subpath "/sbin") (subpath "/System") (subpath "/Library/Developer")
  (subpath "/Library/Apple") (subpath "/Applications/Xcode.app") (subpath "/opt/homebrew/Cellar") (subpath "/opt/homebrew/opt")
  (subpath "/private/etc/ssl") (subpath "/private/var/db/timezone") (literal "/dev/random") (literal "/dev/urandom"))
(deny file-read* (subpath "/System/Volumes/Data"))
(allow file-read* file-write* (subpath (param "OWN")) (subpath "/dev/fd") (literal "/dev/null") (literal "/dev/zero"))
`

// watchdog runs its arguments, and ends their process group when its input closes: so also when the driver is killed.
const watchdog = `exec 3<&0 </dev/null; (read -r _ <&3; kill -9 0) >/dev/null 2>&1 & ulimit -f "$0"; "$@" 3<&-`

// confined runs a job in a clone of its tree. It cannot put that at the project's path, and bounds neither memory nor processes.
func (b Box) confined(ctx context.Context, job Job, out io.Writer) (int, error) {
	own, err := os.MkdirTemp("", "council-sandbox-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(own)
	if own, err = filepath.EvalSymlinks(own); err != nil {
		return 0, err
	}
	tree, script := filepath.Join(own, "tree"), filepath.Join(own, "script")
	if err = os.Mkdir(tree, 0o700); err == nil && job.Tree != "" {
		err = snapshot.Copy(job.Tree, tree)
	}
	if err := errors.Join(err, job.prepare(tree), os.WriteFile(script, []byte(job.Script), 0o600)); err != nil {
		return 0, err
	}
	args, rules := []string{"-c", watchdog, fmt.Sprint(b.Limits.Disk >> 10), "/usr/bin/sandbox-exec", "-D", "OWN=" + own}, profile
	for i, name := range slices.Concat(b.Read, b.Caches) {
		resolved, _ := filepath.EvalSymlinks(name) // one that is gone allows nothing
		args = append(args, "-D", fmt.Sprintf("READ%d=%s", i, cmp.Or(resolved, own)))
		rules += fmt.Sprintf("(allow file-read* (subpath (param \"READ%d\")))\n", i)
		if inside, ok := strings.CutPrefix(name, b.Dir+"/"); ok {
			_ = os.Symlink(name, filepath.Join(tree, inside)) // the tree may lack its folder
		}
	}
	for i, name := range b.Hidden {
		args = append(args, "-D", fmt.Sprintf("HIDDEN%d=%s", i, name))
		rules += fmt.Sprintf("(deny file-read* (subpath (param \"HIDDEN%d\")))\n", i)
	}
	cmd := exec.CommandContext(ctx, "/bin/sh", append(args, "-p", rules, "/bin/bash", script)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = filepath.Join(tree, job.Folder), out, out, 100*time.Millisecond
	cmd.Env = append(slices.Clone(b.Env), "HOME="+own, "TMPDIR="+own, "GOCACHE="+filepath.Join(own, "go-build"))
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if _, err := cmd.StdinPipe(); err != nil { // Run closes it
		return 0, err
	}
	if err = cmd.Run(); errors.Is(err, exec.ErrWaitDelay) {
		return 0, nil
	}
	return exitCode(err)
}
