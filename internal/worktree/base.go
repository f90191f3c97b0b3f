package worktree

import (
	"bufio"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"

	"council/internal/git"
	"council/internal/lazy"
)

// A Base is what a merge needs to know of a build besides its patch.
type Base struct {
	Pack    []byte   `json:"pack,omitempty"`    // a git pack of the changed files, as the build found them
	Private []string `json:"private,omitempty"` // the new files that only their owner may read, which a patch cannot say
}

// Base returns the Base of the patch between two snapshots. The files must still be as in the second.
func (h History) Base(from, to string) (b Base, err error) {
	entries, err := h.compare(from, to)
	if err != nil {
		return b, err
	}
	var ids strings.Builder
	for _, e := range entries {
		if e.before.mode != noMode {
			ids.WriteString(e.before.id + "\n")
		} else if info, err := os.Lstat(filepath.Join(h.Dir, e.path)); err == nil && info.Mode().Perm()&0o077 == 0 {
			b.Private = append(b.Private, e.path)
		}
	}
	pack, err := h.git().Input(ids.String()).Output("pack-objects", "--quiet", "--stdout")
	b.Pack = []byte(pack)
	return b, err
}

const noMode = "000000" // git's mode for a file that is not there

type blob struct{ mode, id string }

// A difference is one file that differs between two trees. It had the path from, which is path unless it was renamed.
type difference struct {
	from, path    string
	before, after blob
}

func (h History) compare(from, to string, flags ...string) (all []difference, err error) {
	items, err := h.git().List(append(append([]string{"diff-tree", "-r", "-z"}, flags...), from, to)...)
	for len(items) > 0 {
		f := strings.Fields(items[0][1:]) // two modes, two ids and a status
		last := 1
		if f[4][0] == 'R' {
			last = 2
		}
		all = append(all, difference{items[1], items[last], blob{f[0], f[2]}, blob{f[1], f[3]}})
		items = items[last+1:]
	}
	return all, err
}

// A delta is a build as whole files, before and after it.
type delta struct {
	paths         []string
	before, after fileStates
	renamed       map[string]string // the old path of each file that has a new one
	applied       bool              // see Edit
}

func (d delta) reversed() delta {
	r := delta{paths: d.paths, before: d.after, after: d.before, renamed: map[string]string{}}
	for to, from := range d.renamed {
		r.renamed[from] = to
	}
	return r
}

// rebuild turns c into whole files. Its patch is only ever applied to the very files that it was made from.
func (m merger) rebuild(c Edit) (d delta, err error) {
	d = delta{before: fileStates{}, after: fileStates{}, renamed: map[string]string{}, applied: c.Applied}
	if d.paths, err = m.touched(c); err != nil {
		return d, err
	}
	before, err := m.startingTree(c, d.paths)
	if err != nil {
		return d, err
	}
	if _, err := m.patch(c, "--cached"); err != nil {
		return d, err
	}
	after, err := m.git().Text("write-tree")
	if err != nil {
		return d, err
	}
	differences, err := m.compare(before, after, "--find-renames", "--no-rename-empty")
	if err != nil {
		return d, err
	}
	if err := m.load(differences, d); err != nil {
		return d, err
	}
	for _, path := range c.Base.Private {
		if v, ok := d.after[filepath.Join(c.Under, path)]; ok {
			v.perm = 0o600
			d.after[filepath.Join(c.Under, path)] = v
		}
	}
	return d, nil
}

// load reads the files of differences into d.
func (m merger) load(differences []difference, d delta) error {
	var ids strings.Builder
	for _, e := range differences {
		ids.WriteString(e.before.id + "\n" + e.after.id + "\n")
	}
	out, err := m.git().Input(ids.String()).Output("cat-file", "--batch")
	if err != nil {
		return err
	}
	replies := bufio.NewReader(strings.NewReader(out))
	next := func(into fileStates, path string, b blob) error {
		content, err := git.NextObject(replies, math.MaxInt)
		if err != nil || b.mode == noMode {
			return err
		} else if content == nil || b.mode == "160000" {
			return fmt.Errorf("the change to %s is not one to a file or a link", path)
		}
		into[path] = fileState{content: string(content), link: b.mode == "120000", executable: b.mode == "100755", exists: true}
		return nil
	}
	for _, e := range differences {
		if err := next(d.before, e.from, e.before); err != nil {
			return err
		}
		if err := next(d.after, e.path, e.after); err != nil {
			return err
		}
		if e.from != e.path {
			d.renamed[e.path] = e.from
		}
	}
	return nil
}

// patchHeader finds a file's old mode (group 1 or 3) and its old id, which is missing if only the mode changed.
var patchHeader = lazy.Regexp(
	`^diff --git .*\n(?:(?:old|deleted file) mode (\d+)\n)?(?:new mode \d+\n)?(?:index ([0-9a-f]+)\.\.[0-9a-f]+(?: (\d+))?\n)?`)

// startingTree fills the index with the files that c's build found, and returns their tree.
func (m merger) startingTree(c Edit, paths []string) (string, error) {
	files := c.files()
	if len(files) != len(paths) {
		return "", fmt.Errorf("the change of %s is not a patch that council recorded", c.Run)
	}
	if len(c.Base.Pack) > 0 {
		if err := m.git().Input(string(c.Base.Pack)).Run("index-pack", "--stdin"); err != nil {
			return "", err
		}
	}
	empty, err := m.store("")
	if err != nil {
		return "", err
	}
	var index strings.Builder
	for i, file := range files {
		header := patchHeader().FindSubmatch(file.Patch)
		if header == nil || len(header[1])+len(header[3]) == 0 { // it is a new file
			continue
		}
		id := string(header[2])
		if id == "" {
			id = empty // any content will do, since it is the same before and after
		} else if len(c.Base.Pack) == 0 {
			if id, err = m.findBase(file, paths[i], id); err != nil {
				return "", err
			}
		}
		fmt.Fprintf(&index, "%s%s %s\t%s\x00", header[1], header[3], id, paths[i])
	}
	if err := m.git().Run("read-tree", "--empty"); err != nil {
		return "", err
	}
	if err := m.git().Input(index.String()).Run("update-index", "-z", "--index-info"); err != nil {
		return "", err
	}
	return m.git().Text("write-tree")
}

// store adds content to the store, and returns its id.
func (h History) store(content string) (string, error) {
	return h.git().Input(content).Text("hash-object", "-w", "--stdin")
}

// findBase looks for what path held before the patch file, when the run has not stored that, and returns its full id.
// The patch gives the id or the start of it, so a wrong guess is never taken.
func (m merger) findBase(file Edit, path, id string) (string, error) {
	full := filepath.Join(m.project, path)
	repository, _ := git.Top(filepath.Dir(full)) // it may be a submodule
	inside, _ := filepath.Rel(repository, full)
	present, err := readStates(m.Dir, []string{path})
	if err != nil {
		return "", err
	}
	for _, guess := range []func() (string, error){
		func() (string, error) { return m.git().Output("cat-file", "blob", id) }, // an earlier build made it
		func() (string, error) { return present[path].content, nil },
		func() (string, error) { return git.At(repository).Output("cat-file", "blob", id) },
		func() (string, error) { return git.At(repository).Output("cat-file", "--filters", "HEAD:"+inside) },
		func() (string, error) { return m.unpatched(file, path) },
	} {
		if content, err := guess(); err == nil {
			if found, err := m.store(content); err != nil || strings.HasPrefix(found, id) {
				return found, err
			}
		}
	}
	return "", ConflictError("the run has no copy of " + path + " as the build found it, and yours differs, so the two cannot be merged")
}

// unpatched returns what the file at path holds once the patch file is taken out of it. It overwrites the index.
func (m merger) unpatched(file Edit, path string) (string, error) {
	if _, err := m.tree([]string{path}); err != nil {
		return "", err
	}
	if _, err := m.patch(file, "--cached", "--reverse"); err != nil {
		return "", err
	}
	return m.git().Output("cat-file", "blob", ":0:"+path)
}
