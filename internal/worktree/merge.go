package worktree

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"council/internal/git"
)

// A merger merges builds in memory, with a throwaway History to run git in.
type merger struct {
	History
	project string // whose settings say how lines end
}

// merge returns ours with the build d, or a ConflictError that names every file that does not fit.
func (m merger) merge(ours fileStates, d delta) (fileStates, error) {
	merged, before := maps.Clone(ours), maps.Clone(d.before)
	var conflicts []string
	for to, from := range d.renamed { // the user's edits follow a file to its new name
		if !ours[from].exists && !ours[to].exists { // the user has deleted it, or moved it elsewhere
			conflicts = append(conflicts, from)
		}
		if ours[from].exists == ours[to].exists {
			continue
		}
		before[to] = before[from]
		if ours[from].exists {
			merged[to] = ours[from]
			delete(merged, from)
		}
	}
	mergeFile := m.mergeFile
	if d.applied {
		mergeFile = m.mergeAgain
	}
	for _, path := range d.paths {
		switch v, clean := mergeFile(path, before[path], merged[path], d.after[path]); {
		case !clean && !ours[path].exists: // the user knows it by its old name
			conflicts = append(conflicts, cmp.Or(d.renamed[path], path))
		case !clean:
			conflicts = append(conflicts, path)
		case v.exists:
			merged[path] = v
		default:
			delete(merged, path)
		}
	}
	if len(conflicts) > 0 {
		return nil, conflictIn(slices.Compact(slices.Sorted(slices.Values(conflicts)))...)
	}
	return merged, nil
}

// mergeAgain is mergeFile for a change that was applied before. Among repeated lines a second merge
// can make the change twice, so it changes a file only if that has no part of the change left.
func (m merger) mergeAgain(path string, base, ours, theirs fileState) (merged fileState, clean bool) {
	if merged, clean = m.mergeFile(path, base, ours, theirs); !clean || merged.same(ours) || ours.same(base) {
		return merged, clean
	}
	without, undone := m.mergeFile(path, theirs, ours, base)
	return merged, undone && without.same(ours)
}

// mergeFile merges into ours the change from base to theirs.
func (m merger) mergeFile(path string, base, ours, theirs fileState) (merged fileState, clean bool) {
	base, theirs = m.matchLineEnds(path, base, ours, theirs)
	switch {
	case ours.same(theirs), base.same(theirs):
		return ours, true
	case ours.same(base):
		theirs.perm = cmp.Or(ours.perm, theirs.perm)
		return theirs, true
	case !theirs.exists:
		return theirs, base.link == ours.link && base.content == ours.content
	case !ours.exists || ours.link || theirs.link || base.link:
		return ours, false
	case !base.exists: // both added it
		ours.executable = ours.executable || theirs.executable
		return ours, ours.content == theirs.content
	}
	if base.executable != theirs.executable {
		ours.executable = theirs.executable
	}
	ours.content, clean = m.mergeContent(base.content, ours.content, theirs.content)
	return ours, clean
}

func (m merger) mergeContent(base, ours, theirs string) (merged string, clean bool) {
	switch {
	case ours == base:
		return theirs, true
	case theirs == base, theirs == ours:
		return ours, true
	}
	args := []string{"merge-file", "--stdout"}
	for i, content := range []string{ours, base, theirs} {
		name := filepath.Join(m.Store, []string{"ours", "base", "theirs"}[i])
		if os.WriteFile(name, []byte(content), 0o600) != nil {
			return "", false
		}
		args = append(args, name)
	}
	merged, err := m.git().Output(args...) // it fails on a conflict, and on a binary file
	return merged, err == nil
}

// matchLineEnds gives base and theirs the line ends of ours, since two checkouts of a file need not have the same.
// A build that changes line ends is left as it is, unless that came with another edit and git would undo it.
func (m merger) matchLineEnds(path string, base, ours, theirs fileState) (fileState, fileState) {
	end := ours.lineEnd()
	newBase, newTheirs := base.withLineEnd(end), theirs.withLineEnd(end)
	switch {
	case end == "" || !base.text() || newBase == base && newTheirs == theirs:
		return base, theirs
	case base.lineEnd() != "" && (!theirs.exists || theirs.lineEnd() == base.lineEnd()):
		return newBase, newTheirs
	case newBase.content != newTheirs.content && m.convertsLineEnds(path):
		return newBase, newTheirs
	}
	return base, theirs
}

// convertsLineEnds reports whether git stores path with LF, whatever its lines end with.
func (m merger) convertsLineEnds(path string) bool {
	said, err := git.At(m.project).List("check-attr", "-z", "text", "eol", "--", path) // a path, the attribute and its value for each
	if err != nil || len(said) != 6 || said[2] == "unset" {
		return false
	}
	auto, _ := git.At(m.project).Text("config", "--type=bool-or-str", "core.autocrlf") // it fails if that is not set
	return said[2] != "unspecified" || said[5] != "unspecified" || slices.Contains([]string{"true", "input"}, auto)
}
