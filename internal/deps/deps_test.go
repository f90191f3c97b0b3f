package deps

import (
	"strings"
	"testing"

	"council/internal/rig"
)

func TestSourcesComeInOrderOfNeedAndFromNowhereElse(t *testing.T) {
	dir := rig.Project(t, `put() { mkdir -p "$(dirname "$1")"; printf "${2:-x}" >"$1"; }
		put outside/key.js; put p/private/key.js
		put p/web/a.ts 'import a from "@s/a/sub"; require("out"); require("own")'
		put p/package.json '{"dependencies":{"big":"1","z":"1","../../outside":"1","../private":"1"}}'
		m=p/node_modules; put $m/big/1.js; put $m/big/2.js; put $m/z/z.js; put $m/z/z.png; put $m/unused/u.js
		put $m/.pnpm/a/node_modules/@s/a/package.json '{"version":"2","dependencies":{"b":"1"}}'; put $m/.pnpm/a/node_modules/b/b.js
		mkdir -p p/web/node_modules/@s; ln -s ../../../node_modules/.pnpm/a/node_modules/@s/a p/web/node_modules/@s/a
		ln -s ../../outside $m/out; ln -s ../private $m/own; ln -s ../../../outside/key.js $m/z/key.js
		put p/a.py 'import os, yaml'; put p/.venv/pyvenv.cfg; s=p/.venv/lib/python3/site-packages
		put $s/PyYAML-6.dist-info/RECORD 'yaml/y.py,,\n../../x.py,,'; put $s/PyYAML-6.dist-info/METADATA 'Requires-Dist: Six>1'
		put $s/yaml/y.py; put $s/six-1.dist-info/RECORD 'six.py,,'; put $s/six.py
		put p/a.go 'import "x.io/Big/sub"'; put 'mod/x.io/!big@v1.1.0/b.go'; put 'mod/x.io/!big@v1.0.0/b.go'; put out@v1/key.go
		put p/go.mod 'require (\n x.io/Big v1.0.0\n ../out v1\n)\nreplace x.io/Big => x.io/Big v1.1.0\n'
		put p/a.rs 'use my_crate::f;'; put cargo/registry/src/r/my-crate-1.0.0/lib.rs
		put p/Cargo.lock '[[package]]\nname="p"\ndependencies=["my-crate"]\n[[package]]\nname="my-crate"\nversion="1.0.0"\nsource="r"'`)
	t.Setenv("GOMODCACHE", dir+"/mod")
	t.Setenv("CARGO_HOME", dir+"/cargo")
	t.Setenv("VIRTUAL_ENV", "")
	s := Search{Project: dir + "/p", Head: dir + "/p", Changed: []string{"web/a.ts", "a.py", "a.go", "a.rs"}}
	const first = "npm/@s/a@2/package.json python/yaml/y.py go/x.io/Big@v1.1.0/b.go cargo/my-crate-1.0.0/lib.rs npm/b@/b.js python/six.py "
	for files, want := range map[int64]string{7: first + "npm/z@/z.js", 99: first + "npm/big@/1.js npm/big@/2.js npm/z@/z.js"} {
		var names []string
		for _, f := range s.Sources(Budget{Bytes: 1 << 20, Files: files}) {
			names = append(names, f.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("with room for %d files:\n got %s\nwant %s", files, got, want)
		}
	}
	if got := Installed(s.Project, s.Changed); len(got.NodeModules)+len(got.VirtualEnvs) != 3 || got.GoModules == "" || got.CargoHome == "" {
		t.Errorf("want two node_modules, an environment and two caches, got %q", got)
	}
}

func TestALinkedEnvironmentIsToldByWhatItHolds(t *testing.T) {
	t.Setenv("VIRTUAL_ENV", "")
	for target, want := range map[string]int{"envs/py312": 1, ".": 0, "private-venv": 0} {
		dir := rig.Project(t, `mkdir myvenv; cd myvenv; mkdir -p envs/py312/lib envs/py312/bin private-venv
			touch pyvenv.cfg envs/py312/pyvenv.cfg private-venv/pyvenv.cfg private-venv/.env; ln -s `+target+" .venv")
		if got := Installed(dir+"/myvenv", nil).VirtualEnvs; len(got) != want {
			t.Errorf("with a link to %s: %q", target, got)
		}
	}
}
