package worktree

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A fileState is what a path holds: a file, a link or, if it is zero, neither.
type fileState struct {
	exists, link, executable bool

	content string      // of a link, its target
	perm    fs.FileMode // 0 leaves it to the umask
}

// fileStates holds the files that exist, by path.
type fileStates map[string]fileState

// same compares what git would record.
func (v fileState) same(other fileState) bool {
	v.perm = other.perm
	return v == other
}

func (v fileState) text() bool { return v.exists && !v.link && !strings.Contains(v.content, "\x00") }

// lineEnd returns what every line of a text ends with, or "".
func (v fileState) lineEnd() string {
	switch all, crlf := strings.Count(v.content, "\n"), strings.Count(v.content, "\r\n"); {
	case !v.text() || all == 0:
	case crlf == 0:
		return "\n"
	case crlf == all:
		return "\r\n"
	}
	return ""
}

func (v fileState) withLineEnd(end string) fileState {
	if v.text() {
		v.content = strings.NewReplacer("\r\n", end, "\n", end).Replace(v.content)
	}
	return v
}

// readStates reads those of paths in dir that are a file or a link, and lie behind no link.
func readStates(dir string, paths []string) (fileStates, error) {
	spellings := map[string]string{}
	ambiguous := map[string]bool{} // a file system that ignores case finds one file under both names
	for _, path := range paths {
		if other, seen := spellings[strings.ToLower(path)]; seen && other != path {
			ambiguous[path], ambiguous[other] = true, true
		}
		spellings[strings.ToLower(path)] = path
	}
	found := fileStates{}
	for _, path := range paths {
		full := filepath.Join(dir, path)
		if _, err := os.Lstat(full); errors.Is(err, fs.ErrPermission) {
			return nil, err
		}
		if !(History{Dir: dir}).isFile(path) || ambiguous[path] && !speltSo(dir, path) {
			continue
		}
		v, err := readState(full)
		if err != nil {
			return nil, err
		}
		found[path] = v
	}
	return found, nil
}

// speltSo reports whether each name on path is listed in its directory in just that spelling.
func speltSo(dir, path string) bool {
	for name := range strings.SplitSeq(path, "/") {
		entries, _ := os.ReadDir(dir) // what cannot be listed has no such name
		if !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name }) {
			return false
		}
		dir = filepath.Join(dir, name)
	}
	return true
}

func readState(name string) (fileState, error) {
	info, err := os.Lstat(name)
	if err != nil {
		return fileState{}, err
	}
	if info.Mode()&fs.ModeSymlink != 0 {
		target, err := os.Readlink(name)
		return fileState{exists: true, link: true, content: target}, err
	}
	content, err := os.ReadFile(name)
	return fileState{exists: true, executable: info.Mode()&0o100 != 0, content: string(content), perm: info.Mode().Perm()}, err
}

// create writes v under a name that is free.
func (v fileState) create(name string) error {
	if v.link {
		return os.Symlink(v.content, name)
	}
	perm := v.perm
	if perm == 0 {
		perm = 0o666
	}
	if was := perm&0o100 != 0; v.executable && !was {
		perm |= perm & 0o444 >> 2 // whoever may read it
	} else if was && !v.executable {
		perm &^= 0o111
	}
	if err := os.WriteFile(name, []byte(v.content), perm); err != nil || v.perm == 0 {
		return err
	}
	return os.Chmod(name, perm)
}
