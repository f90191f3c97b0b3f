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

type cargoLock struct {
	Package []struct {
		Name, Version, Source string
		Dependencies          []string // each is a name, with a version and a source if the name alone could mean several
	}
}

// readCargoLock returns an empty lock for a folder that has no valid one.
func readCargoLock(top, folder string) (lock cargoLock) {
	if toml.Unmarshal([]byte(read(top, path.Join(folder, "Cargo.lock"))), &lock) != nil {
		return cargoLock{}
	}
	return lock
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
		lock := readCargoLock(s.Head, folder)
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
			name, needs := c.Name+"-"+c.Version, func() []pkg { return l.crates(registries, c.Dependencies...) }
			for _, registry := range registries {
				found = append(found, pkg{"cargo/" + name, within(registry, name), needs})
			}
		}
	}
	return found
}
