package worktree

import (
	"slices"
	"testing"

	"council/internal/rig"
)

func TestWhatAWorktreeGetsOfUncommittedWork(t *testing.T) {
	for name, c := range map[string]struct{ work, check string }{
		"a secret that is no longer tracked": {
			"echo x >.env; save; git rm -q --cached .env a; echo .env >.gitignore; echo KEY=real >.env; echo kept >a",
			"test ! -e .env; grep kept a",
		},
		"a submodule at another commit": {
			"repo ../lib; git submodule -q add ../lib lib; save; cd lib; git checkout -q --detach; echo new >b; save; echo edit >a",
			"grep new lib/b; grep edit lib/a",
		},
		"a submodule that is only staged": {
			"repo ../lib; git submodule -q add ../lib lib; echo edit >lib/a; echo x >lib/.env; repo clone; git add clone",
			"grep edit lib/a; test ! -e lib/.env; test -e clone/a",
		},
		"a link that leads out through another": {`ln -s "$HOME" data; save; ln -s data/today now`, "test ! -L now"},
		"a link in place of a folder": {
			"mkdir d; echo x >d/a; save; mv d ../moved; ln -s ../moved d; git add -A",
			`test "$(readlink d)" = ../moved`,
		},
		"untracked links": {
			`mkdir d; ln -s "$PWD/a" d/full; ln -s "$PWD/later" soon; ln -s ../a d/near; ln -s "$HOME" out; ln -s .. up`,
			`test "$(readlink d/full) $(readlink soon) $(readlink d/near)" = "../a later ../a"; test ! -L out; test ! -L up`,
		},
		"an unreadable file": {"echo x >locked; chmod 0 locked; echo new >z; chmod +x z", "grep new z; test -x z"},
	} {
		t.Run(name, func(t *testing.T) {
			top := rig.Project(t, "repo .; "+c.work)
			target := PlanTarget(top, "council-x", false)
			rig.Must(t, target.Make(top, Lineage{}))
			rig.Shell(t, target.Root, c.check)
		})
	}
}

func TestASecondTryStartsFromTheFilesAsTheyAreThen(t *testing.T) {
	top := rig.Project(t, "repo .; echo x >dropped")
	target := PlanTarget(top, "council-x", false)
	rig.Must(t, target.Make(top, Lineage{}))
	rig.Shell(t, top, "rm dropped; echo committed >b; save; echo edit >a")
	rig.Must(t, target.Make(top, Lineage{}))
	rig.Shell(t, target.Root, "grep committed b; grep edit a; test ! -e dropped")
}

func TestWhatAWorktreeLacksIsNamed(t *testing.T) {
	top := rig.Project(t, `repo .; repo ../lib; git submodule -q add ../lib lib; echo '*.log' >.gitignore; save
		echo x | tee new b.log .env lib/.notes >lib/new; ln -s .. up; ln -s a near; repo clone; echo '# Council report: FAIL' >out.md`)
	got, err := LeftOut(top)
	if slices.Sort(got); err != nil || !slices.Equal(got, []string{".env", "clone", "lib/.notes", "up"}) {
		t.Errorf("%v: %q", err, got)
	}
}
