package snapshot

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sync/errgroup"

	"council/internal/deps"
	"council/internal/secret"
	"council/internal/textfile"
)

// Extras is the folder at the top of a snapshot with what seats may read beside the project.
const Extras = ".council-review"

// The folders in Extras. Each is there only if it holds something.
const (
	History = "history" // the latest commits
	Before  = "before"  // changed files as the base has them
	Diffs   = "diffs"   // patches that are left out of the diff
	Deps    = "deps"    // the source of installed dependencies
	Rules   = "rules"   // the project's rules that did not fit in the prompt
)

// AddExtras writes texts, by their path in Extras, and the files of dependencies into the snapshot at root, with keys masked.
func AddExtras(root string, texts map[string]string, sources []deps.File) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for name, text := range texts {
		group.Go(func() error { return addExtra(root, name, []byte(text)) })
	}
	for _, f := range sources {
		group.Go(func() error {
			content := textfile.Head(f.From, secret.MaxScanned)
			if len(content) == secret.MaxScanned || slices.Contains(content, 0) {
				return nil
			}
			return addExtra(root, Deps+"/"+f.Name, content)
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	// A link that went through the project's own folder of this name now goes through the new one, and may lead out.
	var links []string
	err := walk(root, []string{Extras + "/"}, func(path string, info fs.FileInfo) error {
		if info.Mode()&fs.ModeSymlink != 0 {
			links = append(links, path)
		}
		return nil
	})
	if err == nil {
		_, err = cutLinks(root, links)
	}
	return err
}

func addExtra(root, name string, content []byte) error {
	masked, lines, binarySecret := maskFile(name, content)
	if !filepath.IsLocal(name) || binarySecret {
		return nil
	}
	if len(lines) > 0 {
		content = []byte(masked)
	}
	if isInstructions(name) {
		name += Inert
	}
	file := filepath.Join(root, Extras, name)
	err := os.MkdirAll(filepath.Dir(file), 0o700)
	if err == nil {
		err = os.WriteFile(file, content, 0o600)
	}
	if errors.Is(err, syscall.ENAMETOOLONG) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.EISDIR) {
		return nil // an odd name in a change must not stop its review
	}
	return err
}

// isInstructions reports whether a CLI loads a file of this name by itself, on a file system that may ignore case.
func isInstructions(path string) bool {
	names := []string{"agents.md", "agents.override.md", "claude.md", "claude.local.md", "gemini.md"}
	return slices.Contains(names, strings.ToLower(filepath.Base(path)))
}

// Instructions returns the text, by path, of each file in the snapshot at root that a CLI would load as instructions.
func Instructions(root string) (map[string]string, error) {
	texts := map[string]string{}
	err := walk(root, nil, func(path string, info fs.FileInfo) error {
		if isInstructions(path) && !info.IsDir() {
			target, _ := filepath.EvalSymlinks(filepath.Join(root, path)) // a link to nothing has no text
			texts[path] = string(textfile.Head(target, secret.MaxScanned))
		}
		return nil
	})
	return texts, err
}

// MakeInert adds Inert to the name of a file in the snapshot at root. Path still finds it.
func MakeInert(root, path string) error { return setAside(filepath.Join(root, path)) }
