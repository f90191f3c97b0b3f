package change

import (
	"bufio"
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"council/internal/git"
	"council/internal/record"
	"council/internal/secret"
	"council/internal/textfile"
)

// mask masks the keys in each file's part of the patch. It looks for them in the whole of both versions,
// since a hunk may hold only the middle of a key.
func (d *differ) mask(files []*changed) error {
	return d.versions(files, secret.MaxScanned, func(f *changed, before, after []byte) {
		if !f.decoded {
			f.mask(textfile.Lenient(before), textfile.Lenient(after))
		}
	})
}

type version struct {
	path, text string
	numbered   bool // its lines have the numbers that they have in the file
}

// hunkLines returns the lines of f's hunks without their signs.
func (f *changed) hunkLines() string {
	_, hunks, _ := strings.Cut(string(f.text), "\n@@ ")
	var b strings.Builder
	for line := range strings.Lines("@@ " + hunks) {
		if strings.ContainsAny(line[:1], "+- ") {
			b.WriteString(line[1:])
		}
	}
	return b.String()
}

// mask notes the line of each key that it masks. An untracked file that the user named is sent as it is.
func (f *changed) mask(before, after string) {
	if f.named {
		return
	}
	type replacement struct{ text, place string }
	keys := map[string]replacement{} // by line
	// The patch itself is searched last. A filter or a later save can make it differ from both versions, and those may be cut short.
	for _, v := range []version{{f.Path, after, true}, {cmp.Or(f.From, f.Path), before, true}, {f.Path, f.hunkLines(), false}} {
		masked, numbers := secret.Mask(secret.StricterName(f.From, v.path), v.text)
		was, is := strings.Split(v.text, "\n"), strings.Split(masked, "\n")
		for _, n := range numbers {
			line := strings.TrimPrefix(strings.TrimRight(was[n-1], "\r"), "\ufeff")
			place := f.Path
			if v.numbered {
				place = fmt.Sprint(v.path, ":", n)
			}
			keys[line] = cmp.Or(keys[line], replacement{strings.TrimSuffix(is[n-1], "\r"), place})
		}
	}
	if len(keys) == 0 {
		return
	}
	var patch []byte
	for line := range strings.Lines(string(f.text)) {
		if key, ok := keys[strings.TrimPrefix(strings.TrimRight(line[1:], "\r\n"), "\ufeff")]; ok {
			line, f.masked = line[:1]+key.text+"\n", append(f.masked, key.place)
		} else if end := strings.Index(line, " @@ "); strings.HasPrefix(line, "@@ ") && end > 0 {
			line = line[:end] + " @@\n" // git puts the start of an earlier line there
		}
		patch = append(patch, line...)
	}
	f.text = patch
}

// versions visits each file with its first bytes before the change and after it.
func (d *differ) versions(files []*changed, size int, visit func(f *changed, before, after []byte)) error {
	var ids []string
	for _, f := range files {
		ids = append(ids, f.before+"\n", f.after+"\n")
	}
	return d.git.Input(ids...).Stream(func(r *bufio.Reader) error {
		for _, f := range files {
			before, err1 := git.NextObject(r, size)
			after, err2 := git.NextObject(r, size)
			if err := cmp.Or(err1, err2); err != nil {
				return err
			}
			if d.change.Of == record.OfWorkingTree && after == nil {
				after, f.unstored = textfile.Head(filepath.Join(d.top, f.Path), size), true
			}
			visit(f, before, after)
		}
		return nil
	}, "cat-file", "--batch")
}
