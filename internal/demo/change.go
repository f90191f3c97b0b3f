package demo

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Change makes dir a git repository with an uncommitted change, for the scripted reviewers to find fault with.
func Change(dir string) error {
	write := func(ttl string) error {
		return os.WriteFile(filepath.Join(dir, "cache.conf"), []byte("engine = redis\nttl = "+ttl+"\n"), 0o600)
	}
	err := write("60")
	for _, args := range []string{"init --quiet --initial-branch=main", "add --all", "commit --quiet --no-gpg-sign --no-verify --message=Start"} {
		git := exec.CommandContext(context.Background(), "git", append([]string{"-C", dir, "-c", "user.name=demo", "-c", "user.email=demo@example.com"}, strings.Fields(args)...)...)
		err = cmp.Or(err, git.Run())
	}
	return cmp.Or(err, write("0"))
}
