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
			use(t, New(t.Context(), project, tree), Job{Tree: tree, Script: p.test})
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
