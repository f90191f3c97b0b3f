// Package hook installs council's git hooks, and works out what a push or a commit gives them to review.
package hook

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"council/internal/durable"
	"council/internal/git"
	"council/internal/hint"
)

// A repository is where the hooks of a clone and of all its worktrees are.
type repository struct {
	git    git.Runner
	common string // its git directory
}

func open(dir string) (repository, error) {
	r := repository{git: git.At(dir).WithHooks()} // or git would report no folder of hooks
	var err error
	r.common, err = r.git.Text("rev-parse", "--path-format=absolute", "--git-common-dir")
	return r, hint.With(err, "run this in a git repository")
}

// folder is where git looks for hooks now, with links resolved.
func (r repository) folder() (string, error) {
	return r.git.Text("rev-parse", "--path-format=absolute", "--git-path", "hooks")
}

// usual is git's own folder of hooks.
func (r repository) usual() string { return filepath.Join(r.common, "hooks") }

// kept holds the hooks whose places council took. It lies beside the usual folder and links to the files there,
// so that a hook which goes by its own name, its neighbours or a relative link still works.
func (r repository) kept() string { return r.usual() + keptSuffix }

const (
	keptSuffix  = ".before-council"
	madeFolder  = ".no-hooks-folder" // in kept, if there was no usual folder
	draftScript = ".council-draft"   // in kept, until it takes its place
)

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isHook(name string) bool { return name == PrePush || name == PostCommit }

// Install has the repository at dir run the program council as the hook called name, and returns the script's path.
func Install(dir, name, council string) (string, error) {
	r, err := open(dir)
	if err != nil {
		return "", err
	}
	folder, err := r.folder()
	if err != nil {
		return "", err
	}
	if folder != r.usual() || r.linkedTo(name) {
		return filepath.Join(r.overlay(), name), r.installOverlay(name, council)
	}
	if err := durable.MkdirAll(r.kept(), 0o755); err != nil {
		return "", err
	}
	// The script is written before the user's hook moves, so that a full disk leaves that one in its place.
	path, draft := filepath.Join(folder, name), filepath.Join(r.kept(), draftScript)
	findEarlier := `earlier="$(dirname "$0")` + keptSuffix + "/" + name + `"`
	if err := write(draft, script(name, findEarlier, council)); err != nil {
		return "", err
	}
	if err := r.keep(name); err != nil {
		return "", errors.Join(err, os.Remove(draft))
	}
	return path, os.Rename(draft, path)
}

// linkedTo reports whether another hook in the usual folder is a link to the one called name, which then cannot move.
func (r repository) linkedTo(name string) bool {
	entries, _ := os.ReadDir(r.usual()) // it need not exist yet
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		target, err := os.Readlink(filepath.Join(r.usual(), e.Name()))
		return err == nil && e.Name() != name && filepath.Base(target) == name
	})
}

func write(path, text string) error { return durable.WriteFile(path, text, 0o755, filepath.Dir(path)) }

// keep makes room in the usual folder for the hook called name.
func (r repository) keep(name string) error {
	path, aside := filepath.Join(r.usual(), name), filepath.Join(r.kept(), name)
	entries, err := os.ReadDir(r.usual())
	if errors.Is(err, fs.ErrNotExist) {
		return errors.Join(write(filepath.Join(r.kept(), madeFolder), ""), durable.MkdirAll(r.usual(), 0o755))
	}
	for _, e := range entries {
		if link := filepath.Join(r.kept(), e.Name()); !isHook(e.Name()) && !exists(link) {
			err = errors.Join(err, os.Symlink(filepath.Join("..", "hooks", e.Name()), link))
		}
	}
	switch {
	case err != nil || !exists(path) || ours(path):
		return err
	case exists(aside):
		return twoHooks(path, aside)
	}
	return os.Rename(path, aside)
}

func twoHooks(path, aside string) error {
	return hint.With(fmt.Errorf("another hook has replaced council's at %s, and the one from before is still at %s", path, aside),
		"delete the one that you do not want, and run this again")
}

// Uninstall removes council's hooks from the repository at dir, and puts back what was there. It reports whether it had any.
func Uninstall(dir string) (bool, error) {
	r, err := open(dir)
	if err != nil {
		return false, err
	}
	had := exists(r.overlay()) || exists(r.kept())
	return had, errors.Join(r.removeOverlay(), r.restore())
}

func (r repository) restore() (err error) {
	for _, name := range []string{PrePush, PostCommit} {
		switch path, aside := filepath.Join(r.usual(), name), filepath.Join(r.kept(), name); {
		case exists(aside) && exists(path) && !ours(path):
			err = errors.Join(err, twoHooks(path, aside))
		case exists(aside):
			err = errors.Join(err, os.Rename(aside, path))
		case ours(path):
			err = errors.Join(err, os.Remove(path))
		}
	}
	if err != nil || !exists(r.kept()) {
		return err
	}
	entries, err := os.ReadDir(r.kept())
	for _, e := range entries {
		path := filepath.Join(r.kept(), e.Name())
		switch target, _ := os.Readlink(path); {
		case e.Name() == madeFolder:
			_ = os.Remove(r.usual()) // it stays if it has other hooks by now
			err = errors.Join(err, os.Remove(path))
		case strings.HasPrefix(target, "../hooks/"):
			err = errors.Join(err, os.Remove(path))
		case exists(filepath.Join(r.usual(), e.Name())):
			err = errors.Join(err, hint.With(fmt.Errorf("%s cannot move to %s, which has a file of that name", path, r.usual()),
				"delete the one that you do not want, and run this again"))
		default: // a kept hook wrote it beside itself
			err = errors.Join(err, os.Rename(path, filepath.Join(r.usual(), e.Name())))
		}
	}
	if err != nil {
		return err
	}
	return os.Remove(r.kept())
}
