package journal

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"syscall"

	"council/internal/durable"
)

// Runs is the directory that holds the user's runs.
func Runs() string {
	state := cmp.Or(os.Getenv("XDG_STATE_HOME"), filepath.Join(os.Getenv("HOME"), ".local", "state"))
	return filepath.Join(state, "council", "runs")
}

// Claim reserves a run id, with a suffix on a clash, and makes its directory.
// A directory of the user's choice is linked from Runs, so that the id finds it.
func Claim(base, chosen string) (id, dir string, err error) {
	if err := durable.MkdirAll(Runs(), 0o700); err != nil {
		return "", "", err
	}
	if chosen != "" {
		if chosen, err = prepare(chosen); err != nil {
			return "", "", err
		}
	}
	for n := 1; ; n++ {
		id = base
		if n > 1 {
			id += "-" + strconv.Itoa(n)
		}
		dir = filepath.Join(Runs(), id)
		if chosen == "" {
			err = os.Mkdir(dir, 0o700)
		} else {
			err = os.Symlink(chosen, dir)
		}
		if errors.Is(err, fs.ErrExist) {
			continue
		}
		dir = cmp.Or(chosen, dir)
		if err == nil {
			err = durable.SyncDirs(Runs(), filepath.Dir(dir))
		}
		return id, dir, err
	}
}

func prepare(dir string) (string, error) {
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return "", fmt.Errorf("the run directory %s is not empty", dir)
	}
	if err := errors.Join(durable.MkdirAll(dir, 0o700), os.Chmod(dir, 0o700)); err != nil { //nolint:gosec // a directory
		return "", err
	}
	return filepath.Abs(dir)
}

// Ends returns the first line of the journal in dir and its last
// whole line, unchecked. It reads little else, so that many runs list quickly.
func Ends(dir string) (first, last []byte, err error) {
	file, err := os.OpenFile(filepath.Join(dir, Name), os.O_RDONLY|syscall.O_NONBLOCK, 0) // or else Go sets and clears that flag
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, nil, err
	}
	if first, err = bufio.NewReader(file).ReadBytes('\n'); err != nil {
		return nil, nil, fmt.Errorf("%s has no event", Name)
	}
	for size := int64(2 << 10); ; size *= 8 {
		tail := make([]byte, min(size, info.Size()))
		if _, err := file.ReadAt(tail, info.Size()-int64(len(tail))); err != nil {
			return nil, nil, err
		}
		tail = tail[:max(bytes.LastIndexByte(tail, '\n'), 0)]
		if start := bytes.LastIndexByte(tail, '\n'); start >= 0 || size >= info.Size() {
			return first, tail[start+1:], nil
		}
	}
}
