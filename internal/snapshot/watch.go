package snapshot

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"council/internal/git"
)

// ignored lists what git ignores in dir; a directory ends in a slash.
func ignored(dir string) []string {
	if _, isGit := git.Top(dir); !isGit {
		return nil
	}
	paths, _ := git.At(dir).List("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	return paths
}

// key is a path as JSON keeps it, with a slash after a directory.
func key(path string, isDir bool) string {
	if !utf8.ValidString(path) {
		path = string([]rune(path))
	}
	if isDir {
		return path + "/"
	}
	return path
}

// walk visits what is under dir in the order of its keys, less the paths in skip, which
// are relative and end in a slash if they are directories. visit may return fs.SkipDir.
func walk(dir string, skip []string, visit func(path string, info fs.FileInfo) error) error {
	skip = slices.Sorted(slices.Values(skip))
	var enter func(folder string) error
	enter = func(folder string) error {
		entries, err := os.ReadDir(filepath.Join(dir, folder))
		if err != nil && folder == "" { // further down, what cannot be listed cannot be compared or copied
			return err
		}
		slices.SortStableFunc(entries, func(a, b fs.DirEntry) int {
			return strings.Compare(key(a.Name(), a.IsDir()), key(b.Name(), b.IsDir()))
		})
		for _, e := range entries {
			path := folder + e.Name()
			info, err := e.Info()
			if _, skipped := slices.BinarySearch(skip, key(path, e.IsDir())); skipped || err != nil {
				continue
			}
			if err = visit(path, info); err == nil && info.IsDir() {
				err = enter(path + "/")
			}
			if err != nil && !errors.Is(err, fs.SkipDir) {
				return err
			}
		}
		return nil
	}
	return enter("")
}

// A Watch sees changes to a directory by each path's size, time and mode. It keeps them in a
// file, as one JSON object with sorted keys, so that a large project never has to fit in memory.
type Watch struct {
	Dir    string
	Except string // a directory to leave out, if it is inside
	Plain  bool   // Dir is no checkout, whatever repository lies above it
}

// Of .git, only what a writer could use is watched; the rest changes whenever the user runs git.
var watchedInGit = []string{"HEAD", "config", "hooks", "packed-refs", "refs", "reftable", "worktrees"}

// look leaves out directories that git ignores, the project's memory, and this program's own output.
func (w Watch) look(see func(path, stamp string)) error {
	skip := []string{".council/", ".git/refs/remotes/"}
	if !w.Plain {
		skip = append(skip, slices.DeleteFunc(ignored(w.Dir), func(path string) bool { return !strings.HasSuffix(path, "/") })...)
	}
	if rel, err := filepath.Rel(w.Dir, w.Except); err == nil {
		skip = append(skip, rel+"/")
	}
	stdout, _ := os.Stdout.Stat() // nil is the same as no file
	stderr, _ := os.Stderr.Stat()
	err := walk(w.Dir, skip, func(path string, info fs.FileInfo) error {
		name, inGit := strings.CutPrefix(path, ".git/")
		top, _, _ := strings.Cut(name, "/")
		switch {
		case inGit && !slices.Contains(watchedInGit, top), os.SameFile(info, stdout), os.SameFile(info, stderr):
			return fs.SkipDir
		case info.IsDir():
			see(key(path, true), "directory")
			if inGit && top == "worktrees" && name != top {
				return fs.SkipDir
			}
		default:
			see(key(path, false), fmt.Sprint(info.Size(), info.ModTime().UnixNano(), info.Mode()))
		}
		return nil
	})
	if errors.Is(err, fs.ErrNotExist) {
		see("./", "removed")
		return nil
	}
	return err
}

// Save writes to file the directory's present state.
func (w Watch) Save(file string) error {
	f, err := os.OpenFile(file, os.O_CREATE|os.O_WRONLY|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	out, comma := bufio.NewWriter(f), "" // Flush reports any write that failed
	_ = out.WriteByte('{')
	err = w.look(func(path, stamp string) {
		quoted, _ := json.Marshal(path) // a string always marshals
		_, _ = fmt.Fprintf(out, `%s%s:"%s"`, comma, quoted, stamp)
		comma = ","
	})
	_ = out.WriteByte('}')
	return errors.Join(err, out.Flush(), f.Close())
}

// Changes returns the first few paths that were added, changed or removed since file
// was saved, and how many more there are. A file that is lost or cut short shows none.
func (w Watch) Changes(file string, few int) (paths []string, more int, err error) {
	f, err := os.Open(file)
	if err != nil {
		return nil, 0, nil // a reboot can take it
	}
	defer f.Close()
	saved := json.NewDecoder(f)
	if open, _ := saved.Token(); open != json.Delim('{') {
		return nil, 0, nil
	}
	var was, wasStamp string // the next saved path; "" after the last
	var end json.Token
	next := func() {
		end, _ = saved.Token()
		if was, _ = end.(string); was != "" && saved.Decode(&wasStamp) != nil {
			was = ""
		}
	}
	changed := func(path string) {
		if len(paths) < few {
			paths = append(paths, path)
		} else {
			more++
		}
	}
	next()
	err = w.look(func(path, stamp string) {
		for ; was != "" && was < path; next() {
			changed(was)
		}
		if was != path || wasStamp != stamp {
			changed(path)
		}
		if was == path {
			next()
		}
	})
	for ; was != ""; next() {
		changed(was)
	}
	if end != json.Delim('}') {
		return nil, 0, err
	}
	return paths, more, err
}
