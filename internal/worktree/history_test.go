package worktree

import (
	"path/filepath"
	"strings"
	"testing"

	"council/internal/rig"
)

// Each build is recorded in place and in a worktree, and the worktree's record has to make the same files.
func TestBuildIsRecordedAndApplied(t *testing.T) {
	for name, c := range map[string]struct{ before, from, build, want, after string }{
		"ignored above": {"mkdir app; echo x > app/x; echo .env > .gitignore; save; echo k > app/.env", "app",
			"echo k >> .env; echo b > ../a", "a", "grep b a"},
		"excluded":         {"echo k >> .git/info/exclude; echo k > k", "", "echo k >> k; echo b > b", "b", "grep b b"},
		"tracked, ignored": {"echo a > .gitignore; save", "", "echo b > a", "a", "grep b a"},
		"submodules": {
			"repo ../in; repo ../lib; (cd ../lib; echo k > .gitignore; git submodule -q add ../in in; save); " +
				"git submodule -q add ../lib lib; git submodule -q update --init --recursive; save",
			"", "echo b >> lib/in/a; echo k > lib/k", "lib/in/a", "grep a lib/in/a; grep b lib/in/a",
		},
		"no commit inside": {"git init -q new", "", "git init -q new; echo b > new/b", "new/b", "grep b new/b"},
		"odd files": {
			"echo '* text=auto' > .gitattributes; save", "",
			`printf '\0\1' > bin; printf '\351 \r\n' > 'é x'; chmod +x bin; rm a; ln -s bin a`,
			"a bin é x", `test -x bin; test -L a; printf '\351 \r\n' | cmp - 'é x'`,
		},
		"file to folder": {"", "", "rm a; mkdir a; echo b > a/b", "a a/b", "grep b a/b"},
	} {
		for _, inPlace := range []bool{true, false} {
			t.Run(name, func(t *testing.T) {
				home := t.TempDir()
				t.Setenv("XDG_DATA_HOME", home)
				rig.Shell(t, home, "repo p; cd p; "+c.before)
				top := filepath.Join(home, "p")
				dir := filepath.Join(top, c.from)
				target := PlanTarget(dir, "council-x", inPlace)
				if err := target.Make(dir, Lineage{}); err != nil {
					t.Fatal(err)
				}
				paths, patch := recorded(t, target, c.build)
				if paths != c.want {
					t.Errorf("recorded %q, want %q", paths, c.want)
				}
				for try := range 2 {
					there := inPlace || try > 0
					if changed, err := Apply(top, []Edit{target.Edit("x", patch)}); err != nil || there != (len(changed) == 0) {
						t.Fatalf("apply %d changed %v: %v", try, changed, err)
					}
				}
				for range 2 {
					if err := target.Remove(dir); err != nil {
						t.Fatal(err)
					}
				}
				rig.Shell(t, top, c.after+`; test -z "$(git branch --list 'council/*')"`)
			})
		}
	}
}

func recorded(t *testing.T, target Target, build string) (paths, patch string) {
	t.Helper()
	h := History{Dir: target.Recorded(), Store: filepath.Join(t.TempDir(), "git")}
	start, err := h.Snapshot()
	rig.Shell(t, target.Dir, build)
	end, err2 := h.Snapshot()
	changed, err3 := h.Paths(start, end, "ADMT")
	patch, err4 := h.Diff(start, end)
	if err != nil || err2 != nil || err3 != nil || err4 != nil {
		t.Fatal(err, err2, err3, err4)
	}
	return strings.Join(changed, " "), patch
}

func TestBuilderChangesTheIgnoreRules(t *testing.T) {
	dir := t.TempDir()
	rig.Shell(t, dir, "repo .; echo secret > .gitignore; save; echo k > secret; echo n > notes")
	paths, _ := recorded(t, PlanTarget(dir, "", true), "echo notes > .gitignore; mkdir lib; echo k > lib/.env")
	if paths != ".gitignore lib/.env" {
		t.Errorf("recorded %q", paths)
	}
}

// A target without Up has a patch whose paths start in its own folder.
func TestApplyUnderAFolder(t *testing.T) {
	top := t.TempDir()
	rig.Shell(t, top, "repo .; mkdir app; echo a > app/a; save")
	target := Target{Dir: filepath.Join(top, "app")}
	_, patch := recorded(t, target, "echo b > a")
	rig.Shell(t, top, "git checkout -q .")
	if changed, err := Apply(top, []Edit{target.Edit("x", patch)}); err != nil || strings.Join(changed, " ") != "app/a" {
		t.Errorf("changed %v: %v", changed, err)
	}
}

func TestWritableRefusesEarly(t *testing.T) {
	dir := t.TempDir()
	rig.Shell(t, dir, "repo .; git branch council")
	if err := Writable(dir, false); err == nil || !strings.Contains(err.Error(), "branch council") {
		t.Error(err)
	}
	rig.Shell(t, dir, "mkdir broken; echo 'gitdir: gone' > broken/.git")
	if err := Writable(dir, true); err != nil {
		t.Errorf("a broken clone is a plain folder: %v", err)
	}
}
