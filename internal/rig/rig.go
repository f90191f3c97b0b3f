// Package rig holds what the tests share; its subpackages stand in for Herdr,
// an agent's interface and the models. None of it is in the council binary.
package rig

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/gofrs/flock"
)

// Root is the top of the source tree.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// environment is taken before any test gives itself a throwaway HOME, which would lose Go's caches.
var environment = os.Environ()

// build keeps one binary for all test packages, which Go links again only when the source has changed.
var build = sync.OnceValues(func() (string, error) {
	dir := filepath.Join(Root(), ".tools", "test")
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	cmd := exec.Command("go", "build", "-buildvcs=false", "-o", dir, "./cmd/council")
	cmd.Dir, cmd.Env = Root(), environment
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building council: %w\n%s", err, out)
	}
	return filepath.Join(dir, "council"), nil
})

// Council returns the path of the council binary, built from this tree.
func Council(tb testing.TB) string {
	tb.Helper()
	path, err := build()
	if err != nil {
		tb.Fatal(err)
	}
	return path
}
