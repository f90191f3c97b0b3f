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
	"council/internal/textfile"
)

// changed is one file of a change that is being read.
type changed struct {
	record.ChangedFile
	before, after    string // ids of its contents; all zeros where there is none, or it is in the working tree
	oldMode, newMode string
	size             int      // of its part of the patch
	text             []byte   // that part, or nil if it is too large to keep
	inHunk           bool     // measure has come to the lines of a hunk
	line, longest    int      // the bytes of the line that measure is at, and of the longest
	unstored         bool     // its new content was read from the working tree, since git has no object for it
	opaque           bool     // git took it for binary, or printed bytes that are no text
	decoded          bool     // its part was made from decoded text, and is masked
	named            bool     // it is untracked, and the user named it
	masked           []string // where its part had a key, as path:line
}

// Git's modes.
const absent, link, submodule = "000000", "120000", "160000"

func (f *changed) changesMode() bool {
	return f.oldMode != f.newMode && f.oldMode != absent && f.newMode != absent
}

// isPlain reports whether the change is to nothing but a regular file's name and content.
func (f *changed) isPlain() bool {
	return !f.changesMode() && f.oldMode != link && f.newMode != link && f.oldMode != submodule && f.newMode != submodule
}

// diffSettings override those of the user's settings that have no flag.
var diffSettings = []string{
	"core.quotePath=false", "diff.autoRefreshIndex=true", "diff.context=3", "diff.renameLimit=1000", "diff.suppressBlankEmpty=false",
}

// diffFlags start git diff, and override the user's other settings.
var diffFlags = []string{
	"diff", "--no-color", "--no-ext-diff", "--no-textconv", "--no-relative", "--find-renames",
	"--submodule=short", "--ignore-submodules=untracked", "--src-prefix=a/", "--dst-prefix=b/",
	"--diff-algorithm=myers", "--indent-heuristic", "--inter-hunk-context=0", "-O" + os.DevNull,
}

// diff returns the arguments of git diff for the change.
func (d *differ) diff(format ...string) []string {
	args := slices.Concat(diffFlags, format)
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

// list reads ":MODE MODE ID ID STATUS" and a path for each file. A rename has two paths.
func (d *differ) list() error {
	items, err := d.git.List(d.diff("-z", "--raw", "--no-abbrev")...)
	if err != nil {
		return err
	}
	next := func() string {
		item := items[0]
		items = items[1:]
		return item
	}
	for len(items) > 0 {
		raw := strings.Fields(next()[1:])
		f := &changed{oldMode: raw[0], newMode: raw[1], before: raw[2], after: raw[3]}
		f.Path = next()
		f.Status = cmp.Or(map[byte]string{'A': "added", 'D': "deleted", 'R': "renamed"}[raw[4][0]], "modified")
		switch raw[4][0] {
		case 'R':
			f.From, f.Path = f.Path, next()
		case 'U':
			return hint.With(fmt.Errorf("%s has an unresolved conflict", f.Path), "resolve it and git add it, or leave out --staged")
		}
		f.named = slices.Contains(d.change.Named, f.Path)
		d.files = append(d.files, f)
	}
	return nil
}

// mostKept bounds the memory for the patches of the files that are shown, and again for those that may be left out.
const mostKept = 8 * MaxParted

// patch gives each file its part of git's patch. Past the limits it only measures.
func (d *differ) patch() error {
	at, kept := -1, map[bool]int{}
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
			if at >= 0 && len(line) > 0 {
				f := d.files[at]
				f.measure(line, starts)
				spare := f.Reason != "" || f.Status == "deleted"
				if f.size <= MaxParted && kept[spare] <= mostKept {
					f.text, kept[spare] = append(f.text, line...), kept[spare]+len(line)
				} else {
					f.text = nil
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
	if err == nil && at != len(d.files)-1 {
		return errFilesChanged
	}
	return err
}

// measure counts a piece of f's patch, which is a whole line unless that is very long.
func (f *changed) measure(piece []byte, startsLine bool) {
	if startsLine {
		f.line = 0
	}
	f.size, f.line = f.size+len(piece), f.line+len(piece)
	f.longest = max(f.longest, f.line)
	f.opaque = f.opaque || bytes.IndexByte(piece, 0) >= 0
	switch {
	case !startsLine:
	case piece[0] == 'd': // diff --git, or deleted file mode
		f.inHunk = false
	case piece[0] == '@':
		f.inHunk = true
	case !f.inHunk:
		f.opaque = f.opaque || bytes.HasPrefix(piece, []byte("Binary files "))
	case piece[0] == '+':
		f.Added, f.opaque = f.Added+1, f.opaque || textfile.WideEncoding(piece[1:min(len(piece), 3)]) != nil
	case piece[0] == '-':
		f.Removed++
	}
}

// fit settles what is shown, and refuses a patch over the limit.
func (d *differ) fit() error {
	const preamble = 64 << 10 // the commit messages and the list of what is left out
	part, limit := MaxSize-preamble, MaxSize
	if d.Parted {
		part, limit = PartSize, MaxParted
	}
	total := 0
	var deleted, locks []*changed
	for _, f := range d.files {
		if f.newMode == submodule && bytes.HasSuffix(f.text, []byte("-dirty\n")) {
			f.Reason = record.LeftRepository
		}
		switch {
		case f.Reason == record.LeftLock:
			locks = append(locks, f)
		case f.Reason != "":
		case f.Status == "deleted" && f.isPlain() && !d.named(f.Path):
			f.Reason, deleted = record.LeftDeleted, append(deleted, f)
		case d.Parted && f.longest > longestLine:
			f.Reason = record.LeftLongLine
		default:
			total += f.size
		}
	}
	if total > limit {
		return d.oversized(total, limit)
	}
	spare := deleted
	if total == 0 && len(deleted) == 0 { // a dependency bump
		spare = locks
	}
	slices.SortStableFunc(spare, func(a, b *changed) int { return a.size - b.size })
	for _, f := range spare {
		if total += f.size; total <= part && f.text != nil {
			f.Reason = ""
		}
	}
	return nil
}

// assemble masks the patches that are kept, and puts them in the change.
func (d *differ) assemble() error {
	kept := slices.DeleteFunc(slices.Clone(d.files), func(f *changed) bool { return f.Reason != "" && !f.isAside() })
	if err := d.mask(kept); err != nil {
		return err
	}
	var patch strings.Builder
	var shown []piece
	c := &d.change
	c.Files, c.Aside = []record.ChangedFile{}, map[string]string{}
	for _, f := range d.files {
		text := strings.ReplaceAll(strings.ToValidUTF8(string(f.text), "\ufffd"), "\x00", "\ufffd")
		if f.Reason == "" && text == "" {
			f.Reason = record.LeftLarge
		}
		if f.isAside() {
			c.Aside[f.Path] = text
		}
		if f.Reason != "" {
			c.LeftOut = append(c.LeftOut, f.ChangedFile)
			continue
		}
		c.Files, c.Masked, shown = append(c.Files, f.ChangedFile), append(c.Masked, f.masked...), append(shown, piece{f.Path, text})
		patch.WriteString(text)
	}
	if c.Patch = patch.String(); d.Parted && len(c.Patch) > PartSize {
		if parts := split(shown, PartSize); len(parts) > 1 {
			c.Split = parts
		}
	}
	return nil
}

func (f *changed) isAside() bool {
	return f.text != nil && (f.Reason == record.LeftLock || f.Reason == record.LeftGenerated)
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

func (d *differ) oversized(total, limit int) error {
	d.files = slices.DeleteFunc(d.files, func(f *changed) bool { return f.Reason != "" })
	slices.SortStableFunc(d.files, func(a, b *changed) int { return b.size - a.size })
	var largest []string
	for _, f := range d.files[:min(len(d.files), 5)] {
		if f.size > 0 {
			largest = append(largest, fmt.Sprintf("%s (%d KiB)", f.Path, kib(f.size)))
		}
	}
	stated := fmt.Sprint(limit>>10, " KiB")
	if limit >= 1<<20 {
		stated = fmt.Sprint(limit>>20, " MiB")
	}
	quoted := strings.ReplaceAll(d.files[0].Path, "'", `'\''`)
	return hint.With(fmt.Errorf("%s is %d KiB, over the limit of %s; its largest files: %s",
		d.Request, kib(total), stated, strings.Join(largest, ", ")),
		"name the paths that matter with --path, or leave one out with --path ':/!"+quoted+"'")
}

func kib(size int) int { return (size + 1023) >> 10 }
