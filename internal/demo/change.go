package demo

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"council/internal/git"
)

// Change makes dir a git repository with an uncommitted change, for the scripted reviewers to find fault with.
func Change(dir string) error {
	write := func(ttl string) error {
		return os.WriteFile(filepath.Join(dir, "cache.conf"), []byte("engine = redis\nttl = "+ttl+"\n"), 0o600)
	}
	err := write("60")
	for _, args := range []string{"init --quiet --initial-branch=main", "add --all", "commit --quiet --no-gpg-sign --message=Start"} {
		err = cmp.Or(err, git.At(dir).Config("user.name=demo", "user.email=demo@example.com").Run(strings.Fields(args)...))
	}
	return cmp.Or(err, write("0"))
}
