package deps

import (
	"encoding/json"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"council/internal/lazy"
)

var jsImport = lazy.Regexp(`\b(?:from|import|require)\s*\(?\s*["']((?:@[\w.-]+/)?\w[\w.-]*)["'/]`)

type packageJSON struct {
	Version                                         string
	Dependencies, PeerDependencies, DevDependencies map[string]any
}

func readPackageJSON(dir, folder string) (p packageJSON) {
	_ = json.Unmarshal([]byte(read(dir, path.Join(folder, "package.json"))), &p) // a broken one names nothing
	return p
}

func (s Search) nodeModules() (dirs []string) {
	for _, folder := range s.folders() {
		if dir := within(s.Project, path.Join(folder, "node_modules")); filepath.Base(dir) == "node_modules" {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

func (s Search) npm() (imported, direct []pkg) {
	if len(s.nodeModules()) == 0 {
		return nil, nil
	}
	for _, file := range s.Changed {
		one := Search{Head: s.Head, Changed: []string{file}}
		names := one.imports(".", jsImport(), ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte")
		imported = append(imported, s.nodePackages(path.Dir(file), names)...)
	}
	for _, folder := range s.folders() {
		p := readPackageJSON(s.Head, folder)
		direct = append(direct, s.nodePackages(folder, keys(p.Dependencies, p.PeerDependencies, p.DevDependencies))...)
	}
	return imported, direct
}

func keys(sets ...map[string]any) (names []string) {
	for _, set := range sets {
		names = append(names, slices.Sorted(maps.Keys(set))...)
	}
	return names
}

// nodePackages looks for each name as Node does, from folder upwards. A link that leaves
// node_modules is passed over: a workspace's package is among the project's own files.
func (s Search) nodePackages(folder string, names []string) (found []pkg) {
	top := within(s.Project, ".")
	for _, name := range names {
		dir := within(top, path.Join(folder, "node_modules")+"/"+name)
		for above := folder; dir == "" && above != path.Dir(above); {
			above = path.Dir(above)
			dir = within(top, path.Join(above, "node_modules")+"/"+name)
		}
		if inside := strings.TrimPrefix(dir, top); strings.Contains(inside, "/node_modules/") {
			p := readPackageJSON(dir, ".")
			needs := func() []pkg { return s.nodePackages(inside[1:], keys(p.Dependencies, p.PeerDependencies)) }
			found = append(found, pkg{"npm/" + name + "@" + versionText().FindString(p.Version), dir, needs})
		}
	}
	return found
}

var versionText = lazy.Regexp(`^[\w.+-]{0,64}`)
