package change

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"council/internal/lazy"
)

// A Part is a patch that a review takes by itself.
type Part struct {
	Patch string
	Paths []string
}

// A piece is one file's patch, or a stretch of it with its own header.
type piece struct{ path, text string }

// contents lists every file of a split change with its parts.
func (c *Change) contents() string {
	numbers := map[string][]string{}
	for i, part := range c.Split {
		for _, name := range part.Paths {
			numbers[name] = append(numbers[name], strconv.Itoa(i+1))
		}
	}
	var b strings.Builder
	fmt.Fprintf(&b, "The patch is in %d parts. Its files:\n", len(c.Split))
	const most = 2000 // the list goes with every part
	for _, f := range c.Files[:min(len(c.Files), most)] {
		fmt.Fprintf(&b, "- %q (%s, +%d -%d): part %s\n", f.Path, f.Status, f.Added, f.Removed,
			strings.Join(slices.Compact(numbers[f.Path]), ", "))
	}
	if more := len(c.Files) - most; more > 0 {
		fmt.Fprintf(&b, "- and %d more\n", more)
	}
	return b.String()
}

// split deals files into parts of at most size. What fits one part stays in one: a folder, else a file with its tests, else a file.
func split(files []piece, size int) (parts []Part) {
	homes := homes(files)
	slices.SortStableFunc(files, func(a, b piece) int {
		return cmp.Or(cmp.Compare(homes[a.path].folder, homes[b.path].folder), cmp.Compare(homes[a.path].stem, homes[b.path].stem))
	})
	groups := regroup([][]piece{files}, size, func(p piece) string { return homes[p.path].folder })
	groups = regroup(groups, size, func(p piece) string { return homes[p.path].stem })
	groups = regroup(groups, size, func(p piece) string { return p.path })
	var patch strings.Builder
	add := func(group ...piece) {
		if len(parts) == 0 || patch.Len()+length(group) > size {
			parts, patch = append(parts, Part{}), strings.Builder{}
		}
		last := &parts[len(parts)-1]
		for _, p := range group {
			patch.WriteString(p.text)
			last.Patch, last.Paths = patch.String(), append(last.Paths, p.path)
		}
	}
	for _, group := range groups {
		if length(group) <= size {
			add(group...)
			continue
		}
		for _, text := range cutFile(group[0].text, size) {
			add(piece{group[0].path, text})
		}
	}
	return parts
}

func length(group []piece) (n int) {
	for _, p := range group {
		n += len(p.text)
	}
	return n
}

// regroup breaks each group that is over size wherever key changes.
func regroup(groups [][]piece, size int, key func(piece) string) (smaller [][]piece) {
	for _, group := range groups {
		start := 0
		if length(group) > size {
			for i := range group {
				if key(group[i]) != key(group[start]) {
					smaller, start = append(smaller, group[start:i]), i
				}
			}
		}
		smaller = append(smaller, group[start:])
	}
	return smaller
}

// A home is where a file is sorted. A test has the home of the file that it tests.
type home struct{ folder, stem string }

var testAffix = lazy.Regexp(`^test_|([._-](test|spec)|Tests?)$`)

func homes(files []piece) map[string]home {
	all, folders, sources := map[string]home{}, map[string][]string{}, map[home]bool{}
	var tests []string
	for _, f := range files {
		name := strings.TrimSuffix(path.Base(f.path), path.Ext(f.path))
		h := home{path.Dir(f.path), testAffix().ReplaceAllString(name, "")}
		if all[f.path] = h; h.stem != name {
			tests = append(tests, f.path)
		} else if !sources[h] {
			sources[h], folders[h.stem] = true, append(folders[h.stem], h.folder)
		}
	}
	for _, test := range tests {
		if stem := all[test].stem; len(folders[stem]) == 1 {
			all[test] = home{folders[stem][0], stem}
		}
	}
	return all
}

// cutBefore cuts text before each line that starts with prefix.
func cutBefore(text, prefix string) (stretches []string) {
	for {
		i := strings.Index(text, "\n"+prefix)
		if i < 0 {
			return append(stretches, text)
		}
		stretches, text = append(stretches, text[:i+1]), text[i+1:]
	}
}

// cutFile cuts one file's patch between hunks, and repeats its header.
func cutFile(patch string, size int) (pieces []string) {
	for _, section := range cutBefore(patch, "diff --git ") { // a file that became a link has two
		hunks := cutBefore(section, "@@ ")
		header := hunks[0]
		var body strings.Builder
		for _, whole := range hunks[1:] {
			for _, hunk := range cutHunk(whole, size-len(header)) {
				if body.Len() > 0 && len(header)+body.Len()+len(hunk) > size {
					pieces, body = append(pieces, header+body.String()), strings.Builder{}
				}
				body.WriteString(hunk)
			}
		}
		pieces = append(pieces, header+body.String())
	}
	return pieces
}

var hunkStart = lazy.Regexp(`^@@ -(\d+)(,0)?\S* \+(\d+)(,0)?`)

// A span is the lines that a hunk has of one version.
type span struct{ first, count int }

// spanAt reads where a span starts. One with no lines is written as the line before it.
func spanAt(number, empty string) span {
	first, _ := strconv.Atoi(number) // it is digits
	if empty != "" {
		first++
	}
	return span{first: first}
}

func (s span) String() string {
	if s.count == 0 {
		return fmt.Sprint(s.first-1, ",0")
	}
	return fmt.Sprint(s.first, ",", s.count)
}

// cutHunk cuts a hunk that is over size between lines, and gives each stretch a header with its true lines.
func cutHunk(hunk string, size int) (hunks []string) {
	if len(hunk) <= size {
		return []string{hunk}
	}
	const reserved = 80 // for a header, and git's note on a missing last newline
	m := hunkStart().FindStringSubmatch(hunk)
	before, after := spanAt(m[1], m[2]), spanAt(m[3], m[4])
	var body strings.Builder
	flush := func() {
		hunks = append(hunks, fmt.Sprintf("@@ -%s +%s @@\n%s", before, after, body.String()))
		before, after, body = span{first: before.first + before.count}, span{first: after.first + after.count}, strings.Builder{}
	}
	_, lines, _ := strings.Cut(hunk, "\n")
	for line := range strings.Lines(lines) {
		if line[0] != '\\' && body.Len() > 0 && body.Len()+len(line) > size-reserved {
			flush()
		}
		if line[0] == ' ' || line[0] == '-' {
			before.count++
		}
		if line[0] == ' ' || line[0] == '+' {
			after.count++
		}
		body.WriteString(line)
	}
	flush()
	return hunks
}
