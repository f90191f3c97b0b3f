package findings

import (
	"io/fs"
	"math"
	"os"
	"path"
	"slices"
	"strings"

	"council/internal/diff"
	"council/internal/lazy"
	"council/internal/record"
	"council/internal/snapshot"
	"council/internal/textfile"
)

// A place is where code found a report's quote.
type place struct {
	Path     string    `json:"path"`
	Line     int       `json:"line"`
	Old      bool      `json:"old,omitempty"`
	Anchored bool      `json:"anchored"`
	Code     string    `json:"code"`
	Hunk     diff.Hunk `json:"hunk,omitempty"`
	FileTag  string    `json:"file_tag,omitempty"`
}

// of returns a report as it stands at the place.
func (p place) of(r record.Report) record.Report {
	r.Path, r.Line, r.Old, r.Anchored, r.Code, r.Hunk = p.Path, p.Line, p.Old, p.Anchored, p.Code, p.Hunk
	r.FileTag = p.FileTag
	return r
}

// anchorAll looks for each report's quote in the reviewed tree at root, and among the lines that the hunks remove.
func anchorAll(root string, change record.Change, hunks map[string][]diff.Hunk, reports []record.Report) (places []place, err error) {
	dir, err := os.OpenRoot(root)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	t := tree{files: reviewed{dir}, hunks: hunks, renamed: map[string]string{}}
	for _, f := range slices.Concat(change.Files, change.LeftOut) {
		if t.changed = append(t.changed, f.Path); f.From != "" {
			t.renamed[f.From] = f.Path
		}
	}
	for _, r := range reports {
		places = append(places, t.anchor(r))
	}
	return places, nil
}

// anchorMasked is anchorAll for a real directory. It looks in a snapshot, since the lines go to the record and to other seats.
func anchorMasked(dir string, change record.Change, hunks map[string][]diff.Hunk, reports []record.Report) (places []place, err error) {
	err = snapshot.Spec{Project: dir}.Use(func(root string) error {
		places, err = anchorAll(root, change, hunks, reports)
		return err
	})
	return places, err
}

// reviewed has the snapshot's files under the names by which the user knows them.
type reviewed struct{ root *os.Root }

func (r reviewed) Open(name string) (fs.File, error) {
	return r.root.FS().Open(snapshot.Path(r.root.Name(), name))
}

// A tree is the reviewed files, and how they changed.
type tree struct {
	files   fs.FS
	changed []string
	renamed map[string]string // old paths to new ones
	hunks   map[string][]diff.Hunk
}

// anchor moves a report to the line of its file that fits its quote best. If there is none, it stays, unanchored.
func (t tree) anchor(r record.Report) place {
	likeliest, others := meanings(t.files, t.changed, r.Path)
	if now, ok := t.renamed[likeliest]; ok {
		others = append(others, now)
	}
	for _, file := range append([]string{likeliest}, others...) {
		lines := t.lines(file)
		if at := locate(lines, r); at >= 0 {
			return placeAt(file, lines, at)
		}
	}
	content, _ := fs.ReadFile(t.files, likeliest) // one that is missing counts as empty
	return place{Path: likeliest, Line: r.Line, Old: r.Old, Code: r.Code, FileTag: record.Tag(string(content))}
}

func placeAt(file string, lines diff.Hunk, at int) place {
	const context = 3
	l, hunk := lines[at], lines[max(at-context, 0):min(at+context+1, len(lines))]
	return place{Path: file, Line: number(l), Old: l.New == 0, Anchored: true, Code: l.Text, Hunk: slices.Clone(hunk)}
}

// lines returns the whole of a file as one hunk: its lines as they are now, with the removed ones among them.
func (t tree) lines(file string) (all diff.Hunk) {
	content, _ := fs.ReadFile(t.files, file) // a deleted file has only its removed lines
	now := slices.Collect(strings.Lines(textfile.Lenient(content)))
	next, shift := 1, 0 // the next line of now, and how much higher its number was before
	keep := func(until int) {
		for ; next < min(until, len(now)+1); next++ {
			all = append(all, diff.Line{Old: max(next+shift, 1), New: next, Text: strings.TrimRight(now[next-1], "\r\n")})
		}
	}
	for _, hunk := range t.hunks[file] {
		if at := slices.IndexFunc(hunk, func(l diff.Line) bool { return l.New > 0 }); at >= 0 {
			keep(hunk[at].New)
		}
		for _, l := range hunk {
			all, next = append(all, l), max(next, l.New+1)
			shift += map[string]int{"-": 1, "+": -1}[l.Sign()]
		}
	}
	keep(len(now) + 1)
	return all
}

// number is the line's in the file as it is now or, if it was removed, as it was.
func number(l diff.Line) int {
	if l.New == 0 {
		return l.Old
	}
	return l.New
}

// locate returns the index of the line that fits a report best, or -1. Of those with the quote, one between the neighbours
// that the report had before wins. Then comes the line that it names, one with the whole quote, one on its side, and the nearest.
func locate(lines diff.Hunk, r record.Report) int {
	best, bestRank := -1, []int(nil)
	for i, l := range lines {
		match := likeness(r.Code, l.Text)
		if match == unlike {
			continue
		}
		rank := []int{0, int(match), 0, -distance(number(l), r.Line)}
		if r.Old == (l.New == 0) {
			rank[2] = 1
		}
		if number(l) == r.Line || r.Old && l.Old == r.Line {
			rank[0] = 1
		}
		if len(r.Hunk) > 0 {
			here := placeAt(r.Path, lines, i).of(r)
			shared := sharedNeighbours(r, here)
			if here.Line == r.Line && sameCode(r, here) { // it has not moved, though a neighbour may have been edited
				shared = math.MaxInt
			}
			rank = slices.Insert(rank, 0, shared)
		}
		if slices.Compare(rank, bestRank) > 0 {
			best, bestRank = i, rank
		}
	}
	return best
}

// A match is how well a line bears a quote out.
type match int

const (
	unlike match = iota
	inPart
	exact
)

// likeness compares a line with the first of a quote's, whatever their spacing, and with or without a diff's sign.
func likeness(quote, line string) match {
	first, _, _ := strings.Cut(strings.TrimSpace(quote), "\n")
	first, line = strings.Join(strings.Fields(first), ""), strings.Join(strings.Fields(line), "")
	unsigned := strings.TrimPrefix(strings.TrimPrefix(first, "+"), "-")
	switch {
	case unsigned == "":
		return unlike
	case line == first, line == unsigned:
		return exact
	case len(unsigned) >= 8 && strings.Contains(line, unsigned): // less could be anywhere
		return inPart
	}
	return unlike
}

// dressing matches what may stand around a path: a Markdown link to it, code marks, and a line number.
var dressing = lazy.Regexp("^\\[[^]]*\\]\\(|^`|(?:(?::|#L)\\d+(?:[-:]L?\\d+)?)?[)`]?$")

// meanings returns the files, from the project's top, that a path may stand for. A reviewer may write it as the diff
// does, from the snapshot's root or from a subfolder, or give only a changed file's name.
func meanings(tree fs.FS, changed []string, written string) (likeliest string, others []string) {
	if !slices.Contains(changed, written) {
		written = path.Clean(dressing().ReplaceAllString(strings.ReplaceAll(written, `\`, "/"), ""))
	}
	if known := strings.Replace(written, snapshot.Inert, "", 1); slices.Contains(changed, known) {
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
