package deps

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// gitContent is what Cargo needs of a git directory. The rest, such as config, FETCH_HEAD and logs, may have a URL with a password.
var gitContent = []string{"HEAD", "index", "objects", "packed-refs", "refs", "shallow"}

// CargoGit returns the directories in which Cargo keeps the git repositories that the trusted lock files name, and the paths in them
// that may hold credentials.
func (s Search) CargoGit() (dirs, private []string) {
	var crates []crate
	for _, folder := range s.folders() {
		crates = append(crates, s.trustedCrates(path.Join(folder, "Cargo.lock"))...)
	}
	cargo := cargoHome()
	for _, checkouts := range list(cargo, "git/checkouts", "*") {
		locked := slices.ContainsFunc(list(cargo, checkouts, "*"), func(checkout string) bool {
			return slices.ContainsFunc(crates, func(c crate) bool { return c.isAt(checkout) })
		})
		if !locked {
			continue
		}
		clone := within(cargo, "git/db/"+path.Base(checkouts))
		for _, dir := range []string{clone, within(cargo, checkouts)} {
			if found, err := gitPrivate(dir, dir == clone); err == nil {
				dirs, private = append(dirs, dir), append(private, found...)
			}
		}
	}
	return dirs, private
}

// isAt reports whether the crate comes from a checkout. Cargo names that REPOSITORY-HASH/COMMIT, with only the start of the commit.
func (c crate) isAt(checkout string) bool {
	address, commit, _ := strings.Cut(strings.ToLower(c.Source), "#")
	address, _, _ = strings.Cut(address, "?")
	repository := strings.TrimRight(strings.ToLower(path.Base(path.Dir(checkout))), "0123456789abcdef")
	return repository == strings.TrimSuffix(path.Base(address), ".git")+"-" && strings.HasPrefix(commit, path.Base(checkout))
}

// gitPrivate lists all but the gitContent of every git directory under top, submodules included. If bare, top is one itself.
func gitPrivate(top string, bare bool) (private []string, err error) {
	err = filepath.WalkDir(top, func(name string, e fs.DirEntry, err error) error {
		if err != nil || name == top || !bare && filepath.Base(filepath.Dir(name)) != ".git" {
			return err
		}
		if !slices.Contains(gitContent, e.Name()) {
			private = append(private, name)
		}
		if e.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	return private, err
}
