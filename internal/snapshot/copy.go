package snapshot

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// CopyProject makes a throwaway copy of the user's directory from at to, without .git or anything that git ignores.
func CopyProject(from, to string) error {
	skip := append(ignored(from), ".git/", ".git")
	if rel, err := filepath.Rel(from, filepath.Dir(to)); err == nil {
		skip = append(skip, rel+"/")
	}
	return copyTree(from, to, skip)
}

// Copy makes a throwaway copy of a snapshot.
func Copy(root, to string) error { return copyTree(root, to, nil) }

func copyTree(from, to string, skip []string) error {
	var links []string
	err := walk(from, skip, func(path string, info fs.FileInfo) error {
		if info.IsDir() {
			return os.MkdirAll(filepath.Join(to, path), 0o700)
		} else if info.Mode()&fs.ModeSymlink != 0 {
			links = append(links, path)
		}
		return copyEntry(filepath.Join(from, path), filepath.Join(to, path), info.Mode())
	})
	if err == nil {
		_, err = cutLinks(to, links)
	}
	return err
}

// copyEntry copies a file or a link, and passes over anything else.
func copyEntry(from, to string, mode fs.FileMode) error {
	if mode&fs.ModeSymlink != 0 {
		target, err := os.Readlink(from)
		if err != nil {
			return err
		}
		return os.Symlink(target, to)
	} else if !mode.IsRegular() {
		return nil
	}
	if clone(from, to) {
		return nil
	}
	// O_NONBLOCK spares the runtime four calls a file, with which it would find that it cannot poll one.
	source, err := os.OpenFile(from, os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer source.Close()
	dest, err := os.OpenFile(to, os.O_CREATE|os.O_WRONLY|os.O_EXCL|syscall.O_NONBLOCK, mode.Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(dest, source)
	return errors.Join(err, dest.Close())
}

// cutLinks removes those of links that lead to nothing inside dir, and returns them. Each
// is followed to its end, since links that all stay inside can lead out together.
func cutLinks(dir string, links []string) (cut []string, err error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	for _, link := range links {
		if _, err := root.Stat(link); err != nil {
			cut = append(cut, link)
			if err := root.Remove(link); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
		}
	}
	return cut, nil
}
