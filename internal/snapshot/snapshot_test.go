package snapshot

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"council/internal/git"
	"council/internal/rig"

	"github.com/google/go-cmp/cmp"
)

// holds lists each file and link under dir with what reading it gives.
func holds(t *testing.T, dir string) (files []string) {
	t.Helper()
	err := walk(dir, nil, func(path string, info fs.FileInfo) error {
		if text, _ := os.ReadFile(filepath.Join(dir, path)); !info.IsDir() {
			files = append(files, path+"="+strings.TrimSpace(string(text)))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestASnapshotIsOfItsTreeAndLeadsNowhere(t *testing.T) {
	project := rig.Project(t, `git init -q lib; cd lib; echo old >l; echo key >.gitignore; git add .; git commit -qm l; cd ..
		echo outside >outside; git init -q p; cd p; git submodule add -q ../lib lib
		mkdir .tool src; echo hook >.tool/s; echo twin >.tool.inert; echo committed >src/a; echo secret >.gitignore
		ln -s src/a in; ln -s ../outside out; ln -s "$PWD/src/a" absolute; ln -s .git/config git; ln -s secret ignored
		ln -s .. src/up; ln -s src/up/../outside chain
		git add .; git commit -qm one
		echo staged >src/a; git add src/a; echo saved >src/a; echo new >new; echo x >secret; echo x >lib/key; echo edited >lib/l
		printf '#!/bin/sh\ntouch ../ran\n' >.git/hooks/post-index-change; chmod +x .git/hooks/post-index-change`) + "/p"
	before := holds(t, filepath.Dir(project))
	for tree, want := range map[git.Tree]string{
		{}:               "in=saved lib/.gitignore=key lib/l=edited new=new src/a=saved src/up=",
		{Index: true}:    "in=staged lib/.gitignore=key lib/l=old src/a=staged src/up=",
		{Commit: "HEAD"}: "in=committed lib/.gitignore=key lib/l=old src/a=committed src/up=",
	} {
		root, lacks, err := Spec{Project: project, Tree: tree, Settings: []string{".tool", ".absent"}}.Take()
		if err != nil {
			t.Fatal(err)
		}
		got := slices.DeleteFunc(holds(t, root), func(file string) bool { return strings.HasPrefix(file, ".gitmodules=") })
		if diff := cmp.Diff(strings.Fields(".gitignore=secret .tool.inert.inert=twin .tool.inert/s=hook "+want), got); diff != "" {
			t.Errorf("%+v: %s", tree, diff)
		}
		if diff := cmp.Diff(strings.Fields("absolute chain git ignored out"), lacks); diff != "" {
			t.Errorf("%+v lacks: %s", tree, diff)
		}
		if got := Path(root, "./.tool/s") + " " + Path(root, "src/a"); got != ".tool.inert/s src/a" {
			t.Errorf("found %s", got)
		}
		rig.Shell(t, root, "echo spoiled >>src/a")
		if err := Remove(root); err != nil {
			t.Fatal(err)
		}
		if _, err := os.Stat(root); err == nil {
			t.Error("the snapshot is still there")
		}
	}
	if err := Remove(project); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(before, holds(t, filepath.Dir(project))); diff != "" {
		t.Errorf("the user's files changed: %s", diff)
	}
}

func TestASnapshotOfACommitIsWholeInASparseCheckout(t *testing.T) {
	project := rig.Project(t, "git init -q; mkdir a b; echo 1 >a/f; echo 2 >b/f; save; git sparse-checkout set a")
	for _, tree := range []git.Tree{{Commit: "HEAD"}, {Index: true}} {
		root, _, err := Spec{Project: project, Tree: tree}.Take()
		if err != nil {
			t.Fatal(err)
		}
		if got := holds(t, root); !slices.Equal(got, []string{"a/f=1", "b/f=2"}) {
			t.Errorf("%+v holds %v", tree, got)
		}
	}
}

func TestASparseWorkingTreesSnapshotHasTheChangedFiles(t *testing.T) {
	project := rig.Project(t, `git init -q; mkdir a b; echo 1 >a/f; echo 2 | tee b/f b/g >a/gone; save
		git sparse-checkout set a; rm a/gone`)
	root, _, err := Spec{Project: project, Changed: []string{"a/gone", "b/f"}}.Take()
	if err != nil {
		t.Fatal(err)
	}
	if got := holds(t, root); !slices.Equal(got, []string{"a/f=1", "b/f=2"}) {
		t.Errorf("it holds %v", got)
	}
}

func TestASnapshotDownloadsNoLFSFile(t *testing.T) {
	project := rig.Project(t, `git init -q; echo pointer >big; touch -t 202001010000 big; git add big; echo 'big filter=lfs' >.gitattributes
		git add .gitattributes; git commit -qm one
		git config filter.lfs.process false; git config filter.lfs.smudge false; git config filter.lfs.required true`)
	root, _, err := Spec{Project: project, Tree: git.Tree{Commit: "HEAD"}}.Take()
	if err != nil {
		t.Fatal(err)
	}
	if got := holds(t, root); !slices.Contains(got, "big=pointer") {
		t.Errorf("it holds %v", got)
	}
}

func TestAWatchSeesARefInAReftable(t *testing.T) {
	w, file := Watch{Dir: rig.Project(t, "mkdir -p .git/reftable"), Plain: true}, filepath.Join(t.TempDir(), "watch")
	if err := w.Save(file); err != nil {
		t.Fatal(err)
	}
	rig.Shell(t, w.Dir, "touch .git/reftable/tables.list")
	if paths, _, err := w.Changes(file, 9); len(paths) != 1 {
		t.Errorf("got %v, %v", paths, err)
	}
}

func TestASnapshotHoldsNoSnapshot(t *testing.T) {
	project := rig.Project(t, "git init -q; echo 1 >f")
	t.Setenv("XDG_DATA_HOME", project)
	for range 2 {
		root, _, err := Spec{Project: project}.Take()
		if err != nil {
			t.Fatal(err)
		}
		if got := holds(t, root); !slices.Equal(got, []string{"f=1"}) {
			t.Errorf("it holds %v", got)
		}
	}
}

func TestAWatchNamesEachChange(t *testing.T) {
	w, file := Watch{Dir: rig.Project(t, `mkdir a a-b z; touch a/f a.go a0 a-b/f z/f 'q"<' é`)}, filepath.Join(t.TempDir(), "watch")
	_ = os.WriteFile(filepath.Join(w.Dir, "\x80"), nil, 0o600) // macOS takes no such name
	expect := func(few int, want string) {
		t.Helper()
		if paths, more, err := w.Changes(file, few); fmt.Sprint(paths, more, err) != want {
			t.Errorf("got %v %d %v, want %s", paths, more, err, want)
		}
	}
	if err := w.Save(file); err != nil {
		t.Fatal(err)
	}
	expect(9, "[] 0 <nil>")

	// A turn that format 1 left in flight has a marshalled map.
	var stamps map[string]string
	saved, _ := os.ReadFile(file)
	if err := json.Unmarshal(saved, &stamps); err != nil {
		t.Fatal(err)
	}
	if marshalled, err := json.Marshal(stamps); err != nil || string(marshalled) != strings.ReplaceAll(string(saved), `\ufffd`, "\ufffd") {
		t.Errorf("saved %s, not %s: %v", saved, marshalled, err)
	}

	rig.Shell(t, w.Dir, "echo x >a.go; rm -r a-b é; touch a/g")
	expect(9, "[a-b/ a-b/f a.go a/g é] 0 <nil>")
	expect(2, "[a-b/ a-b/f] 3 <nil>")
	if err := os.Truncate(file, int64(len(saved)/2)); err != nil {
		t.Fatal(err)
	}
	expect(9, "[] 0 <nil>")
}

func TestASnapshotInAHookIsOfTheHooksIndex(t *testing.T) {
	project := rig.Project(t, "repo .; echo b >a; export GIT_INDEX_FILE=.git/next; git add a; echo c >a")
	t.Setenv("GIT_INDEX_FILE", project+"/.git/next")
	root, _, err := Spec{Project: project, Tree: git.Tree{Index: true}}.Take()
	rig.Must(t, err)
	if got := holds(t, root); !slices.Equal(got, []string{"a=b"}) {
		t.Errorf("it holds %v", got)
	}
}

func TestNeitherANULNorANewNameUnmasksAKey(t *testing.T) {
	project := rig.Project(t, `git init -q; printf 'pg://app:hunter2@db.corp.net/\n\0' >log; echo PASS=hunter2 >prod.conf; save`)
	root, _, err := Spec{Project: project, OldNames: map[string]string{"prod.conf": "prod.env"}}.Take()
	rig.Must(t, err)
	if got := holds(t, root); len(got) != 2 || strings.Contains(fmt.Sprint(got), "hunter2") {
		t.Errorf("it holds %q", got)
	}
}
