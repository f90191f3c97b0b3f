package workdir

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"council/internal/textfile"
)

// MaxAttached is the most that a run's attachments may hold together.
const MaxAttached = 512 << 10

// A File is an attachment as read at launch.
type File struct {
	Name string
	Data []byte
}

// Attach reads files, directories and a git range. Inside a directory it passes
// over what git ignores, and lists in skipped what is hidden or not text.
func Attach(from textfile.Source, paths []string, diff string) (files []File, skipped []string, err error) {
	total := 0
	add := func(name string, data []byte) error {
		if total += len(data); total > MaxAttached {
			return fmt.Errorf("with %s the attachments are over the limit of %d KiB", name, MaxAttached>>10)
		}
		files = append(files, File{name, data})
		return nil
	}
	read := func(path string) ([]byte, error) { return from.Bytes(path, MaxAttached) }
	for _, path := range paths {
		if info, statErr := os.Stat(from.Path(path)); statErr != nil || !info.IsDir() {
			data, err := read(path)
			if err == nil {
				_, err = textfile.Decode(path, data)
			}
			if err == nil {
				err = add(filepath.Clean(path), data)
			}
			if err != nil {
				return nil, nil, err
			}
			continue
		}
		before, skip := len(files), append(ignored(from.Path(path)), ".git/")
		err := walk(from.Path(path), skip, func(rel string, info fs.FileInfo) error {
			name := filepath.Join(path, rel)
			if info.IsDir() || slices.Contains(skip, rel) {
				return nil
			}
			if !info.Mode().IsRegular() || strings.HasPrefix(info.Name(), ".") {
				skipped = append(skipped, name)
				return nil
			}
			data, err := read(name)
			if _, notText := textfile.Decode(name, data[:min(len(data), MaxAttached)]); notText != nil {
				skipped = append(skipped, name)
				return nil //nolint:nilerr // a picture among the sources is no reason to stop
			}
			if err != nil {
				return err
			}
			return add(name, data)
		})
		if err == nil && len(files) == before {
			err = fmt.Errorf("%s holds no text file", path)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	if diff == "" {
		return files, skipped, nil
	}
	patch, err := git(from.Dir, nil, "diff", "--no-color", "--no-ext-diff", "--end-of-options", diff, "--")
	if err == nil && patch == "" {
		err = fmt.Errorf("git diff %s is empty", diff)
	}
	if err == nil {
		err = add("git diff "+diff, []byte(strings.ToValidUTF8(patch, "\ufffd")))
	}
	return files, skipped, err
}

// Unattached returns the local files that task names and attached lacks.
func Unattached(from textfile.Source, task string, attached []File) []string {
	var named []string
	for _, word := range strings.FieldsFunc(task, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'`()[]<>,;:@，。“”‘’", r) }) {
		path := filepath.Clean(strings.TrimRight(word, ".?!"))
		if !strings.ContainsAny(path, "./") && !strings.HasSuffix(path, "file") || slices.Contains(named, path) {
			continue
		}
		info, err := os.Stat(from.Path(path))
		isAttached := func(f File) bool {
			other, err := os.Stat(from.Path(f.Name))
			return err == nil && os.SameFile(info, other)
		}
		if err == nil && info.Mode().IsRegular() && !slices.ContainsFunc(attached, isAttached) {
			named = append(named, path)
		}
	}
	return named
}
