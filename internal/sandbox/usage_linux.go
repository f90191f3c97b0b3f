package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// watch returns when the script has ended, or its processes are too many or too large together. Without root there is no cgroup for that.
// It must run on the thread that started the script: Landlock may keep any other from seeing the script's open files.
func (l Limits) watch(ended <-chan error) error {
	for tick := time.Tick(20 * time.Millisecond); ; {
		select {
		case err := <-ended:
			return err
		case <-tick:
		}
		processes, _ := filepath.Glob("/proc/[0-9]*") // the pattern is valid
		if len(processes) > l.Processes {
			return limit("processes")
		}
		// Shared memory may be both mapped and open, so the larger of its two measures counts.
		rest, mapped := residentBytes(processes)
		if rest+max(mapped, memfdBytes(processes)+sysvBytes()) > l.Memory {
			return limit("memory")
		}
	}
}

// residentBytes is the resident size of the processes, with the shared memory that they have mapped apart from the rest.
func residentBytes(processes []string) (rest, shared int64) {
	for _, process := range processes {
		status, _ := os.ReadFile(process + "/status") // it may have ended
		for line := range strings.Lines(string(status)) {
			switch name, value, _ := strings.Cut(line, ":"); name {
			case "RssAnon", "RssFile":
				rest += parseSize(value)
			case "RssShmem":
				shared += parseSize(value)
			}
		}
	}
	return rest, shared
}

// parseSize reads a size such as "12 kB", in bytes.
func parseSize(text string) (size int64) {
	_, _ = fmt.Sscan(text, &size) // the kernel writes a number
	return size << 10
}

// memfdBytes is the size of the memory files that the processes have open, each counted once.
func memfdBytes(processes []string) (total int64) {
	counted := map[uint64]bool{}
	for _, process := range processes {
		open, _ := os.ReadDir(process + "/fd") // it may have ended
		for _, fd := range open {
			var file unix.Stat_t
			link := process + "/fd/" + fd.Name()
			if name, _ := os.Readlink(link); strings.HasPrefix(name, "/memfd:") && unix.Stat(link, &file) == nil && !counted[file.Ino] {
				counted[file.Ino] = true
				total += file.Blocks * 512
			}
		}
	}
	return total
}

// sysvBytes is the resident size of the System V shared memory in the sandbox's IPC namespace.
func sysvBytes() (total int64) {
	const rssColumn = 14
	table, _ := os.ReadFile("/proc/sysvipc/shm") // a kernel without it has no such memory
	for line := range strings.Lines(string(table)) {
		if columns := strings.Fields(line); len(columns) > rssColumn {
			size, _ := strconv.ParseInt(columns[rssColumn], 10, 64) // the heading counts as zero
			total += size
		}
	}
	return total
}
