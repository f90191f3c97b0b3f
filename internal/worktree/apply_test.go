package worktree

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"council/internal/git"
	"council/internal/rig"
)

// editIn records what build does to dir, as a run would.
func editIn(t *testing.T, dir string, build func()) Edit {
	t.Helper()
	h := History{Dir: dir, Store: filepath.Join(t.TempDir(), "git")}
	start, err := h.Snapshot()
	build()
	end, err2 := h.Snapshot()
	patch, err3 := h.Diff(start, end)
	base, err4 := h.Base(start, end)
	rig.Must(t, err, err2, err3, err4)
	return Edit{Patch: []byte(patch), Base: base}
}

// everything describes each file, link and folder in dir, with its mode.
func everything(t *testing.T, dir string) map[string]string {
	t.Helper()
	all := map[string]string{}
	rig.Must(t, filepath.WalkDir(dir, func(name string, e fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := e.Info()
		v, _ := readState(name) // a folder has no content
		all[name] = fmt.Sprint(info.Mode(), v.content)
		return err
	}))
	return all
}

func TestApplyMerges(t *testing.T) {
	const (
		helpers = `umask 022; sub() { sed "$1" $2 > ../new; cat ../new > $2; }; mode() { ls -ld $1 | grep "^$2"; }
			is() { printf "$2" | cmp - $1; }; crlf() { printf '1\r\n2\r\n3\r\n4\r\n' > n; }; `
		twins = `for s in staging production; do printf "$s\na\nb\nc\nreplicas 1\nd\ne\nf\n"; done > n`
	)
	// before happens in both copies. Builds are separated by "|". A case has either a conflict or a test for afterwards.
	for name, c := range map[string]struct{ before, builds, user, conflict, after string }{
		"twin block": {
			twins, "sub 5s/1/0/ n", "sub 2s/a/A/ n", "", `test "$(sed -n '2p;5p;13p' n | xargs)" = 'A replicas 0 replicas 1'`,
		},
		"twin block, same line": {twins, "sub 5s/1/0/ n", "sub 5s/1/2/ n", "n", ""},
		"twin has the change": {
			twins + "; sub 13s/1/0/ n", "sub 5s/1/0/ n", "sub 2s/a/A/ n", "", "! grep 'replicas 1' n",
		},
		"private file": {
			"", "sub s/1/one/ n; chmod +x n", "sub s/4/four/ n; chmod 600 n", "", `mode n -rwx------; is n 'one\n2\n3\nfour\n'`,
		},
		"new private file":  {"", "echo k > k; chmod 600 k", "", "", "mode k -rw-------"},
		"user's executable": {"", "sub s/1/one/ n", "chmod 750 n", "", "mode n -rwxr-x---; grep one n"},
		"only the mode":     {"chmod +x n", "chmod -x n", "sub s/4/four/ n", "", "mode n -rw-r--r--; grep four n"},
		"user has CRLF":     {"", "sub s/1/one/ n", "crlf; sub s/4/four/ n", "", `is n 'one\r\n2\r\n3\r\nfour\r\n'`},
		"user has LF":       {"crlf", "sub s/1/one/ n", "seq 4 > n", "", `is n 'one\n2\n3\n4\n'`},
		"autocrlf": {
			"git config core.autocrlf true; crlf", "seq 5 > n", "sub s/1/one/ n", "", `is n 'one\r\n2\r\n3\r\n4\r\n5\r\n'`,
		},
		"eol attribute": {
			"echo 'n eol=crlf' > .gitattributes; crlf", "echo 5 >> n", "", "", `is n '1\r\n2\r\n3\r\n4\r\n5\r\n'`,
		},
		"build mends line ends":  {"echo '* text' > .gitattributes; crlf", "seq 4 > n", "", "", `is n '1\n2\n3\n4\n'`},
		"deleted, user has CRLF": {"", "rm n", "crlf", "", "test ! -e n"},
		"renamed and edited": {
			"", "mkdir d; mv n d/m", "sub s/4/four/ n; chmod 600 n", "", "test ! -e n; grep four d/m; mode d/m -rw-------",
		},
		"renamed onto the user's":   {"", "mv n m", "echo mine > m", "m", ""},
		"renamed, user deleted":     {"", "mv n m", "rm n", "n", ""},
		"empty files are no rename": {": > e", "rm e; : > keep", "echo code > e", "e", ""},
		"deleted and edited":        {"", "rm n; echo b > a", "echo 5 >> n", "n", ""},
		"binary":                    {`printf '\0\n1\n2\n3\n' > n`, `printf 4 >> n`, `printf '\0x\n1\n2\n3\n' > n`, "n", ""},
		"link":                      {"ln -s a l", "rm l; ln -s n l", "rm l; ln -s m l", "l", ""},
		"file became a link":        {"", "echo 5 >> n", "mv n m; ln -s m n", "n", ""},
		"folder is a link":          {"", "mkdir d; echo x > d/x", "mkdir ../out; ln -s ../out d", "d", ""},
		"folder to file":            {"mkdir d; echo x > d/x", "rm -r d; echo f > d", "mkdir d/empty", "", "grep f d"},
		"file in the folder": {
			"mkdir d; echo x > d/x", "rm -r d; echo f > d; echo b > a", "echo mine > d/mine", "d/mine", "",
		},
		"ignored file in the way": {"", "echo x > x; echo b > a", "echo x > .gitignore; echo mine > x", "x", ""},
		"follow-up on two applied": {
			"", "sub s/1/one/ n|sub s/one/uno/ n|echo b > a", "sub s/1/uno/ n", "", "grep uno n; grep b a",
		},
		"both added, unlike":       {"", "echo x > x", "echo y > x", "x", ""},
		"both added, alike":        {"", "echo x > x; chmod +x x", "echo x > x", "", "test -x x"},
		"only made private":        {"", "echo 5 >> n", "chmod 600 n", "", "mode n -rw-------; grep 5 n"},
		"deleted, became link":     {"printf a > n", "rm n", "rm n; ln -s a n", "n", ""},
		"renamed, same line":       {"seq 20 > n", "sub s/^1$/one/ n; mv n m", "sub s/^1$/uno/ n", "n", ""},
		"empty, user deleted":      {": > n", "echo x > n", "rm n", "n", ""},
		"last file of a folder":    {"mkdir d; echo x > d/x", "rm d/x", "", "", "test ! -e d"},
		"follow-up, user reverted": {"", "sub s/1/one/ n|echo b > a", "sub s/1/uno/ n", "n", ""},
		"follow-up undoes":         {"", "echo x > x|rm x", "echo x > x", "", "test ! -e x"},
	} {
		t.Run(name, func(t *testing.T) {
			home := t.TempDir()
			top, tree := filepath.Join(home, "p"), filepath.Join(home, "tree")
			rig.Shell(t, home, helpers+"repo p; cd p; seq 4 > n\n"+c.before+"\ncp -Rp . ../tree\n"+c.user)
			var changes []Edit
			for build := range strings.SplitSeq(c.builds, "|") {
				changes = append(changes, editIn(t, tree, func() { rig.Shell(t, tree, helpers+build) }))
			}
			was := everything(t, top)
			_, err := Apply(top, changes)
			if c.conflict != "" {
				if !errors.Is(err, conflictIn(c.conflict)) || !maps.Equal(was, everything(t, top)) {
					t.Errorf("want a conflict in %s and no change, got %v", c.conflict, err)
				}
				return
			}
			rig.Must(t, err)
			rig.Shell(t, top, helpers+c.after)
			if changed, err := Apply(top, changes); err != nil || len(changed) > 0 {
				t.Errorf("a second apply changed %v: %v", changed, err)
			}
		})
	}
}

// Files of few distinct lines are where a patch slides to the wrong place.
func TestApplyAgreesWithMergeFile(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	edited := func(lines []string) []string {
		lines = slices.Clone(lines)
		for range 1 + random.IntN(2) {
			at := random.IntN(len(lines))
			lines = slices.Replace(lines, at, at+random.IntN(2), []string{"", "a\n", "b\n", "x\n"}[random.IntN(4)])
		}
		return lines
	}
	sides, tree, top := t.TempDir(), t.TempDir(), t.TempDir()
	write := func(dir, name string, lines []string) {
		rig.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(strings.Join(lines, "")), 0o600))
	}
	const cases = 60
	theirs := make([][]string, cases)
	want, conflicts := map[string]string{}, []string{}
	for i := range cases {
		name := fmt.Sprintf("f%02d", i)
		base := slices.Repeat([]string{"a\n", "b\n", "a\n", "c\n"}[:2+random.IntN(3)], 3+random.IntN(4))
		ours := edited(base)
		theirs[i] = edited(base)
		write(tree, name, base)
		write(top, name, ours)
		write(sides, name, theirs[i])
		merged, err := git.At(top).Output("merge-file", "-p", name, filepath.Join(tree, name), filepath.Join(sides, name))
		if want[name] = merged; err != nil {
			want[name], conflicts = strings.Join(theirs[i], ""), append(conflicts, name)
		}
	}
	changes := []Edit{editIn(t, tree, func() { rig.Shell(t, tree, "cp "+sides+"/* .") })}
	was := everything(t, top)
	if _, err := Apply(top, changes); !errors.Is(err, conflictIn(conflicts...)) || !maps.Equal(was, everything(t, top)) {
		t.Fatalf("want conflicts in %v and no change, got %v", conflicts, err)
	}
	for _, name := range conflicts {
		write(top, name, []string{want[name]})
	}
	for _, again := range []bool{false, true} {
		changes[0].Applied = again
		if _, err := Apply(top, changes); err != nil && (!again || !errors.As(err, new(ConflictError))) {
			t.Fatal(err)
		}
		for name, merged := range want {
			if got, _ := os.ReadFile(filepath.Join(top, name)); string(got) != merged {
				t.Errorf("%s is %q, want %q (applied before: %v)", name, got, merged, again)
			}
		}
	}
}

func TestApplyWithoutAStoredBase(t *testing.T) {
	home := t.TempDir()
	top, tree := filepath.Join(home, "p"), filepath.Join(home, "tree")
	rig.Shell(t, home, "repo p; cd p; seq 4 > n; save; seq 5 > loose; cp -R . ../tree; seq 0 4 > n; seq 0 5 > loose")
	changes := []Edit{{Patch: editIn(t, tree, func() { rig.Shell(t, tree, "echo x >> n; echo x >> loose") }).Patch}}
	was := everything(t, top)
	_, err := Apply(top, changes)
	if err == nil || !strings.Contains(err.Error(), "no copy of loose") || !maps.Equal(was, everything(t, top)) {
		t.Fatalf("want a refusal and no change, got %v", err)
	}
	rig.Shell(t, top, "seq 5 > loose")
	for _, want := range []string{"loose n", ""} {
		if changed, err := Apply(top, changes); err != nil || strings.Join(changed, " ") != want {
			t.Errorf("changed %v, want %q: %v", changed, want, err)
		}
	}
	rig.Shell(t, top, "(seq 0 4; echo x) | cmp - n")
}

func TestFailedUpdateIsUndone(t *testing.T) {
	for _, meanwhile := range []string{"echo saved > n", "echo saved > z"} {
		top, tree := t.TempDir(), t.TempDir()
		rig.Shell(t, top, "echo a > a; echo n > n; cp a n "+tree)
		change := editIn(t, tree, func() { rig.Shell(t, tree, "rm a; mkdir -p a/b; echo c > a/b/c; echo m > n; echo z > z") })
		u, err := planUpdate(top, top, []Edit{change})
		rig.Must(t, err)
		rig.Shell(t, top, meanwhile)
		was := everything(t, top)
		if err := u.write(); err == nil || !maps.Equal(was, everything(t, top)) {
			t.Errorf("after %q: %v, and the files are %v", meanwhile, err, everything(t, top))
		}
	}
}

// A kill can come between any two steps.
func TestAnUpdateNeverLeavesTheUsersWorkOutOfPlace(t *testing.T) {
	top := rig.Project(t, "mkdir d; seq 9 > d/n; seq 20 40 > a")
	change := editIn(t, top, func() { rig.Shell(t, top, "seq 10 > d/n; mv a z") })
	rig.Shell(t, top, "seq 9 > d/n; mv z a; echo mine >> a")
	u, err := planUpdate(top, top, []Edit{change})
	s := &swap{update: u, spares: map[string]string{}}
	paths := s.ordered()
	rig.Must(t, err, s.stage(paths))
	for _, path := range paths {
		rig.Must(t, s.step(path))
		rig.Shell(t, top, "test -f d/n; cat ? 2>/dev/null | grep mine; ls d/.council-apply-*")
	}
	rig.Shell(t, top, "echo saved > d/n")
	if s.rollBack() == nil {
		t.Error("the rollback did not report the file that was saved meanwhile")
	}
	rig.Shell(t, top, "grep saved d/n; grep mine a; test ! -e z")
}

func TestUnrecordedTellsWorkFromCaches(t *testing.T) {
	top := t.TempDir()
	t.Setenv("XDG_DATA_HOME", t.TempDir())
	rig.Shell(t, top, `repo .; printf '%s\n' lib build target env .env node_modules '*.pyc' > .gitignore
		mkdir app; touch Cargo.toml app/main.c; save`)
	target := PlanTarget(top, "council-x", false)
	rig.Must(t, target.Make(top, Lineage{}))
	rig.Shell(t, target.Root, `mkdir -p src/lib src/build target/debug env node_modules/x
		touch .env src/lib/retry.py src/lib/retry.pyc src/build/x.py target/debug/x env/pyvenv.cfg node_modules/x/a node_modules/x/b
		touch app/CMakeCache.txt app/.env`)
	work, caches, err := target.Unrecorded()
	const want = "[.env app/.env src/build/x.py src/lib/retry.py] [env node_modules src/lib/retry.pyc target] <nil>"
	if got := fmt.Sprint(work, caches, err); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestASecondApplyLeavesAPartlyUndoneFileAlone(t *testing.T) {
	top := rig.Project(t, "seq 9 > n")
	edit := editIn(t, top, func() { rig.Shell(t, top, "seq 0 10 > n") })
	edit.Applied = true
	rig.Shell(t, top, "seq 10 > n")
	if changed, err := Apply(top, []Edit{edit}); !errors.Is(err, conflictIn("n")) {
		t.Errorf("changed %v: %v", changed, err)
	}
}
