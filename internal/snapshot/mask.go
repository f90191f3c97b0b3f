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
			text := textfile.Lenient(textfile.Head(full, secret.MaxScanned))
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
