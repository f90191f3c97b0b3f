package journal

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// Lock keeps drivers out of the run in dir, and unlike Open changes nothing in it. It fails with ErrBusy if one is there.
func Lock(dir string) (io.Closer, error) {
	lock := flock.New(filepath.Join(dir, Name), flock.SetFlag(os.O_RDONLY))
	return lock, take(lock)
}

// take tries for a little while, since Driven holds the lock for an instant.
func take(lock *flock.Flock) error {
	ctx, cancel := context.WithTimeout(context.Background(), 300*time.Millisecond)
	defer cancel()
	held, err := lock.TryLockContext(ctx, 5*time.Millisecond)
	if !held && ctx.Err() != nil {
		return ErrBusy
	}
	return err
}

// Remove deletes files, which are paths inside dir, and the journal's own. It follows no link out of dir.
// Anything else stays, and then so does dir, which it reports.
func Remove(dir string, files []string) (stays bool, err error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return false, err
	}
	defer root.Close()
	for _, file := range files {
		if info, err := root.Lstat(file); err == nil && info.Mode().IsRegular() {
			if err := root.Remove(file); err != nil {
				return true, err
			}
		}
		for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
			if info, err := root.Lstat(folder); err == nil && info.IsDir() {
				_ = root.Remove(folder) // if it is empty
			}
		}
	}
	for _, own := range []string{Inbox, path.Clean(Private), Name} { // the journal last, so that a failure leaves a run to remove
		if err := root.RemoveAll(own); err != nil {
			return true, err
		}
	}
	if err = os.Remove(dir); errors.Is(err, fs.ErrExist) {
		return true, nil
	}
	return err != nil, err
}
