package worktree

import (
	"errors"
	"maps"
	"slices"
	"strings"
)

// A ConflictError says why a change does not fit the files as they are.
type ConflictError string

func (e ConflictError) Error() string { return string(e) }

func conflictIn(paths ...string) error {
	return ConflictError("the change conflicts with yours in " + strings.Join(paths, ", "))
}

// Apply merges changes into the files at top, wholly or not at all, and returns the paths that it changed.
// Each is a three-way merge from the files that its build started with. The user's index and refs are untouched.
func Apply(top string, changes []Edit) (changed []string, err error) {
	return ApplyTo(top, top, changes)
}

// ApplyTo is Apply for dir, which may be a copy of the project without its repository.
func ApplyTo(dir, project string, changes []Edit) (changed []string, err error) {
	u, err := planUpdate(dir, project, changes)
	if err == nil {
		err = u.write()
	}
	if err != nil {
		return nil, err
	}
	return u.changed(), nil
}

// Fits fails where Apply would find a conflict, and writes nothing.
func Fits(top string, changes []Edit) error {
	_, err := planUpdate(top, top, changes)
	return err
}

// planUpdate works out what changes make of the files in dir.
func planUpdate(dir, project string, changes []Edit) (u update, err error) {
	u.dir = dir
	err = scratch(dir, func(h History) (err error) {
		m := merger{h, project}
		builds := make([]delta, len(changes))
		var paths []string
		for i, c := range changes {
			if builds[i], err = m.rebuild(c); err != nil {
				return err
			}
			paths = append(paths, builds[i].paths...)
		}
		if u.old, err = readStates(dir, paths); err != nil {
			return err
		}
		u.new, err = m.mergeSeries(u.old, builds)
		return err
	})
	if err != nil {
		return u, err
	}
	return u, u.checkRoom()
}

// mergeSeries merges builds, each made on top of the one before, into ours.
func (m merger) mergeSeries(ours fileStates, builds []delta) (fileStates, error) {
	merged, err := m.mergeEach(ours, builds)
	if errors.As(err, new(ConflictError)) {
		// A build also conflicts with files that have it already, together with a later one that rewrote its lines.
		for n := len(builds); n > 1; n-- {
			if m.hasAll(ours, builds[:n]) {
				return m.mergeEach(ours, builds[n:])
			}
		}
	}
	return merged, err
}

func (m merger) mergeEach(ours fileStates, builds []delta) (_ fileStates, err error) {
	for _, d := range builds {
		if ours, err = m.merge(ours, d); err != nil {
			return nil, err
		}
	}
	return ours, nil
}

// hasAll reports whether ours stays the same if the later builds are taken out, and then all are merged in.
func (m merger) hasAll(ours fileStates, builds []delta) bool {
	var undo []delta
	for _, d := range slices.Backward(builds[1:]) {
		undo = append(undo, d.reversed())
	}
	again, err := m.mergeEach(ours, append(undo, builds...))
	return err == nil && maps.EqualFunc(ours, again, fileState.same)
}
