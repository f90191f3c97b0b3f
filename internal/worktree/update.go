package worktree

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// An update replaces some files of a directory, all of them or none.
type update struct {
	dir      string
	old, new fileStates
}

// changed lists the paths that differ, in order.
func (u update) changed() []string {
	paths := slices.AppendSeq(slices.Collect(maps.Keys(u.old)), maps.Keys(u.new))
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return u.old[path].same(u.new[path]) })
}

// checkRoom returns a ConflictError if something that stays is in the way of a new file.
func (u update) checkRoom() error {
	var blocked []string
	for _, path := range u.changed() {
		if !u.old[path].exists {
			blocked = append(blocked, u.obstacles(path)...)
		}
	}
	if len(blocked) > 0 {
		return conflictIn(slices.Compact(blocked)...)
	}
	return nil
}

// obstacles lists what stays where path needs a folder, or else in a folder where path needs a file.
func (u update) obstacles(path string) (found []string) {
	goes := func(path string) bool { return u.old[path].exists && !u.new[path].exists }
	for _, folder := range folders(path) {
		if info, err := os.Lstat(filepath.Join(u.dir, folder)); err != nil || goes(folder) {
			return nil
		} else if !info.IsDir() {
			return []string{folder}
		}
	}
	full := filepath.Join(u.dir, path)
	if info, err := os.Lstat(full); err != nil || !info.IsDir() {
		return nil
	}
	_ = filepath.WalkDir(full, func(name string, e fs.DirEntry, err error) error { // no visit fails
		if inner := path + name[len(full):]; err != nil || !e.IsDir() && !goes(inner) {
			found = append(found, inner)
			return fs.SkipAll
		}
		return nil
	})
	return found
}

// folders lists those that lead to path, the outermost first.
func folders(path string) (all []string) {
	for i, c := range path {
		if c == '/' {
			all = append(all, path[:i])
		}
	}
	return all
}
