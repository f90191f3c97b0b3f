package sandbox

import (
	"os/exec"
	"path/filepath"
	"testing"

	"council/internal/record"
	"council/internal/rig"
)

// projects each have one test, which needs a dependency that only the user's checkout has.
var projects = []struct{ tool, sources, install, test string }{
	{"go", `printf 'module m\ngo 1.24\n' > go.mod
		printf 'package m\nimport ("net/http"; "net/http/httptest"; "testing")
		func TestA(t *testing.T) { if _, err := http.Get(httptest.NewServer(nil).URL); err != nil { t.Fatal(err) } }' > m_test.go`,
		"go test", "go test -count=1 -run TestA"},
	{"node", `echo {} > package.json; echo 'require("assert").equal(require("dep"), 1)' > a.test.js`,
		"mkdir -p node_modules/dep; echo 'module.exports = 1' > node_modules/dep/index.js", "node --test"},
	{"python3", `printf 'import unittest, dep\nclass A(unittest.TestCase):\n def test(self): assert dep.x' > test_a.py`,
		"python3 -m venv --without-pip .venv; echo x = 1 > $(echo .venv/lib/*/site-packages)/dep.py", "python -m unittest test_a"},
}

func eachProject[T interface {
	testing.TB
	Run(string, func(T)) bool
}](t T, use func(t T, b Box, job Job)) {
	needed(t)
	for _, p := range projects {
		t.Run(p.tool, func(t T) {
			if _, err := exec.LookPath(p.tool); err != nil {
				t.Skip(err)
			}
			project, _ := filepath.EvalSymlinks(t.TempDir())
			tree := t.TempDir()
			rig.Shell(t, tree, p.sources)
			rig.Shell(t, project, p.sources+"\n"+p.install)
			use(t, New(t.Context(), Project{Top: project}, tree), Job{Tree: tree, Script: p.test})
		})
	}
}

func TestAProjectsOwnTestRuns(t *testing.T) {
	eachProject(t, func(t *testing.T, b Box, job Job) {
		t.Helper()
		if r := run(t, b, job); r.Exit != 0 {
			t.Errorf("%+v", r)
		}
	})
}

func TestCargosGitDependenciesComeWithoutCredentials(t *testing.T) {
	needed(t)
	if err := exec.CommandContext(t.Context(), "cargo", "-V").Run(); err != nil {
		t.Skip(err)
	}
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	t.Setenv("CARGO_HOME", dir+"/cargo")
	t.Setenv("CARGO_NET_OFFLINE", "false") // the repositories are this test's directories
	rig.Shell(t, dir, `top=$PWD
		crate() { mkdir -p $top/$1/src; cd $top/$1; touch src/lib.rs; printf '[package]\nname="%s"\nversion="1.0.0"\n' $1 > Cargo.toml; }
		needs() { printf '[dependencies]\n%s={git="file://%s"}\n' $1 $top/$1 >> Cargo.toml; cargo fetch -q; }
		crate sub; git init -q; save; crate private; git init -q; save
		crate dep; git init -q; git submodule -q add file://$top/sub sub; save
		crate other; needs private; crate p; needs dep
		cd $top; cp -r p tree; rm -rf dep sub private
		for repo in cargo/git/db/dep-* $(find cargo/git/checkouts -name .git -type d); do
			git config -f $repo/config remote.up.url https://me:hunter2@example.invalid/dep; echo hunter2 >> $repo/FETCH_HEAD
		done; echo '# hunter2' > cargo/credentials.toml`)
	b := New(t.Context(), Project{Top: dir + "/p"}, dir+"/tree")
	if r := run(t, b, Job{Tree: dir + "/tree", Script: "cargo check -q && ls $CARGO_HOME/git/checkouts/dep-*/*/sub/src"}); r.Exit != 0 {
		t.Errorf("%+v", r)
	}
	for _, script := range []string{"grep -r hunter2 $CARGO_HOME", "ls $CARGO_HOME/git/*/private-*"} {
		job := Job{Tree: dir + "/tree", Script: script}
		if control, err := unconfined(b, t.Context(), job); err != nil || control.Exit != 0 {
			t.Errorf("even unconfined, %s fails: %+v, %v", script, control, err)
		}
		if r := run(t, b, job); r.Exit == 0 {
			t.Errorf("%s finds %s", script, r.Output)
		}
	}
	rig.Shell(t, dir+"/p", "git init -q; git add Cargo.lock; git commit -qm base; cp ../other/Cargo.lock .")
	for project, want := range map[Project]string{
		{Top: dir + "/tree"}:                        "dep",
		{Top: dir + "/p", Base: "HEAD"}:             "dep private",
		{Top: dir + "/p", Base: "HEAD", Pull: true}: "dep",
	} {
		job := Job{Tree: dir + "/other", Script: "echo $(ls $CARGO_HOME/git/db | cut -d- -f1)"} // its lock file names private
		if r := run(t, New(t.Context(), project, job.Tree), job); r.Output != want+"\n" {
			t.Errorf("%+v has %q, want %q", project, r.Output, want)
		}
	}
	if configs, _ := filepath.Glob(dir + "/cargo/git/db/dep-*/config"); len(configs) != 1 {
		t.Errorf("the real configuration is gone: %q", configs)
	}
}

// BenchmarkOneTest has its floor beside it: the same command in the checkout, unconfined.
func BenchmarkOneTest(b *testing.B) {
	eachProject(b, func(b *testing.B, box Box, job Job) {
		b.Helper()
		for name, runner := range map[string]func() (record.ScriptRun, error){
			"sandbox": func() (record.ScriptRun, error) { return box.Run(b.Context(), job) },
			"floor": func() (record.ScriptRun, error) {
				return unconfined(box, b.Context(), Job{Tree: box.Dir, Script: job.Script})
			},
		} {
			b.Run(name, func(b *testing.B) {
				for b.Loop() {
					if r, err := runner(); err != nil || r.Exit != 0 {
						b.Fatal(r, err)
					}
				}
			})
		}
	})
}
