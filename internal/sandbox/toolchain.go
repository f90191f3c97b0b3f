package sandbox

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"council/internal/lazy"
)

// tools are looked for on the user's PATH. A directory of that may hold the user's own scripts, so it is not shown for being there.
var tools = strings.Fields(`bash go node npm pnpm yarn bun deno python3 python uv rustc java ruby php perl dotnet zig sqlite3 psql jq rg`)

// Tools names those that a script should find here. It starts no program, so it takes a version manager's stand-in on trust.
func Tools() []string {
	return slices.DeleteFunc(slices.Clone(tools), func(name string) bool {
		program, err := exec.LookPath(name)
		return err != nil || isStandIn(program) && askWhere[name] == nil
	})
}

// isStandIn reports whether a program only starts the version of a tool that a version manager chooses.
func isStandIn(program string) bool {
	resolved, _ := filepath.EvalSymlinks(program) // it is on the PATH
	return slices.ContainsFunc(route(program), func(step string) bool { return filepath.Base(step) == "shims" }) ||
		slices.Contains([]string{"rustup", "volta-shim"}, filepath.Base(resolved))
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
		if program, entry := b.locate(ctx, name); program != "" {
			b.addProgram(program)
			// The programs of a virtual environment and of Homebrew are links, which need what is beside them too.
			if dir, err := filepath.EvalSymlinks(filepath.Dir(program)); err == nil {
				b.show(managedPrefix(dir, "pyvenv.cfg Cellar")...)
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
func (b Box) locate(ctx context.Context, name string) (program, entry string) {
	program, err := exec.LookPath(name)
	if err != nil {
		return "", ""
	}
	entry, standIn := filepath.Dir(program), isStandIn(program)
	resolved, _ := filepath.EvalSymlinks(program) // LookPath has found it
	switch {
	case b.inProject(resolved) && b.Dir != b.project: // there is no copy
		return "", ""
	case b.inProject(resolved): // it is never run from here, and a script gets the copy's
		return program, entry
	case b.projectLinks(program):
		// The link may have come with the change, so it has to lead to the tool. The copy may lack it.
		if toolName(resolved) != toolName(name) {
			return "", ""
		}
		program = resolved
	}
	if standIn {
		program = b.realPlace(ctx, name, program)
	}
	return program, entry
}

// realPlace asks from outside the project, whose files could otherwise choose what runs.
func (b Box) realPlace(ctx context.Context, name, standIn string) string {
	if askWhere[name] == nil {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, standIn, askWhere[name]...)
	cmd.Dir, cmd.Env = "/", b.withoutProject(os.Environ())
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

// withoutProject takes what leads into the project out of an environment. PATH, PYTHONPATH, NODE_OPTIONS and many more can choose code.
func (b Box) withoutProject(env []string) []string {
	leadsIn := func(name string) bool { return filepath.IsAbs(name) && slices.ContainsFunc(route(name), b.inProject) }
	kept := []string{} // a command with a nil environment would inherit all of it
	for _, pair := range env {
		variable, value, _ := strings.Cut(pair, "=")
		entries := slices.DeleteFunc(strings.Split(value, ":"), func(entry string) bool {
			return leadsIn(entry) || slices.ContainsFunc(pathInOption().FindAllString(entry, -1), leadsIn)
		})
		if len(entries) > 0 {
			kept = append(kept, variable+"="+strings.Join(entries, ":"))
		}
	}
	return kept
}

var pathInOption = lazy.Regexp(`/[^\s"']*`)

// addProgram shows the file that a program really is, with what it was installed with.
func (b *Box) addProgram(program string) {
	b.addLinks(program)
	if resolved, err := filepath.EvalSymlinks(program); err == nil && !b.inProject(resolved) {
		b.show(append(installation(resolved), resolved)...)
	}
}

// show lets the box read what paths lead to, unless that has real files of the project or was chosen by one of its links.
// A link on the way shows only itself.
func (b *Box) show(paths ...string) {
	for _, name := range paths {
		if resolved, err := filepath.EvalSymlinks(name); err == nil && !b.projectLinks(name) {
			b.addLinks(name)
			if !b.inProject(resolved) && !under(b.project, resolved) {
				b.Read = append(b.Read, resolved)
			}
		}
	}
}

// addLinks gives the box the links on the way to a path.
func (b *Box) addLinks(name string) {
	if b.Links == nil {
		b.Links = map[string]string{}
	}
	for _, step := range route(name) {
		if end, err := filepath.EvalSymlinks(step); err == nil && end != step && !b.inProject(step) {
			b.Links[step] = end
		}
	}
}

// route lists the paths that the kernel visits on the way to name. Only the last element of each can be a link.
func route(name string) (steps []string) {
	const mostLinks = 255
	at, rest := "/", strings.Split(name, "/")
	for followed := 0; len(rest) > 0 && followed < mostLinks; {
		next := filepath.Join(at, rest[0])
		steps, rest = append(steps, next), rest[1:]
		target, err := os.Readlink(next)
		if err != nil {
			at = next
			continue
		}
		if filepath.IsAbs(target) {
			at = "/"
		}
		rest, followed = append(strings.Split(target, "/"), rest...), followed+1
	}
	return steps
}

func (b Box) inProject(name string) bool { return b.project != "" && under(name, b.project) }

// under reports whether name is dir or is inside it.
func under(name, dir string) bool {
	return strings.HasPrefix(name+"/", strings.TrimSuffix(dir, "/")+"/")
}

// projectLinks reports whether a link in the project is on the way to name.
func (b Box) projectLinks(name string) bool {
	return slices.ContainsFunc(route(name), func(step string) bool {
		_, err := os.Readlink(step)
		return err == nil && b.inProject(step)
	})
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}
