package snapshot

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"council/internal/durable"
)

// A Pending marks the snapshot of a launch whose run is not stored yet. It is a file that the launch keeps
// locked, so one that is found unlocked was left by a launch that died. A snapshot without one belongs to a run.
type Pending struct {
	ID   string // for Spec.Launch
	lock *flock.Flock
}

const pendingIDLength = 10

func pendingDir() string { return filepath.Join(durable.DataDir(), "launches") }

// BeginLaunch returns a locked Pending. Call it before the snapshot is taken.
func BeginLaunch() (*Pending, error) {
	if err := os.MkdirAll(pendingDir(), 0o700); err != nil {
		return nil, err
	}
	id := strings.ToLower(rand.Text()[:pendingIDLength])
	p := &Pending{ID: id, lock: flock.New(filepath.Join(pendingDir(), id))}
	return p, p.lock.Lock()
}

// Expect notes the file that will show that the run was stored, in case the launch dies between that and End.
// Like End, it does nothing for a launch without a snapshot, whose Pending is nil.
func (p *Pending) Expect(file string) error {
	if p == nil {
		return nil
	}
	return os.WriteFile(p.lock.Path(), []byte(file), 0o600)
}

// End says that the snapshot belongs to a stored run by now, or has been removed.
func (p *Pending) End() {
	if p != nil {
		_ = durable.Remove(p.lock.Path()) // if it stays, RemoveOrphans finds the expected file
		_ = p.lock.Close()
	}
}

// RemoveOrphans removes the snapshots of launches that died before their run was stored, and returns them.
func RemoveOrphans(dryRun bool) (roots []string, err error) {
	marks, _ := os.ReadDir(pendingDir()) // there is none before the first snapshot
	for _, mark := range marks {
		if len(mark.Name()) == pendingIDLength {
			found, failure := removeOrphan(mark.Name(), dryRun)
			roots, err = append(roots, found...), errors.Join(err, failure)
		}
	}
	return roots, err
}

func removeOrphan(id string, dryRun bool) (roots []string, err error) {
	lock := flock.New(filepath.Join(pendingDir(), id), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryLock()
	var expected []byte
	if free {
		expected, err = os.ReadFile(lock.Path())
	}
	if errors.Is(err, fs.ErrNotExist) { // the launch has just ended
		return nil, nil
	} else if err != nil || !free {
		return nil, err
	}
	if _, err := os.Lstat(string(expected)); errors.Is(err, fs.ErrNotExist) {
		all, _ := os.ReadDir(filepath.Join(durable.DataDir(), snapshots)) // it may have died before it made that
		for _, e := range all {
			if strings.HasPrefix(e.Name(), snapshotPrefix+id) {
				roots = append(roots, filepath.Join(durable.DataDir(), snapshots, e.Name()))
			}
		}
	}
	if dryRun {
		return roots, nil
	}
	for _, root := range roots {
		if err := os.RemoveAll(root); err != nil {
			return nil, err
		}
	}
	return roots, os.Remove(lock.Path())
}
