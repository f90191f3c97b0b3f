package hook

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"council/internal/git"
)

// project makes a repository with one commit, and returns a function that runs shell code there, which must succeed.
func project(t *testing.T) (dir string, sh func(string) string) {
	t.Helper()
	dir = t.TempDir()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	sh = func(code string) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), "sh", "-e")
		cmd.Dir, cmd.Env = dir, git.Environ()
		cmd.Stdin = strings.NewReader(`add() { echo "$1" >"$1"; git add -A; git commit -qm "$1"; }
			hook() { printf '#!/bin/sh\necho %s\n' "$2" >"$1"; chmod +x "$1"; }` + "\n" + code)
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", code, err, out)
		}
		return strings.TrimSpace(string(out))
	}
	sh("git init -qb main; git config user.name a; git config user.email a@b; git remote add origin none; mkdir -p .h .git/hooks; add start")
	return dir, sh
}

func TestUsersHooksSurvive(t *testing.T) {
	const overlay = "git config core.hooksPath .h; "
	for name, c := range map[string]struct {
		before, between, then string // then is install, uninstall or nothing
		fails                 bool
		check                 string
	}{
		"new worktree": {before: overlay + "hook .h/post-checkout theirs; add a; git branch pr; hook .h/post-checkout mine",
			check: `test "$(git worktree add -q w pr 2>&1)" = mine`},
		"linked hook": {before: `hook .git/hooks/pre-push '${0##*/}'; ln -s pre-push .git/hooks/pre-commit`,
			check: `test "$(add a 2>&1)" = pre-commit`},
		"rare hook": {before: overlay, between: "hook .h/post-index-change mine", then: "install", check: "add a 2>&1 | grep mine"},
		"failed write": {between: "hook .git/hooks/post-commit mine; mkdir .git/hooks.before-council/" + draftScript,
			then: "install", fails: true, check: "grep mine .git/hooks/post-commit"},
		"outranked": {before: overlay, between: "git config extensions.worktreeConfig true; git config --worktree core.hooksPath x",
			then: "install", fails: true,
			check: "git config include.path; cd .git/council-hooks; grep 'hook run' pre-push; ! grep 'hook run' post-commit"},
		"added, then install": {before: overlay, between: "hook .git/council-hooks/pre-commit mine", then: "install",
			check: "grep mine .git/council-hooks/pre-commit"},
		"added, then uninstall": {before: overlay, between: "hook .git/council-hooks/pre-commit mine", then: "uninstall", fails: true,
			check: `test "$(ls .git/council-hooks)" = pre-commit`},
		"clash": {between: "echo a >.git/hooks.before-council/log; echo mine >.git/hooks/log", then: "uninstall", fails: true,
			check: "grep mine .git/hooks/log"},
	} {
		t.Run(name, func(t *testing.T) {
			dir, sh := project(t)
			sh(c.before)
			_, err := Install(dir, PrePush, "/usr/bin/true")
			if err != nil {
				t.Fatal(err)
			}
			sh(c.between)
			switch c.then {
			case "install":
				_, err = Install(dir, PostCommit, "/usr/bin/true")
			case "uninstall":
				_, err = Uninstall(dir)
			}
			if (err != nil) != c.fails {
				t.Fatalf("error: %v, want one: %t", err, c.fails)
			}
			sh(c.check)
		})
	}
}

func TestPushedRangeIsIDsAndLeavesOutMain(t *testing.T) {
	for update, base := range map[string]string{"git merge -q --no-edit main": "main", "git rebase -q main": "main", "add c": "old"} {
		dir, sh := project(t)
		sh("git switch -qc f; add a; git tag old; git switch -q main; add b; git update-ref refs/remotes/origin/main main; git switch -q f")
		sh(update)
		head := sh("git rev-parse f")
		got, err := Pushed(dir, "origin", "refs/heads/f "+head+" refs/heads/f "+sh("git rev-parse old"))
		if want := sh("git rev-parse "+base) + ".." + head; err != nil || len(got) != 1 || got[0].Range != want {
			t.Errorf("after %s: %v, %v, want %s", update, got, err, want)
		}
	}
}

func TestOnlyReplayedCommitsAreSkipped(t *testing.T) {
	dir, sh := project(t)
	sh("add a; GIT_SEQUENCE_EDITOR='echo break >>' git rebase -qif HEAD^")
	if got, err := Committed(dir); got != "" || err != nil {
		t.Errorf("replayed: %q, %v", got, err)
	}
	want := sh("add b; git rev-parse HEAD") + "^!"
	if got, err := Committed(dir); got != want || err != nil {
		t.Errorf("by hand: %q, %v, want %s", got, err, want)
	}
}

func TestAPushOfHEADIsOfTheLocalBranch(t *testing.T) {
	dir, sh := project(t)
	sh("git switch -qc work; add a")
	for _, c := range []struct{ script, want string }{{"", "work"}, {"git switch -q --detach", "main"}} {
		sh(c.script)
		got, err := Pushed(dir, "origin", "HEAD "+sh("git rev-parse HEAD")+" refs/heads/main "+sh("git rev-parse main"))
		if err != nil || len(got) != 1 || got[0].Branch != c.want {
			t.Errorf("%v, %v, want %s", got, err, c.want)
		}
	}
}
