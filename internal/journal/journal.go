package journal

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"council/internal/durable"
)

// ErrBusy means that another driver holds the run.
var ErrBusy = errors.New("another process is driving this run")

// A Journal is a run directory, open for writing. Callers store before they
// act: when Append returns, the event and its files are on disk.
type Journal struct {
	Dir  string
	salt []byte
	lock *flock.Flock
	tree *durable.Tree

	mu     sync.Mutex
	file   *os.File
	head   string
	broken error // after a failed write the file may end mid-line
}

// Files maps paths inside the run directory to their contents.
type Files map[string]string

// Create starts a journal in dir, which must be empty, with its first event.
func Create(dir, kind string, data any, files Files) (*Journal, Event, error) {
	j, err := open(dir, os.O_CREATE|os.O_EXCL)
	if err != nil {
		return nil, Event{}, err
	}
	j.salt = []byte(rand.Text() + "\n")
	files[Salt] = string(j.salt) // its new folder has dir flushed, and with that the journal's own name
	e, err := j.Append(kind, "", data, files)
	if err != nil {
		return nil, e, errors.Join(err, j.Close())
	}
	return j, e, nil
}

// Open locks the run in dir and returns its events. A torn last line is cut off.
func Open(dir string) (*Journal, []Event, error) {
	j, err := open(dir, 0)
	if err != nil {
		return nil, nil, err
	}
	events, err := j.recover()
	if err != nil {
		return nil, nil, errors.Join(err, j.Close())
	}
	return j, events, nil
}

func open(dir string, flags int) (*Journal, error) {
	path := filepath.Join(dir, Name)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|flags, 0o600)
	if err != nil {
		return nil, err
	}
	j := &Journal{Dir: dir, file: file, lock: flock.New(path), tree: &durable.Tree{Root: dir, TempDir: filepath.Join(dir, Spool)}}
	if take(j.lock) != nil {
		return nil, errors.Join(ErrBusy, file.Close())
	}
	if err := os.MkdirAll(filepath.Join(dir, Spool), 0o700); err != nil {
		return nil, errors.Join(err, j.Close())
	}
	if err := os.WriteFile(filepath.Join(dir, driverID), []byte(strconv.Itoa(os.Getpid())), 0o600); err != nil {
		return nil, errors.Join(err, j.Close())
	}
	return j, nil
}

func (j *Journal) recover() ([]Event, error) {
	events, torn, err := Read(j.Dir)
	if err != nil {
		return nil, err
	}
	if j.salt, err = os.ReadFile(filepath.Join(j.Dir, Salt)); err != nil {
		return nil, fmt.Errorf("a run cannot go on without its private/ folder: %w", err)
	}
	j.head = events[len(events)-1].Hash
	info, err := j.file.Stat()
	if err != nil {
		return nil, err
	}
	return events, j.file.Truncate(info.Size() - int64(torn))
}

// Append writes files, then the event that names them.
func (j *Journal) Append(kind, step string, data any, files Files) (Event, error) {
	e, err := j.Add(kind, step, data, files)
	if err != nil {
		return e, err
	}
	return e, j.file.Sync() // outside the lock, so that seats share a flush
}

// Add is Append for an event that nothing acts on: it reaches the disk with the next Append at the latest.
func (j *Journal) Add(kind, step string, data any, files Files) (Event, error) {
	e := Event{Type: kind, Step: step, Files: map[string]string{}}
	for path, content := range files {
		e.Files[path] = FileHash(path, []byte(content), j.salt)
	}
	err := j.tree.Write(files) // flushed before the line is written, since any other event's flush may take that along
	if err == nil && data != nil {
		e.Data, err = json.Marshal(data)
	}
	if err == nil {
		err = j.write(&e)
	}
	return e, err
}

func (j *Journal) write(e *Event) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.broken != nil {
		return j.broken
	}
	e.Time, e.Prev = time.Now().UTC(), j.head
	if j.head == "" {
		e.Format = Format
	}
	line, err := e.Line()
	if err != nil {
		return err
	}
	_, j.broken = j.file.Write(line)
	j.head = e.Hash
	return j.broken
}

// Write stores a file whole or not at all, without recording it.
func (j *Journal) Write(path, content string) error { return j.tree.Write(Files{path: content}) }

// Load returns a recorded file, and fails if it no longer has its hash.
func (j *Journal) Load(path, hash string) (string, error) { return Load(j.Dir, path, hash, j.salt) }

// Close releases the run.
func (j *Journal) Close() error {
	if j.lock.Locked() {
		_ = os.Remove(filepath.Join(j.Dir, driverID)) // without the lock it means nothing
	}
	return errors.Join(j.file.Close(), j.lock.Close())
}

// driverID holds the process id of whoever has the lock.
const driverID = Spool + "/driver.pid"

// Interrupt sends Ctrl-C to the driver of the run in dir, if it has one.
func Interrupt(dir string) error {
	if !Driven(dir) {
		return nil
	}
	text, _ := ReadFile(dir, driverID) // reported as no id
	pid, err := strconv.Atoi(string(text))
	if err != nil || pid <= 1 {
		return errors.New("the run's driver has left no process id")
	}
	return syscall.Kill(pid, syscall.SIGINT)
}

// Driven reports whether a driver holds the run in dir.
func Driven(dir string) bool {
	lock := flock.New(filepath.Join(dir, Name), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}
