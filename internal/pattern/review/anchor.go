package review

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"council/internal/chamber"
	"council/internal/record"
	snapshots "council/internal/snapshot"
)

// A place is where code found a report's quote.
type place struct {
	Path     string `json:"path"`
	Line     int    `json:"line"`
	Anchored bool   `json:"anchored"`
	Code     string `json:"code"`
}

// anchorAll looks for each report's quote in the tree that was reviewed.
func anchorAll(c *chamber.Chamber, reports []record.Report) []place {
	root, err := os.OpenRoot(c.Snapshot())
	c.Must(err)
	defer root.Close()
	var changed []string
	for _, f := range c.Change.Files {
		changed = append(changed, f.Path)
	}
	places := []place{}
	for _, r := range reports {
		places = append(places, anchor(snapshot{root}, changed, r))
	}
	return places
}

// A snapshot has files under the names by which the user knows them.
type snapshot struct{ *os.Root }

func (s snapshot) Open(name string) (fs.File, error) {
	return s.FS().Open(snapshots.Path(s.Name(), name))
}

// anchor moves a report to the nearest line of its file that has its quote. If there is none, it stays, unanchored.
func anchor(tree fs.FS, changed []string, r record.Report) place {
	likeliest, others := meanings(tree, changed, r.Path)
	for _, file := range append([]string{likeliest}, others...) {
		if p := locate(tree, file, r); p.Anchored {
			return p
		}
	}
	return place{Path: likeliest, Line: r.Line, Code: r.Code}
}

func locate(tree fs.FS, file string, r record.Report) place {
	p := place{Path: file, Line: r.Line, Code: r.Code}
	text, _ := fs.ReadFile(tree, p.Path) // a file that is not there has no such line
	lines := strings.Split(string(text), "\n")
	best := unlike
	for i, line := range lines {
		match := likeness(r.Code, line)
		if match != unlike && i+1 == r.Line {
			match = whereStated
		}
		if match > best || match == best && p.Anchored && distance(i+1, r.Line) < distance(p.Line, r.Line) {
			best, p.Line, p.Anchored, p.Code = match, i+1, true, strings.TrimRight(line, "\r")
		}
	}
	return p
}

// A match is how well a line bears a quote out.
type match int

const (
	unlike match = iota
	inPart
	whole
	whereStated
)

// likeness compares a line with the first of a quote's, whatever their spacing, and with or without a diff's sign.
func likeness(quote, line string) match {
	first, _, _ := strings.Cut(strings.TrimSpace(quote), "\n")
	first, line = strings.Join(strings.Fields(first), ""), strings.Join(strings.Fields(line), "")
	unsigned := strings.TrimPrefix(first, "+")
	switch {
	case unsigned == "":
		return unlike
	case line == first, line == unsigned:
		return whole
	case len(unsigned) >= 8 && strings.Contains(line, unsigned): // less could be anywhere
		return inPart
	}
	return unlike
}

// meanings returns the files, from the project's top, that a path may stand for. A reviewer may write it as the diff
// does, from the snapshot's root or from a subfolder, or give only a changed file's name.
func meanings(tree fs.FS, changed []string, written string) (likeliest string, others []string) {
	written = path.Clean(strings.ReplaceAll(written, `\`, "/"))
	if known := strings.Replace(written, snapshots.Inert, "", 1); slices.Contains(changed, known) {
		return known, nil
	}
	others = slices.DeleteFunc(slices.Clone(changed), func(file string) bool { return !strings.HasSuffix(file, "/"+written) })
	if _, err := fs.Stat(tree, written); err == nil {
		return written, others
	}
	if len(others) == 1 {
		return others[0], nil
	}
	for _, rest, more := strings.Cut(written, "/"); more; _, rest, more = strings.Cut(rest, "/") {
		if slices.Contains(changed, rest) {
			return rest, nil
		}
		others = append(others, rest)
	}
	return written, others
}

func distance(a, b int) int { return max(a-b, b-a) }
