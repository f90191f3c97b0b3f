package worktree

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"council/internal/git"
	"council/internal/lazy"
)

// Unrecorded lists what the worktree holds that no build records: ignored files, and changes outside the recorded folder.
// caches are the files and folders among them that a tool makes again. Paths start at the worktree's root.
func (t Target) Unrecorded() (work, caches []string, err error) {
	if _, err := os.Lstat(t.Root); t.Branch == "" || errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	}
	var paths []string
	source := map[string]bool{} // the files that git does not ignore, and their folders
	err = scratch(t.Root, func(h History) error {
		files, err := h.list("", false)
		if err != nil {
			return err
		}
		for _, path := range files {
			for _, part := range append(folders(path), path) {
				source[part] = true
			}
		}
		paths, err = h.list("", true)
		return err
	})
	if folder, partial := strings.CutPrefix(t.Recorded(), t.Root+"/"); partial && err == nil {
		var changed []string
		changed, err = uncommitted(t.Root)
		paths = slices.DeleteFunc(append(paths, changed...), func(path string) bool { return strings.HasPrefix(path, folder+"/") })
		err = errors.Join(err, scratch(t.Recorded(), func(h History) error {
			inner, err := h.list("", true)
			for _, path := range inner {
				paths = append(paths, filepath.Join(folder, path))
			}
			return err
		}))
	}
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		if len(caches) > 0 && strings.HasPrefix(path, caches[len(caches)-1]+"/") {
			continue
		}
		if cache := cacheOf(t.Root, path, source); cache != "" {
			caches = append(caches, cache)
		} else {
			work = append(work, path)
		}
	}
	return work, caches, err
}

var (
	// cacheName matches the names that only tools use.
	cacheName = lazy.Regexp(`^(node_modules|__pycache__|\.(\w+_)?cache|\.(parcel|sass|zig)-cache|` +
		`\.(tox|nox|hypothesis|gradle|next|nuxt|turbo|svelte-kit|dart_tool|nyc_output|eslintcache|coverage|DS_Store)|` +
		`.+\.(py[co]|o|class|tsbuildinfo|egg-info))$`)
	// cacheMarks are the files by which tools mark a folder as theirs.
	cacheMarks = []string{"CACHEDIR.TAG", "pyvenv.cfg", "CMakeCache.txt"}
	// outputBeside has the folders that hold a tool's output only if they stand beside that tool's project file.
	outputBeside = map[string][]string{
		"target":   {"Cargo.toml", "pom.xml", "build.sbt"},
		"build":    {"package.json", "pyproject.toml", "setup.py", "build.gradle", "build.gradle.kts"},
		"dist":     {"package.json", "pyproject.toml", "setup.py"},
		"coverage": {"package.json"},
		"_build":   {"mix.exs", "dune-project", "conf.py"},
		".build":   {"Package.swift"},
	}
)

// cacheOf returns the build cache that path is or lies in, or "". Nothing in source is one.
func cacheOf(root, path string, source map[string]bool) string {
	holds := func(folder string, names []string) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			_, err := os.Lstat(filepath.Join(root, folder, name))
			return err == nil
		})
	}
	for _, part := range append(folders(path), path) {
		name := filepath.Base(part)
		if !source[part] && (cacheName().MatchString(name) || holds(part, cacheMarks) || holds(filepath.Dir(part), outputBeside[name])) {
			return part
		}
	}
	return ""
}

// uncommitted lists the changed and the untracked paths of the checkout at top.
func uncommitted(top string) (paths []string, err error) {
	status, err := git.At(top).List("status", "--porcelain", "-z", "--untracked-files=all", "--no-renames")
	for _, line := range status {
		paths = append(paths, strings.TrimSuffix(line[len("XY "):], "/"))
	}
	return paths, err
}
