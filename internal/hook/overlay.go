package hook

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"council/internal/durable"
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
	return `folder=$(git config --type=path --get-all core.hooksPath | grep -vxF ` + quote(r.overlay()) + ` | tail -n 1)
earlier="${folder:-$(git rev-parse --git-common-dir)/hooks}"/` + quote(name)
}

// installOverlay leaves the user's core.hooksPath as it is, and overrides it from an included file. The include has an
// absolute path, so that in a repository that has moved git goes back to the user's hooks, and not to none.
func (r repository) installOverlay(current, name, council string) error {
	if err := durable.MkdirAll(r.overlay(), 0o755); err != nil {
		return err
	}
	names := forwarded
	entries, _ := os.ReadDir(current) // it need not exist yet
	for _, e := range entries {
		if strings.Contains(e.Name(), "-") || e.Name() == "update" { // as git names its hooks
			names = append(names, e.Name())
		}
	}
	for _, other := range names {
		path := filepath.Join(r.overlay(), other)
		text := header + r.findUsers(other) + "\nif [ -x \"$earlier\" ]; then exec \"$earlier\" \"$@\"; fi\n"
		if was, _ := os.ReadFile(path); other == name || isHook(other) && strings.HasSuffix(string(was), bodies[other]) {
			text = script(other, r.findUsers(other), council)
		}
		if err := write(path, text); err != nil {
			return err
		}
	}
	config := filepath.Join(r.overlay(), "config")
	err := errors.Join(r.git.Run("config", "--file", config, "core.hooksPath", r.overlay()),
		r.git.Run("config", "--local", "--replace-all", "include.path", config, includes))
	if now, _ := r.folder(); err == nil && now != r.overlay() {
		err = hint.With(fmt.Errorf("a core.hooksPath that outranks this repository's config keeps git on %s", now),
			"git config --show-origin core.hooksPath says where it is set")
	}
	if err != nil {
		return errors.Join(err, r.removeOverlay())
	}
	return nil
}

func (r repository) removeOverlay() error {
	if r.git.Run("config", "--local", "--get", "include.path", includes) == nil {
		if err := r.git.Run("config", "--local", "--unset-all", "include.path", includes); err != nil {
			return err
		}
	}
	return os.RemoveAll(r.overlay())
}
