package rig

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"
	"time"
)

// Usage returns the CPU time that a running process has had, and its peak memory in MB. It skips where there is no /proc.
func Usage(tb testing.TB, pid int) (cpu time.Duration, megabytes float64) {
	tb.Helper()
	sum := func(files, number string) (total float64) {
		paths, _ := filepath.Glob(fmt.Sprintf("/proc/%d/%s", pid, files))
		if len(paths) == 0 {
			tb.Skip("this needs /proc")
		}
		for _, path := range paths {
			text, err := os.ReadFile(path)
			found := regexp.MustCompile(number).FindStringSubmatch(string(text))
			if found == nil {
				tb.Fatalf("%s: no %s: %v", path, number, err)
			}
			n, _ := strconv.ParseFloat(found[1], 64) // only digits
			total += n
		}
		return total
	}
	return time.Duration(sum("task/*/schedstat", `^(\d+)`)), sum("status", `VmHWM:\s*(\d+)`) * 1024 / 1e6
}
