package deps

import (
	"os"
	"path"
	"slices"
	"strings"

	"council/internal/lazy"
)

var (
	pyImport   = lazy.Regexp(`(?m)^[ \t]*(?:from|import)[ \t]+(\w+(?:[ \t]+as[ \t]+\w+)?(?:,[ \t]*\w+(?:[ \t]+as[ \t]+\w+)?)*)`)
	pyRequired = lazy.Regexp(`(?m)(?:^[ \t]*|["'])(\w[\w.-]*)`)
	pyNeeded   = lazy.Regexp(`(?m)^Requires-Dist: *([\w.-]+.*)`)
	pyModule   = lazy.Regexp(`(?m)^(_?[A-Za-z]\w*(?:\.py)?)[/,]`)
	pyName     = lazy.Regexp(`[\w.-]+`)
	pyEnvEntry = lazy.Regexp(`^(bin|etc|include|lib|lib64|man|share|pyvenv\.cfg|CACHEDIR\.TAG|\.gitignore|\.lock|\.DS_Store)$`)
	pySpelling = strings.NewReplacer("-", "_", ".", "_")
)

// virtualEnvs lists the project's own environments before the active one.
func (s Search) virtualEnvs() (dirs []string) {
	for _, folder := range s.folders() {
		for _, name := range []string{".venv", "venv"} {
			dir := within(s.Project, path.Join(folder, name))
			if _, err := os.Readlink(path.Join(s.Project, folder, name)); err != nil || onlyEnvironment(dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	dirs = append(dirs, within(os.Getenv("VIRTUAL_ENV"), "."))
	return slices.Compact(slices.DeleteFunc(dirs, func(dir string) bool { return within(dir, "pyvenv.cfg") == "" }))
}

// onlyEnvironment reports whether dir holds nothing but an environment. A link could lead to any folder of the project, or to its top.
func onlyEnvironment(dir string) bool {
	return !slices.ContainsFunc(list(dir, ".", "*"), func(name string) bool { return !pyEnvEntry().MatchString(name) })
}

func (s Search) python() (imported, direct []pkg) {
	for _, env := range s.virtualEnvs() {
		for _, lib := range list(env, "lib", "p*") {
			distributions, modules := sitePackages(within(env, lib+"/site-packages"))
			for _, name := range pyName().FindAllString(strings.Join(s.imports(".", pyImport(), ".py", ".pyi"), " "), -1) {
				imported = append(imported, modules[name]...)
			}
			for _, name := range s.pyRequirements() {
				direct = append(direct, distributions[pyKey(name)]...)
			}
		}
	}
	return imported, direct
}

// pyRequirements returns each word of the manifests that may name a distribution. Those that name none are not installed.
func (s Search) pyRequirements() (names []string) {
	for _, folder := range s.folders() {
		for _, pattern := range []string{"pyproject.toml", "setup.py", "setup.cfg", "Pipfile", "requirements*.txt"} {
			for _, manifest := range list(s.Head, folder, pattern) {
				names = append(names, matches(pyRequired(), read(s.Head, manifest))...)
			}
		}
	}
	return names
}

func pyKey(name string) string { return pySpelling.Replace(strings.ToLower(pyName().FindString(name))) }

// sitePackages returns the top-level modules in site, by their distribution and by the name that imports them.
func sitePackages(site string) (distributions, modules map[string][]pkg) {
	distributions, modules = map[string][]pkg{}, map[string][]pkg{}
	for _, info := range list(site, ".", "*.dist-info") {
		needs := func() (needed []pkg) {
			for _, line := range matches(pyNeeded(), read(site, info+"/METADATA")) {
				if !strings.Contains(line, "extra ==") {
					needed = append(needed, distributions[pyKey(line)]...)
				}
			}
			return needed
		}
		name, _, _ := strings.Cut(info, "-")
		for _, top := range slices.Compact(matches(pyModule(), read(site, info+"/RECORD"))) {
			p, module := pkg{"python/" + top, within(site, top), needs}, strings.TrimSuffix(top, ".py")
			distributions[pyKey(name)], modules[module] = append(distributions[pyKey(name)], p), append(modules[module], p)
		}
	}
	return distributions, modules
}
