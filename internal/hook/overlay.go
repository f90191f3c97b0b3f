package hook

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"council/internal/durable"
	"council/internal/git"
	"council/internal/hint"
)

// overlay is council's own folder of hooks, each of which calls the user's hook of the same name. It is used when the user's
// are not in git's usual folder: they may then be tracked, shared with other repositories, or rewritten by a tool such as husky.
func (r repository) overlay() string { return filepath.Join(r.common, "council-hooks") }

// forwarded are the hooks that the overlay always passes on. Git acts differently when some of the others merely exist.
var forwarded = strings.Fields(`applypatch-msg pre-applypatch post-applypatch pre-commit pre-merge-commit prepare-commit-msg commit-msg
	post-commit pre-rebase post-checkout post-merge pre-push post-rewrite pre-auto-gc sendemail-validate`)

// includes matches the setting that turns the overlay on, also after the repository has moved.
const includes = `/council-hooks/config$`

// findUsers is shell code that sets $earlier to the hook that git would run without the overlay.
func (r repository) findUsers(name string) string {
	code := `folder=$(git config --type=path --get-all core.hooksPath | grep -vxF ` + quote(r.overlay()) + " | tail -n 1)\n"
	if name == "post-checkout" {
		code += fromMainCheckout
	}
	return code + `earlier="${folder:-$(git rev-parse --git-common-dir)/hooks}"/` + quote(name)
}

// fromMainCheckout keeps a new worktree, which may hold a stranger's commit, from supplying its own post-checkout.
// Git runs that hook inside the worktree with an id of zeros, and does not say which checkout it was called from.
const fromMainCheckout = `case $1 in *[!0]*) ;; *)
	case $folder in ''|/*) ;; *) folder="$(git worktree list --porcelain | sed -n '1s/^worktree //p')/$folder" ;; esac
esac
`

// usersFolder is where git would look for hooks without the overlay.
func (r repository) usersFolder() string {
	folders, _ := r.git.List("config", "-z", "--type=path", "--get-all", "core.hooksPath") // it fails when unset
	folders = slices.DeleteFunc(folders, func(folder string) bool { return folder == r.overlay() })
	if len(folders) == 0 {
		return r.usual()
	}
	folder := folders[len(folders)-1]
	if filepath.IsAbs(folder) {
		return folder
	}
	top, _ := git.Top(r.git.Dir)
	return filepath.Join(top, folder)
}

// installOverlay leaves the user's core.hooksPath as it is, and overrides it from an included file. The include has an
// absolute path, so that in a repository that has moved git goes back to the user's hooks, and not to none.
func (r repository) installOverlay(name, council string) error {
	if path := filepath.Join(r.overlay(), name); exists(path) && !ours(path) {
		return hint.With(fmt.Errorf("another hook has replaced council's at %s", path), "move it to "+r.usersFolder()+", and run this again")
	}
	first := !exists(r.overlay())
	if err := durable.MkdirAll(r.overlay(), 0o755); err != nil {
		return err
	}
	err := r.includeOverlay()
	if err == nil {
		err = r.fillOverlay(name, council)
	}
	if err != nil && first {
		return errors.Join(err, r.removeOverlay())
	}
	return err
}

// fillOverlay writes the hook called name and the forwarders. It leaves alone a hook that somebody else has put there.
func (r repository) fillOverlay(name, council string) error {
	names := forwarded
	entries, _ := os.ReadDir(r.usersFolder()) // it need not exist yet
	for _, e := range entries {
		if strings.Contains(e.Name(), "-") || e.Name() == "update" { // as git names its hooks
			names = append(names, e.Name())
		}
	}
	for _, other := range names {
		path := filepath.Join(r.overlay(), other)
		if exists(path) && !ours(path) {
			continue
		}
		text := header + r.findUsers(other) + "\nif [ -x \"$earlier\" ]; then exec \"$earlier\" \"$@\"; fi\n"
		if was, _ := os.ReadFile(path); other == name || isHook(other) && strings.HasSuffix(string(was), bodies[other]) {
			text = script(other, r.findUsers(other), council)
		}
		if err := write(path, text); err != nil {
			return err
		}
	}
	return nil
}

func (r repository) includeOverlay() error {
	config := filepath.Join(r.overlay(), "config")
	err := errors.Join(r.git.Run("config", "--file", config, "core.hooksPath", r.overlay()),
		r.git.Run("config", "--local", "--replace-all", "include.path", config, includes))
	if now, _ := r.folder(); err == nil && now != r.overlay() {
		err = hint.With(fmt.Errorf("a core.hooksPath that outranks this repository's config keeps git on %s", now),
			"git config --show-origin core.hooksPath says where it is set")
	}
	return err
}

func (r repository) removeOverlay() error {
	if r.git.Run("config", "--local", "--get", "include.path", includes) == nil {
		if err := r.git.Run("config", "--local", "--unset-all", "include.path", includes); err != nil {
			return err
		}
	}
	if !exists(r.overlay()) {
		return nil
	}
	entries, err := os.ReadDir(r.overlay())
	var others []string
	for _, e := range entries {
		if path := filepath.Join(r.overlay(), e.Name()); e.Name() == "config" || ours(path) {
			err = errors.Join(err, os.Remove(path))
		} else {
			others = append(others, e.Name())
		}
	}
	if err == nil && others != nil {
		return hint.With(fmt.Errorf("git no longer uses %s, which has files that are not council's: %s", r.overlay(), strings.Join(others, ", ")),
			"move them to "+r.usersFolder()+" or delete them, and run this again")
	}
	return errors.Join(err, os.Remove(r.overlay()))
}
