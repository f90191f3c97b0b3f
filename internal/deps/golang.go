package deps

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"strings"

	"council/internal/lazy"
)

var (
	goImport  = lazy.Regexp(`(?m)^\s*(?:import\s*\(?\s*)?(?:[\w.]+\s+)?"([\w.~/-]+)"`)
	goRequire = lazy.Regexp(`(?m)^\s*(?:require\s+)?"?([^\s"]+)"?[ \t]+(v\d\S*)[ \t]*(//.*)?\r?$`)
	goReplace = lazy.Regexp(`(?m)^\s*(?:replace\s+)?(\S+)[ \t]+(v\S+)?[ \t]*=>[ \t]*(\S+)[ \t]*(v\S+)?`)
	goExclude = lazy.Regexp(`(?m)^exclude\s*\([^)]*\)`)
	goSetting = lazy.Regexp(`(?m)^(\w+)=(.*)$`)
	capital   = lazy.Regexp(`[A-Z]`)
)

// goCaches finds the caches of modules and of builds as go does: from the environment, then from what go env -w wrote.
func goCaches() (modules, builds string) {
	home, _ := os.UserHomeDir() // without these, there is only the environment
	config, _ := os.UserConfigDir()
	cache, _ := os.UserCacheDir()
	saved := map[string]string{}
	for _, m := range goSetting().FindAllStringSubmatch(read(config, "go/env"), -1) {
		saved[m[1]] = m[2]
	}
	gopath, _, _ := strings.Cut(cmp.Or(os.Getenv("GOPATH"), saved["GOPATH"], home+"/go"), ":")
	return within(cmp.Or(os.Getenv("GOMODCACHE"), saved["GOMODCACHE"], filepath.Join(gopath, "pkg", "mod")), "."),
		within(cmp.Or(os.Getenv("GOCACHE"), saved["GOCACHE"], filepath.Join(cache, "go-build")), ".")
}

func (s Search) golang() (imported, direct []pkg) {
	cache, _ := goCaches()
	for _, folder := range s.folders() {
		modules, own := goModules(cache, read(s.Head, path.Join(folder, "go.mod")))
		if direct = append(direct, own...); len(modules) == 0 {
			continue
		}
		for _, name := range s.imports(folder, goImport(), ".go") {
			for modules[name].name == "" && name != path.Dir(name) {
				name = path.Dir(name)
			}
			imported = append(imported, modules[name])
		}
	}
	return imported, direct
}

// goModules returns what a go.mod requires, by module path, and those of them that are not marked as indirect.
func goModules(cache, goMod string) (modules map[string]pkg, direct []pkg) {
	modules = map[string]pkg{}
	replaced := map[string]string{}
	for _, m := range goReplace().FindAllStringSubmatch(goMod, -1) {
		replaced[m[1]+"@"+m[2]] = m[3] + "@" + m[4] // a local folder has no version, so the cache does not have it
	}
	for _, m := range goRequire().FindAllStringSubmatch(goExclude().ReplaceAllString(goMod, ""), -1) {
		name := cmp.Or(replaced[m[1]+"@"+m[2]], replaced[m[1]+"@"], m[1]+"@"+m[2])
		dir := within(cache, strings.ToLower(capital().ReplaceAllString(name, "!$0")))
		modules[m[1]] = pkg{"go/" + name, dir, func() (needed []pkg) {
			for _, need := range goRequire().FindAllStringSubmatch(read(dir, "go.mod"), -1) {
				if !strings.Contains(need[3], "indirect") {
					needed = append(needed, modules[need[1]])
				}
			}
			return needed
		}}
		if !strings.Contains(m[3], "indirect") {
			direct = append(direct, modules[m[1]])
		}
	}
	return modules, direct
}
