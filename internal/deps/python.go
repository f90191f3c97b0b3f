package deps

import (
	"os"
	"path"
	"regexp"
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
		dirs = append(dirs, s.envsOf(folder)...)
	}
	return slices.Compact(dirs)
}

// envsOf lists the environments in a folder. The active one counts as the top's last.
func (s Search) envsOf(folder string) (dirs []string) {
	for _, name := range []string{".venv", "venv"} {
		dir := within(s.Project, path.Join(folder, name))
		if _, err := os.Readlink(path.Join(s.Project, folder, name)); err != nil || onlyEnvironment(dir) {
			dirs = append(dirs, dir)
		}
	}
	if folder == "." {
		dirs = append(dirs, within(os.Getenv("VIRTUAL_ENV"), "."))
	}
	return slices.DeleteFunc(dirs, func(dir string) bool { return within(dir, "pyvenv.cfg") == "" })
}

// onlyEnvironment reports whether dir holds nothing but an environment. A link could lead to any folder of the project, or to its top.
func onlyEnvironment(dir string) bool {
	return !slices.ContainsFunc(list(dir, ".", "*"), func(name string) bool { return !pyEnvEntry().MatchString(name) })
}

// python looks for each changed file's packages in the nearest environment above it.
func (s Search) python() (imported, direct []pkg) {
	left := slices.Clone(s.Changed)
	for _, folder := range s.folders() {
		envs, here := s.envsOf(folder), s
		outside := func(name string) bool { return !under(folder, name) }
		if here.Changed = slices.DeleteFunc(slices.Clone(left), outside); len(envs) == 0 || len(here.Changed) == 0 {
			continue
		}
		left = slices.DeleteFunc(left, func(name string) bool { return under(folder, name) })
		prefix := "python/"
		if folder != "." {
			prefix += folder + "/site-packages/"
		}
		for _, env := range envs {
			i, d := here.pyPackages(env, prefix)
			imported, direct = append(imported, i...), append(direct, d...)
		}
	}
	return imported, direct
}

// pyPackages finds packages in one environment, and names them with a prefix.
func (s Search) pyPackages(env, prefix string) (imported, direct []pkg) {
	versions := s.trusted
	if strings.HasPrefix(env, within(s.Project, ".")+"/") {
		versions = func(name string) []string { return []string{read(s.Head, name)} }
	}
	find := func(pattern *regexp.Regexp, files []string) (names []string) {
		for _, file := range files {
			names = append(names, matches(pattern, strings.Join(versions(file), "\n"))...)
		}
		return names
	}
	imports := slices.Sorted(slices.Values(find(pyImport(), s.pyFiles())))
	required := find(pyRequired(), s.pyManifests()) // any word may name a distribution; those that name none are not installed
	for _, lib := range list(env, "lib", "p*") {
		distributions, modules := sitePackages(within(env, lib+"/site-packages"), prefix)
		for _, name := range pyName().FindAllString(strings.Join(imports, " "), -1) {
			imported = append(imported, modules[name]...)
		}
		for _, name := range required {
			direct = append(direct, distributions[pyKey(name)]...)
		}
	}
	return imported, direct
}

func (s Search) pyFiles() []string {
	return slices.DeleteFunc(slices.Clone(s.Changed), func(name string) bool { return path.Ext(name) != ".py" && path.Ext(name) != ".pyi" })
}

func (s Search) pyManifests() (names []string) {
	for _, folder := range s.folders() {
		for _, pattern := range []string{"pyproject.toml", "setup.py", "setup.cfg", "Pipfile", "requirements*.txt"} {
			names = append(names, list(s.Head, folder, pattern)...)
		}
	}
	return names
}

func pyKey(name string) string { return pySpelling.Replace(strings.ToLower(pyName().FindString(name))) }

// sitePackages returns the top-level modules in site, by their distribution and by the name that imports them.
func sitePackages(site, prefix string) (distributions, modules map[string][]pkg) {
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
			p, module := pkg{prefix + top, within(site, top), needs}, strings.TrimSuffix(top, ".py")
			distributions[pyKey(name)], modules[module] = append(distributions[pyKey(name)], p), append(modules[module], p)
		}
	}
	return distributions, modules
}
