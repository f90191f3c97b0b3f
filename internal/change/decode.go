package change

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"council/internal/git"
	"council/internal/record"
	"council/internal/secret"
	"council/internal/textfile"
)

// decode settles by their content the files that git did not print as text. Those that are text get a patch all the same.
func (d *differ) decode() error {
	files := slices.DeleteFunc(slices.Clone(d.files), func(f *changed) bool { return !f.opaque })
	if len(files) == 0 {
		return nil
	}
	var failed error
	err := d.versions(files, secret.MaxScanned, func(f *changed, before, after []byte) {
		if failed == nil {
			failed = d.decodeFile(f, before, after)
		}
	})
	return cmp.Or(err, failed)
}

func (d *differ) decodeFile(f *changed, before, after []byte) (err error) {
	if f.oldMode == submodule {
		before = []byte("Subproject commit " + f.before + "\n")
	}
	if after, err = d.asStored(f, after); err != nil {
		return err
	}
	was, wasText := textfile.AsText(before)
	is, isText := textfile.AsText(after)
	header := f.header()
	f.decoded, f.text, f.size, f.longest, f.Added, f.Removed = true, nil, 0, 0, 0, 0
	switch {
	case !isText && wasText && isSource(f.Path): // one that was binary before may be a video named .ts
		f.Reason = cmp.Or(f.Reason, record.LeftDisguised)
		return nil
	case was+is == "" && (!wasText || !isText) && f.isPlain():
		f.Reason = record.LeftBinary
		return nil
	case wasText && len(before) == secret.MaxScanned, isText && len(after) == secret.MaxScanned, header == "":
		if f.Reason == "" && f.Status == "deleted" {
			f.Reason = record.LeftDeleted
		}
		f.Reason = cmp.Or(f.Reason, record.LeftLarge)
		return nil
	}
	if !wasText {
		header += "Before the change the file is binary, and that content is not shown.\n"
	}
	if !isText {
		header += "After the change the file is binary, and that content is not shown.\n"
	}
	hunks, err := d.compare(was, is)
	if hunks != "" {
		header += "--- " + label("a/"+cmp.Or(f.From, f.Path), f.oldMode) + "\n+++ " + label("b/"+f.Path, f.newMode) + "\n"
	} else if wasText && isText {
		header += "The text is the same, and only its encoding has changed.\n"
	}
	f.text, f.Decoded = []byte(header+hunks), true
	for line := range strings.Lines(header + hunks) {
		f.measure([]byte(line), true)
	}
	f.mask(was, is)
	return err
}

// sourceEndings are those by which a file is run or compiled, whatever control characters its comments hold.
var sourceEndings = strings.Fields(`.asp .aspx .awk .bash .bat .c .cc .cjs .clj .cmake .cmd .cpp .cs .css .cts .cxx .dart .el .erb .erl .ex .exs
.fish .gemspec .go .gradle .groovy .h .hpp .hs .htm .html .inc .java .jl .js .jsp .jsx .kt .kts .lua .m .mjs .mk .mm .mts .php .phtml .pl .pm .ps1 .psm1
.py .r .rake .rb .rs .scala .sh .sql .svelte .swift .tcl .tf .ts .tsx .vb .vbs .vue .zig .zsh`)

// isSource also knows a Makefile, a Dockerfile and their like.
func isSource(path string) bool {
	path = strings.ToLower(path)
	return slices.Contains(sourceEndings, filepath.Ext(path)) || strings.HasSuffix(path, "file") && filepath.Ext(path) == ""
}

// asStored returns f's new content as git would store it. The working tree may have other line ends, or a file that a filter encrypts.
func (d *differ) asStored(f *changed, content []byte) ([]byte, error) {
	name := filepath.Join(d.top, f.Path)
	switch {
	case f.newMode == submodule && d.change.Of == record.OfWorkingTree:
		head := cmp.Or(peel(git.Nested(name), "HEAD"), f.after)
		if status, _ := git.Nested(name).Text("status", "--porcelain", "-uno"); status != "" { // it fails if it is not checked out
			head += "-dirty"
		}
		return []byte("Subproject commit " + head + "\n"), nil
	case f.newMode == submodule:
		return []byte("Subproject commit " + f.after + "\n"), nil
	case f.newMode == absent:
		return nil, nil
	case !f.unstored:
		return content, nil
	case f.newMode == link:
		target, err := os.Readlink(name)
		return []byte(target), err
	}
	if _, isText := textfile.AsText(content); !isText {
		return content, nil
	}
	objects := d.atTop().Env("GIT_OBJECT_DIRECTORY=" + d.scratch)
	id, err := objects.Text("hash-object", "-w", "--", f.Path)
	if err != nil {
		return nil, err
	}
	err = objects.Input(id+"\n").Stream(func(r *bufio.Reader) (err error) {
		content, err = git.NextObject(r, secret.MaxScanned)
		return err
	}, "cat-file", "--batch")
	return content, err
}

// header returns git's lines on f's names and modes.
func (f *changed) header() string {
	var lines []string
	for line := range strings.Lines(string(f.text)) {
		if !strings.ContainsAny(line[:1], `+-@ \B`) && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "")
}

// label is a path as the --- and +++ lines of a patch have it.
func label(path, mode string) string {
	switch quoted := strconv.Quote(path); {
	case mode == absent:
		return "/dev/null"
	case quoted != `"`+path+`"`:
		return quoted
	}
	return path
}

// compare returns the hunks that lead from one text to another.
func (d *differ) compare(before, after string) (string, error) {
	if before == after {
		return "", nil
	}
	a, b := filepath.Join(d.scratch, "before"), filepath.Join(d.scratch, "after")
	if err := errors.Join(os.WriteFile(a, []byte(before), 0o600), os.WriteFile(b, []byte(after), 0o600)); err != nil {
		return "", err
	}
	var out strings.Builder
	err := git.At(d.scratch).Config(diffSettings...).Config("core.autocrlf=false", "core.attributesFile="+os.DevNull).Stream(
		func(r *bufio.Reader) error {
			_, err := r.WriteTo(&out)
			return err
		}, slices.Concat(diffFlags, []string{"--no-index", "--text", "--", a, b})...)
	_, hunks, found := strings.Cut(out.String(), "\n@@ ")
	if !found { // git also fails to say that the two differ, so only its output tells
		return "", fmt.Errorf("git cannot compare two versions of a file: %w", cmp.Or(err, errFilesChanged))
	}
	return "@@ " + hunks, nil
}
