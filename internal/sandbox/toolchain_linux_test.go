package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// sees checks which files a script finds under dir. Unconfined it must find them all.
func sees(t *testing.T, b Box, tree, dir, shown, hidden string) {
	t.Helper()
	words := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	job := Job{Tree: tree, Script: fmt.Sprintf(`for f in %s; do [ -e "%s/$f" ] && echo $f; done`, words(shown+" "+hidden), dir)}
	if control, err := unconfined(b, t.Context(), job); err != nil || words(control.Output) != words(shown+" "+hidden) {
		t.Errorf("even unconfined, a script finds only %q: %v", words(control.Output), err)
	}
	if got := words(run(t, b, job).Output); got != words(shown) {
		t.Errorf("in %s a script finds %q, want %q", dir, got, words(shown))
	}
}

// withPath puts dirs ahead of the system's programs, which the control needs.
func withPath(t *testing.T, dirs string) {
	t.Helper()
	t.Setenv("PATH", dirs+":/usr/bin:/bin")
}

func TestASharedPrefixShowsOnlyItsToolchains(t *testing.T) {
	needed(t)
	const own = `bin/node include/node/node.h lib/node_modules/npm/index.js bin/python3.12 bin/pip lib/python3.12/os.py
		bin/rustc bin/cargo lib/rustlib/components bin/java bin/javac release lib/modules conf/security/java.security
		bin/ruby lib/ruby/3.3.0/set.rb bin/jq lib/libjq.so.1`
	const private = `bin/mine bin/rust-deploy lib/other/key lib/libother.so lib/node_modules/mine/key lib/python3.9/site-packages/key
		share/other/key include/mine.h libexec/mine conf/key`
	for name := range strings.FieldsSeq("opt .local . ubuntu-22.04 tools-2024.01.15 2024.01.15 acme-3.2.1 jdk-and-more") {
		prefix := filepath.Join("home", name)
		t.Run(prefix, func(t *testing.T) {
			dir := installed(t, fmt.Sprintf("mkdir -p %s; cd %[1]s; tool %s; ln -s python3.12 bin/python3",
				prefix, "./"+strings.Join(strings.Fields(own+" "+private), " ./")))
			withPath(t, dir+"/"+prefix+"/bin")
			sees(t, New(t.Context(), Project{}, ""), "", dir+"/"+prefix, own, private)
		})
	}
}

func TestGoShowsOnlyItsOwnFiles(t *testing.T) {
	needed(t)
	const own, private = "bin/go ./go.env pkg/tool/compile src/fmt/print.go", "bin/mine share/key ./notes src/mine/key"
	dir := installed(t, "mkdir home/opt; cd home/opt; tool "+own+" "+private)
	withPath(t, dir+"/home/opt/bin")
	sees(t, New(t.Context(), Project{}, ""), "", dir+"/home/opt", own, private)
}

func TestAToolchainsOwnPrefixShowsWhatWasAddedToIt(t *testing.T) {
	needed(t)
	for prefix, files := range map[string]string{
		".nvm/versions/node/v22.1.0":                                  "bin/node include/node/node.h",
		".local/share/fnm/node-versions/v22.1.0/installation":         "bin/node include/node/node.h",
		".local/share/mise/installs/ruby/3.3.1":                       "bin/ruby lib/ruby/set.rb",
		".local/share/uv/python/cpython-3.12.3-linux-gnu":             "bin/python3 lib/python3.12/os.py",
		".pyenv/versions/3.12.3":                                      "bin/python3 lib/python3.12/os.py",
		".sdkman/candidates/java/21.0.2-tem":                          "bin/java ./release conf/net.properties",
		"miniconda3":                                                  "bin/python3",
		"opt/python3.12":                                              "bin/python3 lib/python3.12/os.py",
		"go/pkg/mod/golang.org/toolchain@v0.0.1-go1.26.0.linux-amd64": "bin/go ./go.env src/future/a.go",
		"hostedtoolcache/go/1.26.0/x64":                               "bin/go ./go.env src/future/a.go",
		"opt/node-v22.1.0-linux-x64":                                  "bin/node include/node/node.h",
		"opt/jdk-21.0.2+13":                                           "bin/java ./release",
		"sdk/go1.22.1":                                                "bin/go ./go.env src/fmt/print.go",
	} {
		t.Run(filepath.Base(prefix), func(t *testing.T) {
			files += " bin/added lib/added share/added"
			dir := installed(t, fmt.Sprintf("mkdir -p home/miniconda3/conda-meta home/%s; cd home/%[1]s; tool etc/key %s", prefix, files))
			withPath(t, dir+"/home/"+prefix+"/bin")
			sees(t, New(t.Context(), Project{}, ""), "", dir+"/home/"+prefix, files, "etc/key")
		})
	}
}

func TestAToolLoadsItsLibrariesFromASharedPrefix(t *testing.T) {
	needed(t)
	if _, err := exec.LookPath("cc"); err != nil {
		t.Skip(err)
	}
	dir := installed(t, `mkdir -p home/opt/bin home/opt/lib; cd home/opt; touch lib/libother.so
		build() { echo "$1" > a.c; shift; cc a.c -fPIC -Llib -Wl,-rpath,"$PWD/lib" "$@"; }
		build 'int b(void) { return 7; }' -shared -o lib/libb.so.1; ln -s libb.so.1 lib/libb.so
		build 'int b(void); int a(void) { return b(); }' -shared -lb -o lib/liba.so
		build 'int a(void); int main(void) { return a(); }' -la -o bin/jq`)
	withPath(t, dir+"/home/opt/bin")
	b := New(t.Context(), Project{}, "")
	if r := run(t, b, Job{Script: "jq"}); r.Exit != 7 {
		t.Errorf("%+v", r)
	}
	sees(t, b, "", dir+"/home/opt", "lib/liba.so", "lib/libother.so")
}

func TestPathShowsNoRealFileOfTheProject(t *testing.T) {
	needed(t)
	for name, c := range map[string]struct{ links, project, entry string }{
		"a linked program":         {"ln -s ../p/env/bin/node bin/node", "p", "bin"},
		"a linked directory":       {"ln -s p/env/bin link", "p", "link"},
		"a link to the project":    {"ln -s p link", "p", "link/env/bin"},
		"a project behind a link":  {"ln -s p link", "link", "p/env/bin"},
		"a linked part of a tool":  {"tool node/bin/node node/include/node/h; ln -s ../p/env/lib node/lib", "p", "node/bin"},
		"a link out of the copy":   {"ln -s ../../../home/mine p/env/bin/jq; ln -s p/env/bin link", "p", "link"},
		"a part linked out of it":  {"ln -s ../../home p/env/share", "p", "p/env/bin"},
		"a stand-in that it holds": {`tool p/shims/go; echo "touch $PWD/ran" >> p/shims/go`, "p", "p/shims"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := installed(t, `mkdir -p bin tree p/env; tool home/mine tree/tracked p/tracked
				(cd p/env; tool bin/node bin/key lib/key include/node/h ./pyvenv.cfg); `+c.links)
			withPath(t, dir+"/"+c.entry)
			b, hidden := New(t.Context(), Project{Top: dir + "/" + c.project}, dir+"/tree"), "p/env/bin/node p/env/bin/key p/env/lib/key home/mine"
			if exists(dir + "/node/lib") {
				hidden += " node/lib/key"
			}
			sees(t, b, dir+"/tree", dir, c.project+"/tracked", hidden)
			if exists(dir + "/ran") {
				t.Error("a program of the project ran unconfined")
			}
		})
	}
}

func TestAToolIsFoundThroughLinks(t *testing.T) {
	needed(t)
	const standIn = `tool shims/node; echo "echo $PWD/real/bin/node" >> shims/node; `
	for name, c := range map[string]struct{ links, entry string }{
		"a linked directory":            {"ln -s real link", "link/bin"},
		"a linked directory of shims":   {standIn + "ln -s shims link", "link"},
		"a link to a shim":              {standIn + "mkdir bin; ln -s ../shims/node bin/node", "bin"},
		"a directory linked in project": {"ln -s ../real/bin p/tools", "p/tools"},
		"a link to a tracked program":   {"cp real/bin/node p; cp p/node tree; mkdir bin; ln -s ../p/node bin/node", "bin"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := installed(t, "mkdir p tree; tool real/bin/node; echo 'echo found' >> real/bin/node; "+c.links)
			t.Setenv("PATH", dir+"/"+c.entry)
			job := Job{Tree: dir + "/tree", Script: "node -v"}
			if r := run(t, New(t.Context(), Project{Top: dir + "/p"}, job.Tree), job); r.Output != "found\n" {
				t.Errorf("%+v", r)
			}
		})
	}
}

func TestANeutralBoxHasNothingOfTheProject(t *testing.T) {
	needed(t)
	dir := installed(t, `tool p/.venv/bin/node p/.venv/lib/key p/.venv/pyvenv.cfg p/shims/python3 home/bin/jq
		echo ": >$PWD/ran" >> p/shims/python3`)
	withPath(t, dir+"/p/.venv/bin:"+dir+"/p/shims:"+dir+"/home/bin")
	b := New(t.Context(), Project{Top: dir + "/p"}, "")
	sees(t, b, "", dir, "home/bin/jq", "p/.venv/bin/node p/.venv/lib/key")
	if exists(dir+"/ran") || strings.Contains(strings.Join(b.Env, " "), dir+"/p") {
		t.Errorf("a program of the project ran unconfined, or is on the PATH: %q", b.Env)
	}
	sees(t, New(t.Context(), Project{Top: dir + "/home"}, ""), "", dir, "home/bin/jq", "")
}

func TestAStandInIsToldOfNothingInTheProject(t *testing.T) {
	dir := installed(t, `tool p/bin/bash p-tools/bin/node shims/node; ln -s p/bin link; echo ": >$PWD/ran" >> p/bin/bash
		printf '#!/usr/bin/env bash\necho "$PYTHONPATH,$NODE_OPTIONS" >%s/told; echo $REAL' $PWD > shims/node`)
	withPath(t, dir+"/p/bin:"+dir+"/link:"+dir+"/shims")
	t.Setenv("PYTHONPATH", dir+"/p:/kept")
	t.Setenv("NODE_OPTIONS", "--require="+dir+"/p/hook.js")
	t.Setenv("REAL", dir+"/p-tools/bin/node")
	b := New(t.Context(), Project{Top: dir + "/p"}, dir+"/home")
	told, _ := os.ReadFile(dir + "/told")
	if exists(dir+"/ran") || string(told) != "/kept,\n" || !slices.Contains(b.Read, dir+"/p-tools/bin/node") {
		t.Errorf("the project's bash ran: %v; the stand-in was told %q; the box reads %q", exists(dir+"/ran"), told, b.Read)
	}
}

func TestAPackageLoadsItsLibrariesFromASharedPrefix(t *testing.T) {
	needed(t)
	if _, err := exec.LookPath("cc"); err != nil {
		t.Skip(err)
	}
	dir := installed(t, `mkdir home/opt; cd home/opt; tool bin/python3.12 lib/python3.12/os.py bin/ruby bin/perl lib/perl5/5.40/strict.pm
		ln -s python3.12 bin/python3; touch lib/libother.so lib/libmac.dylib; echo 'int a;' > a.c
		module() { mkdir -p lib/$2; cc a.c -shared -o lib/lib$1.so; cc a.c -shared -Llib -Wl,--no-as-needed -l$1 -o lib/$2/m.so; }
		module py python3.12/site-packages/a/b; module rb ruby/gems/3.3.0/gems/a/lib; module pl perl5/site_perl/auto/A`)
	withPath(t, dir+"/home/opt/bin")
	sees(t, New(t.Context(), Project{}, ""), "", dir+"/home/opt/lib", "libpy.so librb.so libpl.so libmac.dylib", "libother.so")
}
