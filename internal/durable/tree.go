package durable

import (
	"os"
	"path/filepath"
	"sync"

	"github.com/google/renameio/v2"
	"golang.org/x/sync/errgroup"
)

// A Tree is a private directory into which many goroutines write, and from which
// no folder is removed. It flushes less than WriteFile and MkdirAll would.
type Tree struct {
	Root    string
	TempDir string // on Root's file system

	// anchored has the folders whose own names are flushed. That a folder exists
	// does not show it: another goroutine, or a process that died, may have just made it.
	anchored sync.Map
}

// Write stores each file whole or not at all, under its path from Root. Files of one folder share its flush.
func (t *Tree) Write(files map[string]string) error {
	var writes errgroup.Group
	writes.SetLimit(parallel)
	var changed, loose []string
	for path, content := range files {
		changed = append(changed, filepath.Join(t.Root, filepath.Dir(path)))
		for folder := filepath.Dir(path); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
			if _, anchored := t.anchored.Load(folder); !anchored {
				loose, changed = append(loose, folder), append(changed, filepath.Join(t.Root, filepath.Dir(folder)))
			}
		}
		writes.Go(func() error { return t.put(filepath.Join(t.Root, path), content) })
	}
	if err := writes.Wait(); err != nil {
		return err
	}
	if err := SyncDirs(changed...); err != nil {
		return err
	}
	for _, folder := range loose {
		t.anchored.Store(folder, true)
	}
	return nil
}

func (t *Tree) put(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(path, []byte(content), 0o600, renameio.WithTempDir(t.TempDir))
}
