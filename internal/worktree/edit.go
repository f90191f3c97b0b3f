package worktree

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"council/internal/git"
)

// An Edit is what one build did.
type Edit struct {
	Run   string `json:"run"`
	Under string `json:"under,omitempty"` // the folder of the project where the patch's paths start
	Patch []byte `json:"patch"`
	Base  Base   `json:"base,omitzero"` // a copy of a run without private/ has none, and neither has an older run

	Applied bool `json:"applied,omitempty"` // the user's files were given it once, and may have changed since
}

// Edit places a patch that was recorded in t.
func (t Target) Edit(run, patch string) Edit {
	top, _ := git.Top(t.Recorded())
	under := strings.TrimPrefix(t.Recorded(), cmp.Or(t.Root, top))
	return Edit{Run: run, Under: strings.TrimPrefix(under, "/"), Patch: []byte(patch)}
}

// patch runs git apply on c, and returns the items that it prints with -z.
func (h History) patch(c Edit, flags ...string) ([]string, error) {
	args := []string{"apply", "--whitespace=nowarn", "--no-ignore-whitespace", "--directory=" + c.Under}
	return h.git().Input(string(c.Patch)).List(append(args, flags...)...)
}

// touched returns the path of each of c.files.
func (h History) touched(c Edit) (paths []string, err error) {
	counts, err := h.patch(c, "--numstat", "-z")
	for _, line := range counts {
		path := strings.SplitN(line, "\t", 3)[2]
		if !filepath.IsLocal(path) {
			return nil, fmt.Errorf("the change names %s, which is outside the project", path)
		}
		paths = append(paths, path)
	}
	return slices.Compact(paths), err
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
