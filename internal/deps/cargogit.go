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

// CargoGit returns the directories in which Cargo keeps the git repositories that the lock files name, and the paths in them that may
// hold credentials. The lock files are read in each of tops, beside the manifests.
func CargoGit(manifests []string, tops ...string) (dirs, private []string) {
	var commits []string
	for _, top := range tops {
		for _, folder := range (Search{Changed: manifests}).folders() {
			for _, c := range parseCargoLock(read(top, path.Join(folder, "Cargo.lock"))).Package {
				if _, commit, pinned := strings.Cut(c.Source, "#"); pinned {
					commits = append(commits, commit)
				}
			}
		}
	}
	cargo := cargoHome()
	for _, checkouts := range list(cargo, "git/checkouts", "*") {
		locked := slices.ContainsFunc(list(cargo, checkouts, "*"), func(checkout string) bool { // each is named by its commit's start
			return slices.ContainsFunc(commits, func(commit string) bool { return strings.HasPrefix(commit, path.Base(checkout)) })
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
