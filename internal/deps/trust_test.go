package deps

import (
	"strings"
	"testing"

	"council/internal/rig"
)

const put = `put() { mkdir -p "$(dirname "$1")"; printf "${2:-x}" >"$1"; }
`

func sourceNames(s Search) string {
	var names []string
	for _, f := range s.Sources(Budget{Bytes: 1 << 20, Files: 99}) {
		names = append(names, f.Name)
	}
	return strings.Join(names, " ")
}

func TestAChangeCannotChooseFromWhatProjectsShare(t *testing.T) {
	dir := rig.Project(t, put+`put env/pyvenv.cfg; s=env/lib/python3/site-packages
		for name in old mine private; do
			put mod/x.io/$name@v1.0.0/a.go; put cargo/registry/src/r/$name-1.0.0/a.rs
			put $s/$name-1.dist-info/RECORD "$name.py,,"; put $s/$name.py
		done
		uses() {
			top=$1; shift; put $top/Cargo.lock '[[package]]\nname="p"\ndependencies=["old","mine","private"]\n'
			for name; do
				echo "require x.io/$name v1.0.0" >>$top/go.mod; echo "import $name" >>$top/a.py
				printf '[[package]]\nname="%s"\nversion="1.0.0"\nsource="r"\ndependencies=["private"]\n' $name >>$top/Cargo.lock
			done
		}
		uses base old; uses p mine; uses head old mine private; put head/requirements.txt private; put head/a.rs 'use old::f;'
		put swap/go.mod 'require x.io/old v1.0.0\nreplace x.io/old => x.io/private v1.0.0\n'; put swap/Cargo.lock '#'`)
	t.Setenv("GOMODCACHE", dir+"/mod")
	t.Setenv("CARGO_HOME", dir+"/cargo")
	t.Setenv("VIRTUAL_ENV", dir+"/env")
	const old = "python/old.py cargo/old-1.0.0/a.rs go/x.io/old@v1.0.0/a.go"
	for _, c := range []struct {
		name, project, head string
		pull                bool
		want                string
	}{
		{"a range", "p", "head", false, "python/mine.py " + old + " go/x.io/mine@v1.0.0/a.go cargo/mine-1.0.0/a.rs"},
		{"a pull request", "p", "head", true, old},
		{"a pull request that is checked out", "head", "head", true, old},
		{"a replacement", "p", "swap", false, "python/mine.py python/old.py"},
	} {
		s := Search{Project: dir + "/" + c.project, Head: dir + "/" + c.head, Changed: []string{"a.py", "a.rs"}, Pull: c.pull}
		s.Base = map[string]string{}
		for _, name := range s.BaseFiles() {
			s.Base[name] = read(dir+"/base", name)
		}
		if got := sourceNames(s); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestAPullRequestsLockInTheCheckoutChoosesNothing(t *testing.T) {
	for name, place := range map[string]string{
		"a tracked lock":  "mkdir d; mv lock d/Cargo.lock",
		"a linked lock":   "mkdir d; ln -s ../lock d/Cargo.lock",
		"a linked folder": "mkdir e; mv lock e/Cargo.lock; ln -s e d",
	} {
		dir := rig.Project(t, put+`put head/d/a.rs 'use c::f;'; put cargo/registry/src/r/c-1.0.0/lib.rs
			put p/lock '[[package]]\nname="p"\ndependencies=["c"]\n[[package]]\nname="c"\nversion="1.0.0"\nsource="r"'
			cd p; git init -q; `+place+"; save")
		t.Setenv("CARGO_HOME", dir+"/cargo")
		for pull, want := range map[bool]string{false: "cargo/c-1.0.0/lib.rs", true: ""} {
			if got := sourceNames(Search{Project: dir + "/p", Head: dir + "/head", Changed: []string{"d/a.rs"}, Pull: pull}); got != want {
				t.Errorf("%s, with Pull %v: got %q, want %q", name, pull, got, want)
			}
		}
	}
}

func TestAGitCheckoutIsToldByItsRepositoryAndCommit(t *testing.T) {
	for source, want := range map[string]bool{
		"git+https://example.invalid/me/my-dep#4355e2b99":                 true,
		"git+ssh://git@example.invalid/me/My-Dep.git?branch=a/b#4355e2b9": true,
		"git+https://example.invalid/me/my-dep/#4355e2b99":                true,
		"git+https://example.invalid/me/my#4355e2b99":                     false,
		"git+https://example.invalid/me/my-dep#0355e2b99":                 false,
		"registry+https://example.invalid/my-dep":                         false,
	} {
		if got := (crate{Source: source}).isAt("git/checkouts/my-dep-395244c67b6c0159/4355e2b"); got != want {
			t.Errorf("%s: %v", source, got)
		}
	}
}

func TestAMovedFileKeepsWhatItHadInTheBase(t *testing.T) {
	dir := rig.Project(t, put+`put mod/x.io/a@v1.0.0/a.go; put base/old/go.mod 'require x.io/a v1.0.0\n'; mkdir head; cp -r base/old head/new`)
	t.Setenv("GOMODCACHE", dir+"/mod")
	s := Search{Project: dir + "/head", Head: dir + "/head", Changed: []string{"new/go.mod"}, Pull: true}
	s.OldNames, s.Base = map[string]string{"new/go.mod": "old/go.mod"}, map[string]string{}
	for _, name := range s.BaseFiles() {
		s.Base[name] = read(dir+"/base", name)
	}
	if got := sourceNames(s); got != "go/x.io/a@v1.0.0/a.go" {
		t.Errorf("got %q", got)
	}
}
