package workdir

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"council/internal/journal"
	"council/internal/record"
	"council/internal/secret"
	"council/internal/textfile"
)

// mostScanned is how much of one file is searched for keys.
const mostScanned = 16 << 20

// A gatekeeper applies the rule of package secret to the untracked files under one directory.
type gatekeeper struct {
	root string
	runs map[string]bool // by folder, whether it is in a run directory
}

func newGatekeeper(root string) gatekeeper { return gatekeeper{root, map[string]bool{}} }

// withheld says why an untracked file is not sent, or returns "".
func (g gatekeeper) withheld(name string) string {
	if g.inRun(path.Dir(name)) {
		return secret.IsExport
	}
	return secret.Withheld(name, opening(filepath.Join(g.root, name), mostScanned))
}

// inRun reports whether a folder belongs to a run that --run-dir has put in the project.
func (g gatekeeper) inRun(folder string) bool {
	is, known := g.runs[folder]
	if !known && folder != "." {
		is = strings.HasPrefix(string(opening(filepath.Join(g.root, folder, journal.Name), 16)), `{"format":`) || g.inRun(path.Dir(folder))
		g.runs[folder] = is
	}
	return is
}

// opening is the start of a regular file, or nothing.
func opening(name string, size int) []byte {
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, int64(size)))
	return start
}

// asText reads UTF-16 as text, and leaves any other bytes as they are.
func asText(content []byte) string {
	text, _ := textfile.Decode("", content)
	return cmp.Or(text, string(content))
}

// mask masks the keys in each file's part of the patch. It looks for them in the whole of both versions,
// since a hunk may hold only the middle of a key.
func (d *differ) mask(files []*changed) error {
	return d.versions(files, mostScanned, func(f *changed, before, after []byte) {
		if !f.named {
			f.mask(&d.change.Masked, version{f.Path, asText(after)}, version{cmp.Or(f.From, f.Path), asText(before)})
		}
	})
}

type version struct{ path, text string }

// mask adds to places the line of each key that it masks.
func (f *changed) mask(places *[]string, versions ...version) {
	type replacement struct{ text, place string }
	keys := map[string]replacement{} // by line
	for _, v := range versions {
		masked, numbers := secret.Mask(v.path, v.text)
		was, is := strings.Split(v.text, "\n"), strings.Split(masked, "\n")
		for _, n := range numbers {
			line := strings.TrimSuffix(was[n-1], "\r")
			keys[line] = cmp.Or(keys[line], replacement{strings.TrimSuffix(is[n-1], "\r"), fmt.Sprint(v.path, ":", n)})
		}
	}
	if len(keys) == 0 {
		return
	}
	var patch []byte
	for line := range strings.Lines(string(f.text)) {
		if key, ok := keys[strings.TrimRight(line[1:], "\r\n")]; ok {
			line, *places = line[:1]+key.text+"\n", append(*places, key.place)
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
	return d.git.given(ids).stream(func(r *bufio.Reader) error {
		for _, f := range files {
			before, err1 := nextOpening(r, size)
			after, err2 := nextOpening(r, size)
			if err := cmp.Or(err1, err2); err != nil {
				return err
			}
			if d.change.Of == record.OfWorkingTree && after == nil {
				after = opening(filepath.Join(d.top, f.Path), size)
			}
			visit(f, before, after)
		}
		return nil
	}, "cat-file", "--batch")
}

// maskTree masks the keys in the files under root, other than those in named.
// It removes a file of secrets that is not text, and returns the paths of those.
func maskTree(root string, named []string) (removed []string, err error) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	var mu sync.Mutex
	err = walk(root, named, func(name string, info fs.FileInfo) error {
		if !info.Mode().IsRegular() {
			return nil
		}
		group.Go(func() error {
			full := filepath.Join(root, name)
			text := asText(opening(full, mostScanned))
			binary := strings.ContainsRune(text, 0)
			if binary && !secret.Named(name) {
				return nil
			}
			masked, lines := secret.Mask(name, text)
			if len(lines) == 0 && !binary {
				return nil
			}
			if err := os.Remove(full); err != nil { // it may be read-only
				return err
			}
			if !binary && info.Size() <= mostScanned {
				return os.WriteFile(full, []byte(masked), info.Mode().Perm())
			}
			mu.Lock()
			defer mu.Unlock()
			removed = append(removed, name)
			return nil
		})
		return nil
	})
	err = cmp.Or(group.Wait(), err)
	return removed, err
}
