package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"

	"council/internal/hint"
)

// Method names how scripts are confined here.
const Method = "Linux namespaces and Landlock"

// An order is what the sandbox's first process is to do.
type order struct {
	Box Box
	Job Job
}

// A report is what it says as the script starts, and again as its last word.
type report struct {
	Started, Ended bool
	Exit           int
	Limit, Error   string
}

// confined starts this program again as the first process of new namespaces. When that ends, the kernel ends all others in them.
func (b Box) confined(ctx context.Context, job Job, out io.Writer) (int, error) {
	reports, reporter, err := os.Pipe()
	if err != nil {
		return 0, err
	}
	defer reports.Close()
	cmd := exec.CommandContext(ctx, "/proc/self/exe")
	cmd.Args, cmd.Env, cmd.Dir = []string{initName}, []string{}, "/"
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = out, out, []*os.File{reporter}
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWNET | unix.CLONE_NEWIPC | unix.CLONE_NEWUTS,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: os.Getuid(), HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{ContainerID: os.Getgid(), HostID: os.Getgid(), Size: 1}},
		AmbientCaps: []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_NET_ADMIN, unix.CAP_SETPCAP, unix.CAP_DAC_OVERRIDE},
		Setsid:      true,
	}
	orders, err := cmd.StdinPipe() // it stays open, and the sandbox ends when it closes: so also when this process is killed
	if err == nil {
		err = cmd.Start()
	}
	if _ = reporter.Close(); err != nil { // the sandbox has its own end of the pipe
		return 0, refused(err)
	}
	var last report
	unsent := json.NewEncoder(orders).Encode(order{b, job})
	for decoder := json.NewDecoder(reports); !last.Ended; {
		if decoder.Decode(&last) != nil {
			break
		}
	}
	return last.outcome(errors.Join(unsent, cmd.Wait()))
}

// outcome is what the last report means. The failure is that of the first process, whose status is never the script's.
func (last report) outcome(failure error) (int, error) {
	switch {
	case last.Error != "":
		return 0, refused(errors.New(last.Error))
	case last.Limit != "":
		return 0, limit(last.Limit)
	case last.Ended:
		return last.Exit, nil
	case last.Started: // the script may signal the first process
		return 0, errCutShort
	}
	return 0, errors.Join(errors.New("the sandbox ended before the script began"), failure)
}

func refused(err error) error {
	cure := "it needs Linux 5.12 or later with user namespaces, which a container may have to be allowed"
	if setting, _ := os.ReadFile("/proc/sys/kernel/apparmor_restrict_unprivileged_userns"); string(setting) == "1\n" {
		cure = "AppArmor restricts user namespaces here, as on Ubuntu 24.04; give council a profile with the rule userns, " +
			"or run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0"
	}
	return hint.With(fmt.Errorf("the sandbox cannot be set up: %w", err), cure)
}
