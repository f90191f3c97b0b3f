package durable_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"council/internal/durable"
	"council/internal/journal"
	"council/internal/memory"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A disk keeps, of each directory under root, only what it held when it was last flushed.
type disk struct {
	t    *testing.T
	root string

	mu      sync.Mutex
	kept    map[string][]fs.FileInfo
	flushes int
}

func newDisk(t *testing.T) *disk {
	d := &disk{t: t, root: t.TempDir(), kept: map[string][]fs.FileInfo{}}
	t.Setenv("XDG_STATE_HOME", filepath.Join(d.root, "state"))
	durable.OnSync(t, func(dir string) error {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.kept[dir] = list(dir)
		d.flushes++
		return nil
	})
	return d
}

func list(dir string) (infos []fs.FileInfo) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if info, err := e.Info(); err == nil && e.Name() != "spool" && e.Name() != "lock" { // neither outlives its process
			infos = append(infos, info)
		}
	}
	return infos
}

// survives fails if a power cut would now lose anything under dir, or bring anything back.
func (d *disk) survives(after, dir string) {
	d.t.Helper()
	now := list(dir)
	if !slices.EqualFunc(now, d.kept[dir], os.SameFile) {
		d.t.Errorf("after %s, %s has changed since it was flushed", after, dir)
	}
	for _, info := range now {
		if info.IsDir() {
			d.survives(after, filepath.Join(dir, info.Name()))
		}
	}
}

func (d *disk) run(chosen string) *journal.Journal {
	_, dir, err := journal.Claim("run", chosen)
	check(d.t, err)
	j, _, err := journal.Create(dir, "start", nil, journal.Files{"task.md": "the task"})
	check(d.t, err)
	d.t.Cleanup(func() { _ = j.Close() })
	return j
}

func TestARunSurvivesAPowerCut(t *testing.T) {
	for _, chosen := range []string{"", "my/own/run"} {
		d := newDisk(t)
		if chosen != "" {
			chosen = filepath.Join(d.root, chosen)
		}
		j := d.run(chosen)
		d.survives("Create", d.root)
		_, err := j.Append("sent", "a", nil, journal.Files{"turns/01/a.md": "a", "private/state/a/1.json": "{}"})
		check(t, err)
		d.survives("Append", d.root)
		check(t, os.MkdirAll(filepath.Join(j.Dir, "turns/02"), 0o700))
		_, err = j.Add("sent", "b", nil, journal.Files{"turns/02/b.md": "b"})
		check(t, err)
		d.survives("Add, to a folder that another has just made", d.root)
		for _, text := range []string{"first", "second"} {
			check(t, j.Write("report.md", text))
			d.survives("the "+text+" Write", d.root)
		}
	}
}

func TestFilesOfOneFolderShareItsFlush(t *testing.T) {
	d := newDisk(t)
	j := d.run("")
	for _, c := range []struct {
		files   journal.Files
		flushes int
	}{
		{journal.Files{"turns/01/a": "", "turns/01/b": ""}, 3},
		{journal.Files{"turns/01/c": "", "turns/01/d": ""}, 1},
		{nil, 0},
	} {
		d.flushes = 0
		if _, err := j.Append("step", "", nil, c.files); err != nil || d.flushes != c.flushes {
			t.Errorf("%v took %d flushes, not %d: %v", c.files, d.flushes, c.flushes, err)
		}
	}
}

func TestNoEventNamesAFileThatCouldBeLost(t *testing.T) {
	j := newDisk(t).run("")
	durable.OnSync(t, func(string) error { return syscall.EIO })
	_, err := j.Append("step", "", nil, journal.Files{"a": ""})
	if events, _, _ := journal.Read(j.Dir); !errors.Is(err, syscall.EIO) || len(events) != 1 {
		t.Errorf("got %v, and %d events", err, len(events))
	}
}

func TestADirectoryThatCannotBeFlushedIsStillWrittenTo(t *testing.T) {
	for _, refusal := range []error{syscall.EINVAL, syscall.ENOTSUP, syscall.EACCES} {
		durable.OnSync(t, func(string) error { return refusal })
		dir := t.TempDir()
		check(t, durable.WriteFile(filepath.Join(dir, "a"), "", 0o600, dir))
	}
}

func TestMemorySurvivesAPowerCut(t *testing.T) {
	d := newDisk(t)
	store, err := memory.Init(d.root)
	check(t, err)
	d.survives("Init", d.root)
	ids, err := store.Record("run", []memory.Note{{Text: "Use Redis."}}, time.Now())
	check(t, err)
	d.survives("Record", d.root)
	check(t, store.Forget(ids[0]))
	d.survives("Forget", d.root)
}
