package worktree

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// write makes the new files in spare folders, and then renames each into place, which it undoes if any step fails.
// If it is killed, each file is as it was or as it should be.
func (u update) write() error {
	s := &swap{update: u, spares: map[string]string{}}
	paths := s.ordered()
	if err := s.run(paths); err != nil {
		if failure := s.rollBack(); failure != nil {
			spares := strings.Join(slices.Sorted(maps.Values(s.spares)), ", ")
			return fmt.Errorf("%w; the files that could not be put back are in %s: %w", err, spares, failure)
		}
		return errors.Join(err, s.removeSpares())
	}
	err := s.removeSpares()
	for _, path := range paths {
		for _, folder := range slices.Backward(folders(path)) {
			if name := filepath.Join(u.dir, folder); !u.new[path].exists && isFolder(name) {
				_ = os.Remove(name) // as in git, a folder goes with its last file
			}
		}
	}
	return err
}

func isFolder(name string) bool {
	info, err := os.Lstat(name)
	return err == nil && info.IsDir()
}

// A swap is an update that is being written, with the steps that undo it.
type swap struct {
	update
	spares map[string]string // the spare folder that each path is staged in
	undo   []func() error
}

// ordered lists the changed paths. New files with nothing in their way are first, so that a renamed file
// is never missing. Next are the files that go, which may make room for the rest.
func (s *swap) ordered() []string {
	var free, gone, rest []string
	for _, path := range s.changed() {
		switch _, err := os.Lstat(filepath.Join(s.dir, path)); {
		case !s.new[path].exists:
			gone = append(gone, path)
		case errors.Is(err, fs.ErrNotExist) && !slices.ContainsFunc(folders(path), func(f string) bool { return s.old[f].exists }):
			free = append(free, path)
		default:
			rest = append(rest, path)
		}
	}
	return slices.Concat(free, gone, rest)
}

func (s *swap) run(paths []string) error {
	if err := s.stage(paths); err != nil {
		return err
	}
	for _, path := range paths {
		if err := s.step(path); err != nil {
			return fmt.Errorf("%s cannot be written: %w", path, err)
		}
	}
	return nil
}

// stage writes each new file, and a copy of the one that it replaces. The spare folder is in the nearest folder
// that stays, so that it has the same mount, group and access list as the file's place.
func (s *swap) stage(paths []string) error {
	for _, path := range paths {
		near := s.dir
		for _, folder := range folders(path) {
			if s.new[folder].exists || !isFolder(filepath.Join(s.dir, folder)) {
				break
			}
			near = filepath.Join(s.dir, folder)
		}
		spare, err := os.MkdirTemp(near, ".council-apply-")
		if err != nil {
			return fmt.Errorf("%s cannot be written: %w", path, errors.Unwrap(err))
		}
		s.spares[path] = spare
		if !s.new[path].exists {
			continue
		}
		if err = s.new[path].create(filepath.Join(spare, "new")); err == nil && s.old[path].exists {
			err = s.old[path].create(filepath.Join(spare, "old"))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	return nil
}

// step adds, replaces or removes one file.
func (s *swap) step(path string) error {
	name, staged, backup := filepath.Join(s.dir, path), filepath.Join(s.spares[path], "new"), filepath.Join(s.spares[path], "old")
	old, now := s.old[path], s.new[path]
	if !old.exists {
		if err := s.makeRoom(path); err != nil {
			return err
		}
	}
	if !now.exists {
		return s.move(name, backup, old)
	}
	if err := renameOver(staged, name, old); err != nil {
		return err
	}
	s.undo = append(s.undo, func() error {
		if old.exists {
			return renameOver(backup, name, now)
		} else if !holds(name, now) {
			return errChanged
		}
		return os.Remove(name)
	})
	return nil
}

// makeRoom makes the folders that lead to path, and moves away any empty folders at it.
func (s *swap) makeRoom(path string) error {
	for _, folder := range folders(path) {
		if name := filepath.Join(s.dir, folder); !isFolder(name) {
			if err := os.Mkdir(name, 0o777); err != nil { //nolint:gosec // the umask decides, as for any folder of the user's
				return errors.Unwrap(err)
			}
			s.undo = append(s.undo, func() error { return os.Remove(name) })
		}
	}
	if name := filepath.Join(s.dir, path); isFolder(name) && len(s.obstacles(path)) == 0 {
		return s.move(name, filepath.Join(s.spares[path], "old"), fileState{})
	}
	return nil
}

// move takes a folder, or the file v, out of the project.
func (s *swap) move(name, backup string, v fileState) error {
	if err := renameOver(name, backup, fileState{}); err != nil {
		return err
	}
	s.undo = append(s.undo, func() error { return renameOver(backup, name, fileState{}) })
	if v.exists && !holds(backup, v) {
		return errChanged
	}
	return nil
}

var errChanged = errors.New("it changed during the merge")

// holds reports whether name has the content of v, or is free if v does not exist.
func holds(name string, v fileState) bool {
	now, err := readState(name)
	if !v.exists {
		return errors.Is(err, fs.ErrNotExist)
	}
	return err == nil && now.link == v.link && now.content == v.content
}

// renameOver renames a file, unless that would replace anything but what is expected there.
func renameOver(from, to string, expected fileState) error {
	if !holds(to, expected) {
		return errChanged
	}
	return errors.Unwrap(os.Rename(from, to)) // the caller names the file
}

func (s *swap) rollBack() (err error) {
	for _, undo := range slices.Backward(s.undo) {
		err = errors.Join(err, undo())
	}
	return err
}

func (s *swap) removeSpares() (err error) {
	for _, spare := range s.spares {
		err = errors.Join(err, os.RemoveAll(spare))
	}
	return err
}
