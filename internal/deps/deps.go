// Package deps finds the source of a project's installed dependencies. It runs none of their code and uses no network.
package deps

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"council/internal/lazy"
	"council/internal/textfile"
)

// A Search says whose dependencies are wanted.
type Search struct {
	Project string   // the top of the user's checkout, where dependencies are installed
	Head    string   // a copy of the project as changed, where manifests and imports are read
	Changed []string // paths from the top

	Base     map[string]string // the text of each of BaseFiles before the change
	OldNames map[string]string // the name that each renamed file had then
	Pull     bool              // the change is a pull request
}

// A File is one source file of a dependency.
type File struct {
	Name string // ecosystem/package/path
	From string // where it is installed
}

// A Budget limits what Sources returns.
type Budget struct{ Bytes, Files int64 }

// A pkg is one installed package.
type pkg struct {
	name  string
	path  string       // its folder or only file, with no link on the way; "" if it is not installed
	needs func() []pkg // what it directly depends on
}

// Places are the real paths of the directories that hold a project's dependencies. One that is not there is empty.
type Places struct {
	NodeModules, VirtualEnvs       []string
	GoModules, GoBuilds, CargoHome string
}

// Installed finds the dependencies of project, and of the folders above paths in it.
func Installed(project string, paths []string) Places {
	s := Search{Project: project, Changed: paths}
	modules, builds := goCaches()
	return Places{s.nodeModules(), s.virtualEnvs(), modules, builds, cargoHome()}
}

// Sources returns the files of as many whole packages as fit the budget: first those that the changed files import,
// then what those directly depend on, then the project's other direct dependencies.
func (s Search) Sources(left Budget) (files []File) {
	var imported, needed, direct []pkg
	for _, find := range []func() (imported, direct []pkg){s.npm, s.python, s.golang, s.cargo} {
		i, d := find()
		imported, direct = append(imported, i...), append(direct, d...)
	}
	for _, p := range distinct(imported) {
		needed = append(needed, p.needs()...)
	}
	for _, p := range distinct(slices.Concat(imported, needed, direct)) {
		if own, after, fits := p.files(left); fits {
			files, left = append(files, own...), after
		}
	}
	return files
}

// distinct returns each installed package once.
func distinct(all []pkg) []pkg {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(all), func(p pkg) bool {
		drop := p.path == "" || seen[p.name] || !fs.ValidPath(p.name)
		seen[p.name] = seen[p.name] || !drop
		return drop
	})
}

var (
	source    = lazy.Regexp(`\.([cm]?[jt]s|[jt]sx|vue|svelte|pyi?|go|rs)$|^(package\.json|go\.mod|Cargo\.toml)$`)
	notSource = lazy.Regexp(`^\.|^(node_modules|__pycache__|__tests__|testdata)$|_test\.go$|\.min\.js$`)
)

// files lists the package's source, follows no link, and stops as soon as the package does not fit.
func (p pkg) files(left Budget) (files []File, after Budget, fits bool) {
	err := filepath.WalkDir(p.path, func(from string, e fs.DirEntry, err error) error {
		skipped := err == nil && from != p.path && notSource().MatchString(e.Name())
		if skipped && e.IsDir() {
			return fs.SkipDir
		} else if err != nil || skipped || !e.Type().IsRegular() || !source().MatchString(e.Name()) {
			return err
		}
		info, err := e.Info()
		if err != nil {
			return err
		}
		if left = (Budget{left.Bytes - info.Size(), left.Files - 1}); left.Bytes < 0 || left.Files < 0 {
			return fs.SkipAll
		}
		files = append(files, File{p.name + strings.TrimPrefix(from, p.path), from})
		return nil
	})
	return files, left, err == nil && left.Bytes >= 0 && left.Files >= 0
}

// within returns the real path of name under dir, or "" if there is none or it leads out.
func within(dir, name string) string {
	if dir == "" || !fs.ValidPath(name) {
		return ""
	}
	found, err := filepath.EvalSymlinks(filepath.Join(dir, name))
	if err != nil {
		return ""
	}
	if top, err := filepath.EvalSymlinks(dir); err != nil || !strings.HasPrefix(found+"/", top+"/") {
		return ""
	}
	return found
}

// maxRead is the most that is read of a manifest, or of a file in which imports are looked for.
const maxRead = 4 << 20

// read returns the text of a file under dir, or "".
func read(dir, name string) string { return string(textfile.Head(within(dir, name), maxRead)) }

// list returns the names in a folder under dir that match a pattern.
func list(dir, folder, pattern string) (names []string) {
	entries, _ := os.ReadDir(within(dir, folder)) // a missing folder has none
	for _, e := range entries {
		if matches, _ := path.Match(pattern, e.Name()); matches {
			names = append(names, path.Join(folder, e.Name()))
		}
	}
	return names
}

// folders returns the top and every folder above a changed path, each before the folders above it.
func (s Search) folders() []string {
	all := []string{"."}
	for _, name := range s.Changed {
		for dir := path.Dir(name); dir != "." && dir != "/"; dir = path.Dir(dir) {
			all = append(all, dir)
		}
	}
	slices.Sort(all[1:])
	slices.Reverse(all)
	return slices.Compact(all)
}

// imports returns what the first group of a pattern matches in the changed files under folder that have one of the extensions.
func (s Search) imports(folder string, pattern *regexp.Regexp, extensions ...string) (names []string) {
	for _, name := range s.Changed {
		if slices.Contains(extensions, path.Ext(name)) && under(folder, name) {
			names = append(names, matches(pattern, read(s.Head, name))...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func under(folder, name string) bool { return folder == "." || strings.HasPrefix(name, folder+"/") }

func matches(pattern *regexp.Regexp, text string) (groups []string) {
	for _, m := range pattern.FindAllStringSubmatch(text, -1) {
		groups = append(groups, m[1])
	}
	return groups
}
