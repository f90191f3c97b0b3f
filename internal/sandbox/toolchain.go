package sandbox

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"council/internal/lazy"
	"council/internal/snapshot"
)

// tools are looked for on the user's PATH. A directory of that may hold the user's own scripts, so only an installation's is shown whole.
var tools = strings.Fields(`bash go node npm pnpm yarn bun deno python3 python uv rustc java ruby php perl dotnet zig sqlite3 psql jq rg`)

// usable has the names of the tools for each PATH, since finding them can start programs and every prompt asks.
var usable sync.Map

// Tools names those that a script can use here.
func Tools() []string {
	path := os.Getenv("PATH")
	names, known := usable.Load(path)
	if !known {
		names, _ = usable.LoadOrStore(path, slices.DeleteFunc(slices.Clone(tools), func(name string) bool {
			program, _ := locate(context.Background(), name)
			return program == ""
		}))
	}
	list, _ := names.([]string) // nothing else is stored
	return slices.Clone(list)
}

// askWhere has the arguments with which a tool prints its own place. A version manager's stand-in for it needs the user's home to work.
var askWhere = map[string][]string{
	"go": {"env", "GOROOT"}, "rustc": {"--print", "sysroot"}, "node": {"-p", "process.execPath"},
	"python3": {"-c", "import sys; print(sys.executable)"}, "ruby": {"-e", "puts RbConfig.ruby"},
}

// addToolchains lets the box read the user's tools, and returns the directories of their programs in the order of the user's PATH.
func (b *Box) addToolchains(ctx context.Context) (bins []string) {
	byEntry := map[string][]string{}
	for _, name := range tools {
		if program, entry := locate(ctx, name); program != "" && !strings.HasPrefix(program, b.Dir+"/") {
			b.addProgram(program)
			// The programs of a virtual environment and of Homebrew are links, which need what is beside them too.
			if dir, err := filepath.EvalSymlinks(filepath.Dir(program)); err == nil {
				b.Read = append(b.Read, markedPrefix(dir, "pyvenv.cfg", "Cellar")...)
			}
			// A stand-in that leads to the system's copy must not put all of the system's programs ahead of the user's.
			if dir := filepath.Dir(program); dir == entry || dir != "/usr/bin" {
				byEntry[entry] = append(byEntry[entry], dir)
			}
		}
	}
	for _, entry := range filepath.SplitList(os.Getenv("PATH")) {
		bins = append(bins, byEntry[filepath.Clean(entry)]...)
	}
	return slices.Compact(bins)
}

// locate returns a tool's program, or "" if a script cannot have it, and the entry of the user's PATH that led to it.
func locate(ctx context.Context, name string) (program, entry string) {
	program, err := exec.LookPath(name)
	if err != nil {
		return "", ""
	}
	entry = filepath.Dir(program)
	resolved, _ := filepath.EvalSymlinks(program) // LookPath has found it
	if filepath.Base(entry) == "shims" || slices.Contains([]string{"rustup", "volta-shim"}, filepath.Base(resolved)) {
		program = realPlace(ctx, name, program)
	}
	return program, entry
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

// addProgram shows the file that a program really is, with what it was installed with. A link on the way shows nothing but itself.
func (b *Box) addProgram(program string) {
	resolved, err := filepath.EvalSymlinks(program)
	if err != nil {
		return
	}
	b.Read = append(b.Read, installation(resolved)...)
	if b.Links == nil {
		b.Links = map[string]string{}
	}
	// It goes one name at a time, as the kernel does: at has no link in it, so ".." means what it says.
	const mostLinks = 255
	at, rest := "/", strings.Split(program, "/")
	for followed := 0; len(rest) > 0 && followed < mostLinks; {
		next := filepath.Join(at, rest[0])
		rest = rest[1:]
		target, err := os.Readlink(next)
		if err != nil {
			at = next
			continue
		}
		if end, err := filepath.EvalSymlinks(next); err == nil {
			b.Links[next] = end
		}
		if filepath.IsAbs(target) {
			at = "/"
		}
		rest, followed = append(strings.Split(target, "/"), rest...), followed+1
	}
}

// marks has, by a program's name less its version, the patterns of which one matches in a prefix that it was installed to.
var marks = map[string][]string{
	"node": {"include/node", "lib/node_modules/npm"}, "yarn": {"lib/cli.js"}, "rustc": {"lib/rustlib"}, "java": {"release"},
	"python": {"lib*/python*/os.py"}, "pypy": {"lib*/pypy*/os.py"}, "ruby": {"lib/ruby"}, "php": {"lib/php", "include/php"},
	"perl": {"lib/perl5/5.*", "lib/5.*"}, "psql": {"lib/libpq.*"},
	"jq": {"lib/libjq.*"}, "sqlite": {"lib/libsqlite3.*"}, "zig": {"lib/zig"},
}

var (
	versionSuffix = lazy.Regexp(`\d[\d.]*t?$`)
	nodePackage   = lazy.Regexp(`^(.*/node_modules/(?:@[^/]+/)?[^/]+)/`)
)

// installation is what a program needs, given its real path. That is the program alone, unless its surroundings are known to be its own.
func installation(program string) []string {
	dir, name := filepath.Dir(program), versionSuffix().ReplaceAllString(filepath.Base(program), "")
	prefix := filepath.Dir(dir)
	if strings.HasPrefix(program, "/usr/") || prefix == "/" { // the system's
		return nil
	}
	if m := nodePackage().FindStringSubmatch(program); m != nil && !isPython().MatchString(program) {
		return []string{m[1]}
	}
	paths := markedPrefix(dir, slices.Concat(marks[name], []string{"conda-meta", "INSTALL_RECEIPT.json"})...)
	switch {
	case name == "go" && markedPrefix(dir, "go.env") != nil:
		return []string{prefix}
	case paths == nil:
		return []string{program}
	}
	return paths
}

// markedPrefix returns the parts of the installation whose programs are in bin, if one of the patterns shows that it is one.
func markedPrefix(bin string, patterns ...string) (paths []string) {
	prefix := filepath.Dir(bin)
	marked := slices.ContainsFunc(patterns, func(pattern string) bool {
		found, _ := fs.Glob(os.DirFS(prefix), pattern) // the patterns are valid
		return len(found) > 0
	})
	if !marked || filepath.Base(bin) != "bin" || strings.HasPrefix(bin, "/usr/") || snapshot.HoldsHome(prefix) || filepath.Base(prefix) == ".local" {
		return nil
	}
	for _, dir := range strings.Fields("bin lib lib64 libexec include share pyvenv.cfg") {
		paths = append(paths, filepath.Join(prefix, dir))
	}
	if exists(filepath.Join(bin, "java")) { // no other tool needs conf, where a user may keep keys
		paths = append(paths, filepath.Join(prefix, "conf"))
	}
	return paths
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}
