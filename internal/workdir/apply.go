package workdir

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// An Edit is what one build did.
type Edit struct {
	Run   string `json:"run"`
	Under string `json:"under,omitempty"` // the folder of the project where the patch's paths start
	Patch []byte `json:"patch"`
}

// Edit places a patch that was recorded in t.
func (t Target) Edit(run, patch string) Edit {
	top, _ := Project(t.Recorded())
	under := strings.TrimPrefix(t.Recorded(), cmp.Or(t.Root, top))
	return Edit{Run: run, Under: strings.TrimPrefix(under, "/"), Patch: []byte(patch)}
}

// A Lineage is what a build starts from, if that is not HEAD alone.
type Lineage struct {
	Commit  string `json:"commit,omitempty"`
	Changes []Edit `json:"changes,omitempty"` // each on top of the one before
}

func (l Lineage) carry(top string) error {
	if len(l.Changes) == 0 {
		return nil
	}
	_, err := Apply(top, l.Changes, false)
	return err
}

// Tip returns the commit of the target's branch in the checkout that holds dir, or "" if it is gone.
func (t Target) Tip(dir string) string {
	commit, _ := git(dir, "rev-parse", "--verify", "--quiet", "refs/heads/"+t.Branch)
	return strings.TrimSpace(commit)
}

// Committed reports whether the checkout at top has no uncommitted work in the files that changes touch.
func Committed(top string, changes []Edit) (committed bool, err error) {
	err = scratch(top, func(h History) error {
		paths, err := h.touched(changes)
		if err != nil {
			return err
		}
		status, err := git(top, "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames")
		committed = !slices.ContainsFunc(splitNUL(status), func(line string) bool {
			dirty := strings.TrimSuffix(line[len("XY "):], "/") // it may be a submodule
			return slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(path+"/", dirty+"/") })
		})
		return err
	})
	return committed, err
}

// A ConflictError says why a change does not fit the files as they are.
type ConflictError string

func (e ConflictError) Error() string { return string(e) }

// Apply merges changes into the files at top, wholly or not at all, and returns the paths that it changed.
// It skips those that are there already. before says that they were applied once, which decides
// where a patch would fit both ways. The user's index and refs are untouched.
func Apply(top string, changes []Edit, before bool) (changed []string, err error) {
	return applyTo(top, top, changes, before)
}

// applyTo is Apply for dir, which may be a copy of the project without its repository.
func applyTo(dir, project string, changes []Edit, before bool) (changed []string, err error) {
	err = scratch(dir, func(h History) error {
		ours, merged, err := h.merge(project, changes, before)
		if err != nil || ours == merged {
			return err
		}
		patch, err := h.Diff(ours, merged)
		if err != nil {
			return err
		}
		// git checks all of it before it writes, so a file that was saved meanwhile is safe too.
		if err := h.apply(Edit{Patch: []byte(patch)}); err != nil {
			return err
		}
		changed, err = h.Paths(ours, merged, "ADMT")
		return err
	})
	return changed, err
}

// Fits fails where Apply would, and writes nothing.
func Fits(top string, changes []Edit) error {
	return scratch(top, func(h History) error {
		_, _, err := h.merge(top, changes, false)
		return err
	})
}

func (h History) apply(c Edit, flags ...string) error {
	_, err := h.patch(c, flags...)
	return err
}

func (h History) patch(c Edit, flags ...string) (string, error) {
	return h.fed(string(c.Patch), append([]string{"apply", "--whitespace=nowarn", "--no-ignore-whitespace", "--directory=" + c.Under}, flags...)...)
}

func (h History) touched(changes []Edit) (paths []string, err error) {
	for _, c := range changes {
		counts, err := h.patch(c, "--numstat", "-z")
		if err != nil {
			return nil, err
		}
		for _, line := range splitNUL(counts) {
			path := strings.SplitN(line, "\t", 3)[2]
			if !filepath.IsLocal(path) {
				return nil, fmt.Errorf("the change names %s, which is outside the project", path)
			}
			paths = append(paths, path)
		}
	}
	return paths, nil
}

// merge returns two trees of the files that changes touch: as they are, and with the changes.
func (h History) merge(project string, changes []Edit, before bool) (ours, merged string, err error) {
	paths, err := h.touched(changes)
	if err != nil {
		return "", "", err
	}
	if ours, err = h.tree(paths); err != nil {
		return "", "", err
	}
	// A three-way merge needs the files that the build started from, which the project's own objects hold.
	if objects, err := git(project, "rev-parse", "--path-format=absolute", "--git-path", "objects"); err == nil {
		if err := h.write("objects/info/alternates", objects); err != nil {
			return "", "", err
		}
	}
	n, err := h.present(ours, changes, before)
	if err != nil {
		return "", "", err
	}
	for _, c := range changes[n:] {
		if err := h.mergeOne(c); err != nil {
			return "", "", err
		}
	}
	merged, err = h.git("write-tree")
	return ours, strings.TrimSpace(merged), err
}

// present counts the changes that the tree ours has: the longest series from the first that can be taken out again.
// It leaves the index as ours.
func (h History) present(ours string, changes []Edit, before bool) (int, error) {
	for n := len(changes); n > 0; n-- {
		there := before || h.apply(changes[n-1], "--cached", "--check") != nil
		for _, c := range slices.Backward(changes[:n]) {
			there = there && h.apply(c, "--cached", "--reverse") == nil
		}
		if _, err := h.git("read-tree", ours); there || err != nil {
			return n, err
		}
	}
	return 0, nil
}

// mergeOne adds c to the index. If it does not fit whole, some of its files may have their change already.
func (h History) mergeOne(c Edit) error {
	if h.apply(c, "--cached") == nil {
		return nil
	}
	for _, file := range c.files() {
		if h.apply(file, "--cached") != nil && h.apply(file, "--cached", "--reverse", "--check") != nil && h.apply(file, "--cached", "--3way") != nil {
			return h.conflict(file)
		}
	}
	return nil
}

// files splits c into one change for each file. A file that became a link has two parts under one header.
func (c Edit) files() (files []Edit) {
	header := ""
	for line := range strings.Lines(string(c.Patch)) {
		if files == nil || strings.HasPrefix(line, "diff --git ") && line != header {
			header, files = line, append(files, Edit{Under: c.Under})
		}
		last := &files[len(files)-1]
		last.Patch = append(last.Patch, line...)
	}
	return files
}

// conflict names the file of c. git's own words would speak of an index that is not the user's.
func (h History) conflict(c Edit) error {
	paths, err := h.touched([]Edit{c})
	if err != nil {
		return err
	}
	return ConflictError("the change conflicts with yours in " + strings.Join(slices.Compact(paths), ", "))
}
