package sandbox

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"council/internal/rig"
)

// installed runs a script in a new directory, which holds the user's home. In it, tool makes programs.
func installed(t *testing.T, script string) string {
	t.Helper()
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	rig.Shell(t, dir, `mkdir home; tool() { for f; do mkdir -p "${f%/*}"; echo '#!/bin/sh' > "$f"; chmod +x "$f"; done; }; `+script)
	t.Setenv("HOME", dir+"/home")
	t.Setenv("VIRTUAL_ENV", "")
	t.Setenv("PATH", dir+"/none")
	return dir
}

func TestAProjectsLinkShowsNothingOutside(t *testing.T) {
	dir := installed(t, `mkdir -p secret p/.venv/bin p/d/e/f/g; cd p; tool bin/python3; touch go.env .venv/pyvenv.cfg
		ln -s bin/python3 secret; ln -s ../../d/e/f/g .venv/bin/x; ln -s x/../../../../secret .venv/bin/python`)
	if b := New(t.Context(), Project{Top: dir + "/p"}, dir+"/home"); len(b.Read) > 0 {
		t.Errorf("it may read %q", b.Read)
	}
}

func TestOnlyAnInstallationIsShownWhole(t *testing.T) {
	dir := installed(t, "tool home/dot/bin/jq home/dot/bin/mine home/dot/conf/key node/bin/node node/include/node/h node/lib/l node/conf/key")
	t.Setenv("PATH", dir+"/home/dot/bin:"+dir+"/node/bin")
	read := New(t.Context(), Project{}, "").Read
	personal := slices.DeleteFunc(slices.Clone(read), func(name string) bool { return strings.HasPrefix(name, dir+"/node/") })
	if !slices.Equal(personal, []string{dir + "/home/dot/bin/jq"}) || !slices.Contains(read, dir+"/node/lib") || slices.Contains(read, dir+"/node/conf") {
		t.Errorf("it may read %q", read)
	}
}

func TestPathKeepsTheUsersOrder(t *testing.T) {
	dir := installed(t, "tool a/bin/go a/bin/node b/bin/node")
	path := dir + "/b/bin:" + dir + "/a/bin"
	t.Setenv("PATH", path)
	if env := New(t.Context(), Project{}, "").Env; !strings.HasPrefix(env[len(env)-1], "PATH="+path+":") {
		t.Errorf("%q", env)
	}
}

func TestToolsAreNamedWithoutBeingRun(t *testing.T) {
	dir := installed(t, "tool shims/zig shims/node bin/jq; echo ': >$0.ran' >>shims/node")
	t.Setenv("PATH", dir+"/shims:"+dir+"/bin")
	if got := Tools(); !slices.Equal(got, []string{"node", "jq"}) || exists(dir+"/shims/node.ran") { // zig's stand-in cannot be asked where it leads
		t.Errorf("%q", got)
	}
}

func TestRestoredFilesHaveTheirOldMode(t *testing.T) {
	dir := t.TempDir()
	rig.Shell(t, dir, "mkdir was; touch run text was/run was/text was/gone; chmod +x text was/run")
	if err := (Job{Restore: map[string]string{"run": "was/run", "text": "was/text", "gone": "was/gone"}}).prepare(dir); err != nil {
		t.Fatal(err)
	}
	rig.Shell(t, dir, "test -x run; test ! -x text; test -f gone; test ! -x gone")
}

func TestACutLineIsDroppedEvenIfItIsTheLast(t *testing.T) {
	for _, end := range []string{"", "\n"} {
		out := &tail{room: 1 << 20}
		if _, err := out.Write([]byte(strings.Repeat("k", KeptOutput+1) + end)); err != nil || out.String() != "[earlier output left out]\n" {
			t.Errorf("%.60q, %v", out.String(), err)
		}
	}
}
