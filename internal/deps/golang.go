package deps

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"council/internal/lazy"
	"council/internal/textfile"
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
	cache, _ := os.UserCacheDir()
	saved := goSettings()
	gopath, _, _ := strings.Cut(cmp.Or(os.Getenv("GOPATH"), saved["GOPATH"], home+"/go"), ":")
	return within(cmp.Or(os.Getenv("GOMODCACHE"), saved["GOMODCACHE"], filepath.Join(gopath, "pkg", "mod")), "."),
		within(cmp.Or(os.Getenv("GOCACHE"), saved["GOCACHE"], filepath.Join(cache, "go-build")), ".")
}

// goSettings returns what go env -w wrote.
func goSettings() map[string]string {
	if os.Getenv("GOENV") == "off" {
		return nil
	}
	config, _ := os.UserConfigDir() // without the folder or the file, nothing is saved
	file, _ := filepath.EvalSymlinks(cmp.Or(os.Getenv("GOENV"), config+"/go/env"))
	saved := map[string]string{}
	for _, m := range goSetting().FindAllStringSubmatch(string(textfile.Head(file, maxRead)), -1) {
		saved[m[1]] = m[2]
	}
	return saved
}

func (s Search) golang() (imported, direct []pkg) {
	cache, _ := goCaches()
	allowed := map[string]bool{}
	for _, folder := range s.folders() {
		for _, goMod := range s.trusted(path.Join(folder, "go.mod")) {
			for _, r := range goRequirements(goMod) {
				allowed[r.source] = true
			}
		}
	}
	for _, folder := range s.folders() {
		required := goRequirements(read(s.Head, path.Join(folder, "go.mod")))
		modules, own := goModules(cache, slices.DeleteFunc(required, func(r goRequirement) bool { return !allowed[r.source] }))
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

// A goRequirement is one module that a go.mod requires.
type goRequirement struct {
	module   string
	source   string // path@version, after any replacement
	indirect bool
}

func goRequirements(goMod string) (all []goRequirement) {
	replaced := map[string]string{}
	for _, m := range goReplace().FindAllStringSubmatch(goMod, -1) {
		replaced[m[1]+"@"+m[2]] = m[3] + "@" + m[4] // a local folder has no version, so the cache does not have it
	}
	for _, m := range goRequire().FindAllStringSubmatch(goExclude().ReplaceAllString(goMod, ""), -1) {
		source := cmp.Or(replaced[m[1]+"@"+m[2]], replaced[m[1]+"@"], m[1]+"@"+m[2])
		all = append(all, goRequirement{m[1], source, strings.Contains(m[3], "indirect")})
	}
	return all
}

// goModules returns the required modules by their path, and those of them that are not marked as indirect.
func goModules(cache string, required []goRequirement) (modules map[string]pkg, direct []pkg) {
	modules = map[string]pkg{}
	for _, r := range required {
		dir := within(cache, strings.ToLower(capital().ReplaceAllString(r.source, "!$0")))
		modules[r.module] = pkg{"go/" + r.source, dir, func() (needed []pkg) {
			for _, need := range goRequirements(read(dir, "go.mod")) {
				if !need.indirect {
					needed = append(needed, modules[need.module])
				}
			}
			return needed
		}}
		if !r.indirect {
			direct = append(direct, modules[r.module])
		}
	}
	return modules, direct
}
