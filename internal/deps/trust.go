package deps

import (
	"path"
	"slices"
)

// BaseFiles lists the files whose text before the change Sources needs.
func (s Search) BaseFiles() []string {
	names := slices.Concat(s.pyManifests(), s.pyFiles())
	for _, folder := range s.folders() {
		names = append(names, path.Join(folder, "go.mod"), path.Join(folder, "Cargo.lock"))
	}
	return names
}

// trusted returns the versions of a file that may choose among packages installed outside the project. Those may be another
// project's private code, so the head, which a stranger may have written, has no say. Nor has the checkout for a pull request,
// since that may be what is checked out.
func (s Search) trusted(name string) []string {
	if s.Pull {
		return []string{s.Base[name]}
	}
	return []string{s.Base[name], read(s.Project, name)}
}
