// Package durable changes files so that the change survives a power cut. Syncing
// a file keeps its content; its name is kept only by syncing its directory, and
// that directory's name by syncing the one above.
package durable

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/google/renameio/v2"
	"golang.org/x/sync/errgroup"
)

// parallel is how many flushes are asked for at once. A file system commits those that wait together as one.
const parallel = 8

// syncDir is a variable so that a test can see what would outlast a power cut.
var syncDir = func(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}

// SyncDirs flushes the names in each of dirs, once. One that cannot be flushed at
// all, being unreadable or on a file system without that call, is as safe as it can be made.
func SyncDirs(dirs ...string) error {
	var syncs errgroup.Group
	syncs.SetLimit(parallel)
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(dirs))) {
		syncs.Go(func() error {
			err := syncDir(dir)
			if errors.Is(err, fs.ErrPermission) || errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) {
				return nil
			}
			return err
		})
	}
	return syncs.Wait()
}

// MkdirAll is os.MkdirAll, and flushes the name of each directory that it makes.
func MkdirAll(dir string, perm fs.FileMode) error {
	var parents []string
	for d := filepath.Clean(dir); d != filepath.Dir(d); d = filepath.Dir(d) {
		if _, err := os.Stat(d); err == nil {
			break
		}
		parents = append(parents, filepath.Dir(d))
	}
	if err := os.MkdirAll(dir, perm); err != nil {
		return err
	}
	return SyncDirs(parents...)
}

// WriteFile stores a file whole or not at all, by way of one in tempDir, which must be on the same file system.
func WriteFile(path, content string, perm fs.FileMode, tempDir string) error {
	if err := renameio.WriteFile(path, []byte(content), perm, renameio.WithTempDir(tempDir)); err != nil {
		return err
	}
	return SyncDirs(filepath.Dir(path))
}

// Remove deletes a file for good.
func Remove(path string) error {
	if err := os.Remove(path); err != nil {
		return err
	}
	return SyncDirs(filepath.Dir(path))
}

// DataDir holds what has to outlast a reboot and is no part of a run's record.
func DataDir() string {
	return filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(os.Getenv("HOME"), ".local", "share")), "council")
}
