package sandbox

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"council/internal/snapshot"
)

// tools are looked for on the user's PATH. No directory of that is shown whole, since one may hold the user's own scripts.
var tools = strings.Fields(`bash go node npm pnpm yarn bun deno python3 python uv rustc java ruby php perl dotnet zig sqlite3 psql jq rg`)

// Tools names those that a script can use here.
func Tools() []string {
	return slices.DeleteFunc(slices.Clone(tools), func(name string) bool {
		_, err := exec.LookPath(name)
		return err != nil
	})
}

// askWhere has the arguments with which a tool prints its own place. A version manager's stand-in for it needs the user's home to work.
var askWhere = map[string][]string{
	"go": {"env", "GOROOT"}, "rustc": {"--print", "sysroot"}, "node": {"-p", "process.execPath"},
	"python3": {"-c", "import sys; print(sys.executable)"}, "ruby": {"-e", "puts RbConfig.ruby"},
}

// addToolchains lets the box read the user's tools, and returns the directories of their programs.
func (b *Box) addToolchains(ctx context.Context) (bins []string) {
	for _, name := range tools {
		program, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		resolved, _ := filepath.EvalSymlinks(program) // LookPath has found it
		standsIn := filepath.Base(filepath.Dir(program)) == "shims" || slices.Contains([]string{"rustup", "volta-shim"}, filepath.Base(resolved))
		if standsIn {
			program = realPlace(ctx, name, program)
		}
		if program != "" && !strings.HasPrefix(program, b.Dir+"/") {
			b.addProgram(program)
			bins = append(bins, filepath.Dir(program))
		}
	}
	return bins
}

// realPlace asks from outside the project, whose files could otherwise choose what runs.
func realPlace(ctx context.Context, name, standIn string) string {
	if askWhere[name] == nil {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, standIn, askWhere[name]...)
	cmd.Dir = "/"
	out, err := cmd.Output()
	place := strings.TrimSpace(string(out))
	if err != nil || !filepath.IsAbs(place) {
		return ""
	}
	if exists(filepath.Join(place, "bin", name)) {
		return filepath.Join(place, "bin", name)
	}
	return place
}

// addProgram shows a program with what it was installed with, and likewise each link on the way to it.
func (b *Box) addProgram(program string) {
	for range 8 {
		b.Read = append(b.Read, installation(program)...)
		target, err := os.Readlink(program)
		if err != nil {
			return
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(program), target)
		}
		program = target
	}
}

func installation(program string) (paths []string) {
	prefix := filepath.Dir(filepath.Dir(program))
	switch {
	case strings.HasPrefix(program, "/usr/") || prefix == "/": // the system's
		return nil
	case filepath.Base(filepath.Dir(program)) != "bin" || snapshot.HoldsHome(prefix) || filepath.Base(prefix) == ".local":
		return []string{program}
	case exists(filepath.Join(prefix, "go.env")):
		return []string{prefix}
	}
	for _, dir := range strings.Fields("bin lib lib64 libexec include share conf pyvenv.cfg") {
		paths = append(paths, filepath.Join(prefix, dir))
	}
	return paths
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}
