package sandbox

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/landlock-lsm/go-landlock/landlock"
	"golang.org/x/sys/unix"
)

// initName is the name under which this program is a sandbox's first process.
const initName = "council-sandbox"

// Any program with this package can be that process, so tests need no other.
func init() {
	if len(os.Args) != 1 || os.Args[0] != initName || os.Getpid() != 1 {
		return
	}
	runtime.LockOSThread() // capabilities are a thread's, and the script inherits this one's
	const reportsFD = 3
	unix.CloseOnExec(reportsFD)
	reports := json.NewEncoder(os.NewFile(reportsFD, "reports"))
	exit, err := serve(reports)
	last := report{Ended: true, Exit: exit}
	if reached, ok := errors.AsType[limit](err); ok {
		last.Limit = string(reached)
	} else if err != nil {
		last.Error = err.Error()
	}
	_ = reports.Encode(last) //nolint:errchkjson // nobody else could be told
	os.Exit(0)
}

const scriptFile = "/tmp/.script"

func serve(reports *json.Encoder) (exit int, err error) {
	var o order
	if err := json.NewDecoder(os.Stdin).Decode(&o); err != nil {
		return 0, err
	}
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // it ends with the driver, however that does
		os.Exit(1)
	}()
	for _, step := range []func() error{o.buildRoot, raiseLoopback, o.renounce} {
		if err := step(); err != nil {
			return 0, err
		}
	}
	if err := errors.Join(o.Job.prepare(o.Box.Dir), os.WriteFile(scriptFile, []byte(o.Job.Script), 0o600)); err != nil {
		return 0, err
	}
	cmd := exec.Command("/usr/bin/env", "bash", scriptFile) //nolint:noctx // it ends with this process
	cmd.Dir, cmd.Stdout, cmd.Stderr = filepath.Join(o.Box.Dir, o.Job.Folder), os.Stdout, os.Stderr
	cmd.Env = slices.Concat(o.Box.Env, []string{"HOME=" + home, "TMPDIR=/tmp"})
	cmd.SysProcAttr = &unix.SysProcAttr{Setpgid: true} // or a signal to its group would end this process too
	if err := reports.Encode(report{Started: true}); err != nil {
		return 0, err
	}
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	ended := make(chan error, 1)
	go func() { ended <- reap(cmd.Process.Pid, &exit) }()
	if err := o.Box.Limits.watch(ended); err != nil {
		return 0, err
	}
	return exit, nil
}

// reap collects every process that ends, as a first process must, until the script's own does.
func reap(script int, exit *int) error {
	for {
		var status unix.WaitStatus
		switch pid, err := unix.Wait4(-1, &status, 0, nil); {
		case err != nil && !errors.Is(err, unix.EINTR):
			return err
		case pid == script && status.Signaled():
			*exit = 128 + int(status.Signal())
			return nil
		case pid == script:
			*exit = status.ExitStatus()
			return nil
		}
	}
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return errors.Join(unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request), unix.Sethostname([]byte(hostname)))
}

// renounce gives up every right that setting up took, and the user's keyring.
func (o order) renounce() error {
	for capability := 0; unix.Prctl(unix.PR_CAPBSET_DROP, uintptr(capability), 0, 0, 0) == nil; {
		capability++
	}
	if kept, _ := unix.PrctlRetInt(unix.PR_CAPBSET_READ, unix.CAP_SYS_ADMIN, 0, 0, 0); kept != 0 {
		return errors.New("its capabilities cannot be dropped")
	}
	_, _ = unix.KeyctlInt(unix.KEYCTL_JOIN_SESSION_KEYRING, 0, 0, 0, 0)             // it fails where there are no keyrings
	threads := uint64(8 * o.Box.Limits.Processes)                                   //nolint:gosec // a limit is positive
	_ = unix.Setrlimit(unix.RLIMIT_NPROC, &unix.Rlimit{Cur: threads, Max: threads}) // it fails if the user's own is lower
	writable := append([]string{"/tmp", "/var/tmp", "/dev", o.Box.Dir}, o.Box.Caches...)
	return errors.Join(
		unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0),
		unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0),
		unix.Setrlimit(unix.RLIMIT_CORE, &unix.Rlimit{}),
		unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &new([2]unix.CapUserData)[0]),
		// The namespaces hold without it. Where the kernel has it, it also forbids mounts, and sockets outside these directories.
		landlock.V9.BestEffort().RestrictPaths(landlock.RODirs("/"), landlock.RWDirs(writable...).WithRefer().WithIoctlDev().WithResolveUnix()),
	)
}
