package worktree

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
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

// write makes the new files in a folder of their own, and then swaps them for the old by renaming, which it undoes if any step fails.
func (u update) write() error {
	changed := u.changed()
	if len(changed) == 0 {
		return nil
	}
	spare, err := os.MkdirTemp(u.dir, ".council-apply-")
	if err != nil {
		return err
	}
	s := &swap{update: u, spare: spare}
	if err := s.run(changed); err != nil {
		if failure := s.rollBack(); failure != nil {
			return fmt.Errorf("%w; the files that could not be put back are in %s: %w", err, spare, failure)
		}
		return errors.Join(err, os.RemoveAll(spare))
	}
	for _, path := range changed {
		for _, folder := range slices.Backward(folders(path)) {
			if name := filepath.Join(u.dir, folder); !u.new[path].exists && isFolder(name) {
				_ = os.Remove(name) // as in git, a folder goes with its last file
			}
		}
	}
	return os.RemoveAll(spare)
}

func isFolder(name string) bool {
	info, err := os.Lstat(name)
	return err == nil && info.IsDir()
}

// A swap is an update that is being written, with the steps that undo it.
type swap struct {
	update
	spare string
	undo  []func() error
}

func (s *swap) run(changed []string) error {
	staged := func(kind string, i int) string { return filepath.Join(s.spare, kind+strconv.Itoa(i)) }
	for i, path := range changed {
		if v := s.new[path]; v.exists {
			if err := v.create(staged("new", i)); err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
		}
	}
	for i, path := range changed {
		if !s.old[path].exists {
			continue
		}
		if err := s.rename(filepath.Join(s.dir, path), staged("old", i)); err != nil {
			return fmt.Errorf("%s cannot be replaced: %w", path, err)
		}
		if now, err := readState(staged("old", i)); err != nil || !now.same(s.old[path]) {
			return fmt.Errorf("%s changed during the merge", path)
		}
	}
	for i, path := range changed {
		if s.new[path].exists {
			if err := s.place(staged("new", i), path); err != nil {
				return fmt.Errorf("%s cannot be written: %w", path, err)
			}
		}
	}
	return nil
}

// place moves a staged file to path, where there is nothing by now but perhaps empty folders.
func (s *swap) place(staged, path string) error {
	for _, folder := range folders(path) {
		if name := filepath.Join(s.dir, folder); !isFolder(name) {
			if err := os.Mkdir(name, 0o777); err != nil { //nolint:gosec // the umask decides, as for any folder of the user's
				return errors.Unwrap(err)
			}
			s.undo = append(s.undo, func() error { return os.Remove(name) })
		}
	}
	name := filepath.Join(s.dir, path)
	if isFolder(name) && len(s.obstacles(path)) == 0 {
		if err := s.rename(name, staged+".folder"); err != nil {
			return err
		}
	}
	if _, err := os.Lstat(name); err == nil {
		return fs.ErrExist
	}
	return s.rename(staged, name)
}

func (s *swap) rename(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return errors.Unwrap(err) // the caller names the file
	}
	s.undo = append(s.undo, func() error { return os.Rename(to, from) })
	return nil
}

func (s *swap) rollBack() (err error) {
	for _, undo := range slices.Backward(s.undo) {
		err = errors.Join(err, undo())
	}
	return err
}
