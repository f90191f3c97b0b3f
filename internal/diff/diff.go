// Package diff reads a patch as git prints it, and numbers its lines.
package diff

import (
	"strconv"
	"strings"

	"council/internal/lazy"
)

// A Line is one line of a hunk. An added line has no Old number, and a removed one no New number.
type Line struct {
	Old  int    `json:"old,omitempty"`
	New  int    `json:"new,omitempty"`
	Text string `json:"text"` // without its sign
}

// Sign is "+", "-" or a space.
func (l Line) Sign() string {
	switch {
	case l.Old == 0:
		return "+"
	case l.New == 0:
		return "-"
	}
	return " "
}

// A Hunk is a run of changed lines, with their context.
type Hunk []Line

var hunkHeader = lazy.Regexp(`^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@`)

// Parse returns each file's hunks, under its path after the change; a deleted file's are under its old path.
func Parse(patch string) map[string][]Hunk {
	files := map[string][]Hunk{}
	var path string
	var next Line
	var oldLeft, newLeft int // lines left in this hunk, in which nothing is a header
	for text := range strings.SplitSeq(patch, "\n") {
		if oldLeft > 0 || newLeft > 0 {
			if strings.HasPrefix(text, `\`) { // no newline at the end
				continue
			}
			line := Line{Text: strings.TrimSuffix(text[min(len(text), 1):], "\r")}
			if !strings.HasPrefix(text, "+") {
				line.Old, next.Old, oldLeft = next.Old, next.Old+1, oldLeft-1
			}
			if !strings.HasPrefix(text, "-") {
				line.New, next.New, newLeft = next.New, next.New+1, newLeft-1
			}
			hunks := files[path]
			hunks[len(hunks)-1] = append(hunks[len(hunks)-1], line)
		} else if m := hunkHeader().FindStringSubmatch(text); m != nil {
			next.Old, oldLeft, next.New, newLeft = number(m[1]), number(m[2]), number(m[3]), number(m[4])
			files[path] = append(files[path], nil)
		} else if (strings.HasPrefix(text, "--- ") || strings.HasPrefix(text, "+++ ")) && text[4:] != "/dev/null" {
			path = name(text[4:])
		}
	}
	return files
}

// number reads a figure of a hunk's header, where a missing count is 1.
func number(digits string) int {
	if n, err := strconv.Atoi(digits); err == nil {
		return n
	}
	return 1
}

// name reads a path as git writes it: after a/ or b/, before a tab if it has a space, and quoted as C would if it is unusual.
func name(written string) string {
	written = strings.TrimSuffix(written, "\t")
	if unquoted, err := strconv.Unquote(written); err == nil {
		written = unquoted
	}
	_, path, _ := strings.Cut(written, "/")
	return path
}
