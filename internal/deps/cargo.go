package deps

import (
	"cmp"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"council/internal/lazy"
)

var rustImport = lazy.Regexp(`\b([a-z_]\w*)(?:::|;| as )`)

type cargoLock struct{ Package []crate }

type crate struct {
	Name, Version string
	Source        string   // empty for one of the project's own
	Dependencies  []string // each is a name, with a version and a source if the name alone could mean several
}

// folder is the crate's in a registry.
func (c crate) folder() string { return c.Name + "-" + c.Version }

// parseCargoLock returns an empty lock for a text that is not valid.
func parseCargoLock(text string) (lock cargoLock) {
	if toml.Unmarshal([]byte(text), &lock) != nil {
		return cargoLock{}
	}
	return lock
}

// lockedCrates returns the lock of a folder, less the crates that no trusted version of it has.
func (s Search) lockedCrates(folder string) cargoLock {
	name, top := path.Join(folder, "Cargo.lock"), s.Head
	if within(top, name) == "" { // libraries often have git ignore it
		top = s.Project
	}
	allowed := map[string]bool{}
	for _, c := range s.trustedCrates(name) {
		allowed[c.folder()] = allowed[c.folder()] || c.Source != ""
	}
	all := parseCargoLock(read(top, name)).Package
	return cargoLock{slices.DeleteFunc(all, func(c crate) bool { return c.Source != "" && !allowed[c.folder()] })}
}

func cargoHome() string {
	home, _ := os.UserHomeDir() // without one, there is only CARGO_HOME
	return within(cmp.Or(os.Getenv("CARGO_HOME"), home+"/.cargo"), ".")
}

func cargoRegistries() (dirs []string) {
	cargo := cargoHome()
	for _, registry := range list(cargo, "registry/src", "*") {
		if dir := within(cargo, registry); dir != "" {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

func (s Search) cargo() (imported, direct []pkg) {
	for _, folder := range s.folders() {
		lock := s.lockedCrates(folder)
		if lock.Package == nil {
			continue
		}
		used, registries := s.imports(folder, rustImport(), ".rs"), cargoRegistries()
		for _, member := range lock.Package {
			if member.Source != "" {
				continue
			}
			for _, dependency := range member.Dependencies {
				crates := lock.crates(registries, dependency)
				name, _, _ := strings.Cut(dependency, " ")
				if direct = append(direct, crates...); slices.Contains(used, strings.ReplaceAll(name, "-", "_")) {
					imported = append(imported, crates...)
				}
			}
		}
	}
	return imported, direct
}

func (l cargoLock) crates(registries []string, dependencies ...string) (found []pkg) {
	for _, dependency := range dependencies {
		for _, c := range l.Package {
			if c.Source == "" || dependency != c.Name && !strings.HasPrefix(dependency+" ", c.Name+" "+c.Version+" ") {
				continue
			}
			name, needs := c.folder(), func() []pkg { return l.crates(registries, c.Dependencies...) }
			for _, registry := range registries {
				found = append(found, pkg{"cargo/" + name, within(registry, name), needs})
			}
		}
	}
	return found
}
