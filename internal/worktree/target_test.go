package worktree

import (
	"path/filepath"
	"slices"
	"testing"

	"council/internal/rig"
)

func TestABuildFromAHookLeavesTheRepositoryAlone(t *testing.T) {
	top := rig.Project(t, "repo ../lib; repo .; git submodule -q add ../lib lib; save; echo s >staged; git add staged")
	was := everything(t, top+"/.git")
	t.Setenv("GIT_DIR", top+"/.git")
	t.Setenv("GIT_INDEX_FILE", top+"/.git/index")
	t.Setenv("GIT_OBJECT_DIRECTORY", top+"/.git/objects")
	target := PlanTarget(top, "council-x", false)
	rig.Must(t, target.Make(top, Lineage{}))
	edit := editIn(t, target.Root, func() { rig.Shell(t, target.Root, "test -e staged; echo b >>a; echo b >>lib/a") })
	changed, err := Apply(top, []Edit{edit})
	rig.Must(t, err, target.Remove(top))
	if !slices.Equal(changed, []string{"a", "lib/a"}) {
		t.Errorf("changed %q", changed)
	}
	for name, is := range everything(t, top+"/.git") {
		if is != was[name] && !isFolder(name) && filepath.Base(name) != "packed-refs" { // git writes that as it deletes the branch
			t.Errorf("%s was written", name)
		}
	}
}

func TestAWorktreeGetsLFSFilesAndItsCheckoutHook(t *testing.T) {
	top := rig.Project(t, `git init -q; git config filter.lfs.clean 'sed s/content/pointer/'
		git config filter.lfs.smudge 'sed s/pointer/content/'; echo 'big filter=lfs' >.gitattributes; echo content >big; save
		printf '#!/bin/sh\ntouch ready\n' >.git/hooks/post-checkout; chmod +x .git/hooks/post-checkout`)
	target := PlanTarget(top, "council-x", false)
	rig.Must(t, target.Make(top, Lineage{}))
	rig.Shell(t, target.Root, "git show HEAD:big | grep pointer; grep content big; test -e ready")
}

func TestAWorktreeIsMadeAfterAFailedCheckout(t *testing.T) {
	top := rig.Project(t, `git init -q; echo 'big filter=lfs' >.gitattributes; echo content >big; save
		git config filter.lfs.smudge false; git config filter.lfs.required true`)
	target := PlanTarget(top, "council-x", false)
	if target.Make(top, Lineage{}) == nil {
		t.Fatal("the checkout did not fail")
	}
	rig.Shell(t, top, "git config --remove-section filter.lfs")
	rig.Must(t, target.Make(top, Lineage{}))
	rig.Shell(t, target.Root, "grep content big; git branch --show-current | grep council/x")
}

func TestASubmoduleGetsItsCheckoutHook(t *testing.T) {
	top := rig.Project(t, `repo ../lib; repo .; git submodule -q add ../lib lib; save; mkdir -p ../template/hooks
		printf '#!/bin/sh\ntouch ready\n' >../template/hooks/post-checkout; chmod +x ../template/hooks/post-checkout`)
	t.Setenv("GIT_TEMPLATE_DIR", filepath.Join(top, "../template"))
	target := PlanTarget(top, "council-x", false)
	rig.Must(t, target.Make(top, Lineage{}))
	rig.Shell(t, target.Root, "test -e lib/ready")
}
