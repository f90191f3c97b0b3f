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
