package change

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"council/internal/hint"
	"council/internal/record"
)

// changed is one file of a change that is being read.
type changed struct {
	record.ChangedFile
	before, after string // ids of its contents; all zeros where there is none, or it is in the working tree
	size          int    // of its part of the patch
	text          []byte
	named         bool // it is untracked, and the user named it
}

// diffSettings override those of the user's settings that have no flag.
var diffSettings = []string{"core.quotePath=false", "diff.autoRefreshIndex=true", "diff.context=3", "diff.suppressBlankEmpty=false"}

// diff returns the arguments of git diff, with flags that override the user's settings.
func (d *differ) diff(format ...string) []string {
	args := append([]string{
		"diff", "--no-color", "--no-ext-diff", "--no-textconv", "--no-relative", "--find-renames",
		"--submodule=short", "--ignore-submodules=untracked", "--src-prefix=a/", "--dst-prefix=b/",
		"--diff-algorithm=myers", "--indent-heuristic", "--inter-hunk-context=0", "-O" + os.DevNull,
	}, format...)
	switch d.change.Of {
	case record.OfCommit:
		args = append(args, d.change.Base, d.change.Head)
	case record.OfIndex:
		args = append(args, "--cached", d.change.Base)
	default:
		args = append(args, d.change.Base)
	}
	return append(append(args, "--"), d.pathspecs()...)
}

// list reads ":MODE MODE ID ID STATUS" and a path for each file, then "ADDED\tREMOVED\tPATH" for each. A rename has two paths.
func (d *differ) list() error {
	items, err := d.git.List(d.diff("-z", "--raw", "--no-abbrev", "--numstat")...)
	if err != nil {
		return err
	}
	byPath := map[string]*changed{}
	next := func() string {
		item := items[0]
		items = items[1:]
		return item
	}
	for len(items) > 0 && items[0][0] == ':' {
		raw := strings.Fields(next()[1:])
		f := &changed{before: raw[2], after: raw[3]}
		f.Path = next()
		f.Status = cmp.Or(map[byte]string{'A': "added", 'D': "deleted", 'R': "renamed"}[raw[4][0]], "modified")
		switch raw[4][0] {
		case 'R':
			f.From, f.Path = f.Path, next()
		case 'U':
			return hint.With(fmt.Errorf("%s has an unresolved conflict", f.Path), "resolve it and git add it, or leave out --staged")
		}
		if raw[1] == "160000" || raw[0] == "160000" && f.Status == "deleted" {
			f.Reason = record.LeftRepository
		}
		f.named = slices.Contains(d.change.Named, f.Path)
		d.files, byPath[f.Path] = append(d.files, f), f
	}
	for len(items) > 0 {
		counts := strings.SplitN(next(), "\t", 3)
		if counts[2] == "" {
			_, counts[2] = next(), next()
		}
		f := byPath[counts[2]]
		if counts[0] == "-" {
			f.Reason = record.LeftBinary
			continue
		}
		f.Added, _ = strconv.Atoi(counts[0])
		f.Removed, _ = strconv.Atoi(counts[1])
	}
	return nil
}

// patch keeps the parts of git's patch that are shown, and past the limit only measures them.
func (d *differ) patch() error {
	total, at := 0, -1
	err := d.git.Stream(func(r *bufio.Reader) error {
		header := ""
		for starts := true; ; {
			line, err := r.ReadSlice('\n')
			// A file that became a link has two parts under one header.
			if starts && bytes.HasPrefix(line, []byte("diff --git ")) && string(line) != header {
				header, at = string(line), at+1
				if at == len(d.files) || !d.files[at].isUnder(header) {
					return errFilesChanged
				}
			}
			if at >= 0 && d.files[at].Reason == "" {
				f := d.files[at]
				f.size += len(line)
				if total += len(line); total <= MaxSize {
					f.text = append(f.text, line...)
				}
			}
			if errors.Is(err, io.EOF) {
				return nil
			}
			if starts = err == nil; !starts && !errors.Is(err, bufio.ErrBufferFull) {
				return err
			}
		}
	}, d.diff("--patch")...)
	switch {
	case err != nil:
		return err
	case at != len(d.files)-1:
		return errFilesChanged
	case total > MaxSize:
		return d.oversized(total)
	}
	if err := d.mask(slices.DeleteFunc(slices.Clone(d.files), func(f *changed) bool { return f.Reason != "" })); err != nil {
		return err
	}
	var patch strings.Builder
	c := &d.change
	c.Files = []record.ChangedFile{}
	for _, f := range d.files {
		if f.Reason != "" {
			c.LeftOut = append(c.LeftOut, f.ChangedFile)
			continue
		}
		c.Files = append(c.Files, f.ChangedFile)
		patch.Write(f.text)
	}
	c.Patch = strings.ReplaceAll(strings.ToValidUTF8(patch.String(), "\ufffd"), "\x00", "\ufffd")
	return nil
}

var errFilesChanged = hint.With(errors.New("files changed while the diff was being read"), "try again")

// isUnder reports whether header starts f's part of a patch. Git quotes an unusual name as C would.
func (f *changed) isUnder(header string) bool {
	header = strings.TrimSuffix(header, "\n")
	if strings.HasSuffix(header, " b/"+f.Path) {
		return true
	}
	name, _ := strconv.Unquote(header[strings.LastIndex(header, ` "b/`)+1:])
	return string([]rune(name)) == string([]rune("b/"+f.Path)) // Unquote replaces what is not UTF-8, as this does
}

func (d *differ) oversized(total int) error {
	slices.SortStableFunc(d.files, func(a, b *changed) int { return b.size - a.size })
	var largest []string
	for _, f := range d.files[:min(len(d.files), 5)] {
		if f.size > 0 {
			largest = append(largest, fmt.Sprintf("%s (%d KiB)", f.Path, kib(f.size)))
		}
	}
	quoted := strings.ReplaceAll(d.files[0].Path, "'", `'\''`)
	return hint.With(fmt.Errorf("%s is %d KiB, over the limit of %d KiB; its largest files: %s",
		d.Request, kib(total), MaxSize>>10, strings.Join(largest, ", ")),
		"name the paths that matter with --path, leave one out with --path ':/!"+quoted+"', "+
			"or mark it linguist-generated in .gitattributes")
}

func kib(size int) int { return (size + 1023) >> 10 }
