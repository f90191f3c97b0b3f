package deps

import (
	"strings"
	"testing"

	"council/internal/rig"
)

func TestSourcesComeInOrderOfNeedAndFromNowhereElse(t *testing.T) {
	dir := rig.Project(t, put+`put outside/key.js; put p/private/key.js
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

func TestAnIgnoredCargoLockIsReadFromTheCheckout(t *testing.T) {
	dir := rig.Project(t, put+`put head/a.rs 'use c::f;'; put cargo/registry/src/r/c-1.0.0/lib.rs
		put p/Cargo.lock '[[package]]\nname="p"\ndependencies=["c"]\n[[package]]\nname="c"\nversion="1.0.0"\nsource="r"'
		cd p; git init -q; echo Cargo.lock >.gitignore; save`)
	t.Setenv("CARGO_HOME", dir+"/cargo")
	for _, pull := range []bool{false, true} {
		s := Search{Project: dir + "/p", Head: dir + "/head", Changed: []string{"a.rs"}, Pull: pull}
		if got := sourceNames(s); got != "cargo/c-1.0.0/lib.rs" {
			t.Errorf("%+v has %q", s, got)
		}
	}
}

func TestGoSettingsAreFoundWhereGoFindsThem(t *testing.T) {
	dir := rig.Project(t, `mkdir -p linked named go/pkg/mod .config/go 'Library/Application Support/go'
		echo "GOMODCACHE=$PWD/linked" >dotfile; echo "GOMODCACHE=$PWD/named" >other
		ln -s "$PWD/dotfile" .config/go/env; ln -s "$PWD/dotfile" 'Library/Application Support/go/env'`)
	for name, value := range map[string]string{"HOME": dir, "XDG_CONFIG_HOME": "", "GOMODCACHE": "", "GOPATH": ""} {
		t.Setenv(name, value)
	}
	for goenv, want := range map[string]string{"": "linked", dir + "/other": "named", "off": "go/pkg/mod"} {
		t.Setenv("GOENV", goenv)
		if got, _ := goCaches(); got != within(dir, want) {
			t.Errorf("with GOENV=%s the cache is %q", goenv, got)
		}
	}
}

func TestEachPythonFileGetsThePackagesOfItsOwnEnvironment(t *testing.T) {
	dir := rig.Project(t, put+`for folder in . a b; do
			s=$folder/.venv/lib/python3/site-packages; put $folder/.venv/pyvenv.cfg; put $folder/src/x.py 'import lib'
			for name in lib extra; do put $s/$name-1.dist-info/RECORD "$name.py,,"; put $s/$name.py; done
		done
		put a/src/x.py 'import lib, extra'`)
	t.Setenv("VIRTUAL_ENV", "")
	const want = "python/b/site-packages/lib.py python/a/site-packages/lib.py python/a/site-packages/extra.py python/lib.py"
	if got := sourceNames(Search{Project: dir, Head: dir, Changed: []string{"a/src/x.py", "b/src/x.py", "src/x.py"}}); got != want {
		t.Errorf("got %s", got)
	}
}
