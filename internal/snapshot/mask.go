package snapshot

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"council/internal/secret"
	"council/internal/textfile"
)

// maskTree masks the keys in the files under root, other than those that the user named.
// It removes a file of secrets that is not text, and returns the paths of those.
func (s Spec) maskTree(root string) (removed []string, err error) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	var mu sync.Mutex
	err = walk(root, s.Named, func(name string, info fs.FileInfo) error {
		if !info.Mode().IsRegular() {
			return nil
		}
		group.Go(func() error {
			full := filepath.Join(root, name)
			maskedAs := secret.StricterName(s.OldNames[name], name)
			masked, lines, binary := maskFile(maskedAs, textfile.Head(full, secret.MaxScanned))
			if len(lines) == 0 && !binary {
				return nil
			}
			if err := os.Remove(full); err != nil { // it may be read-only
				return err
			}
			if !binary && info.Size() <= secret.MaxScanned {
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

// maskFile masks a file's content, or reports that it is a file of secrets that is not text. Other binary files are not searched.
func maskFile(name string, content []byte) (masked string, lines []int, binarySecret bool) {
	text := textfile.Lenient(content)
	if strings.ContainsRune(text, 0) {
		if _, isText := textfile.AsText(content); !isText || secret.Named(name) {
			return "", nil, secret.Named(name)
		}
	}
	masked, lines = secret.Mask(name, text)
	return masked, lines, false
}
