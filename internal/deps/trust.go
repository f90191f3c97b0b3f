package deps

import (
	"cmp"
	"path"
	"slices"

	"council/internal/git"
)

// BaseFiles lists the files whose text before the change Sources needs.
func (s Search) BaseFiles() []string {
	names := slices.Concat(s.pyManifests(), s.pyFiles())
	for _, folder := range s.folders() {
		names = append(names, path.Join(folder, "go.mod"), path.Join(folder, "Cargo.lock"))
	}
	for i, name := range names {
		names[i] = s.oldName(name)
	}
	return names
}

func (s Search) oldName(name string) string { return cmp.Or(s.OldNames[name], name) }

// trusted returns the versions of a file that may choose among packages installed outside the project. Those may be another
// project's private code, so only the base and the user's checkout count, and not the copy of the head. The checkout counts whoever
// wrote its commits, which git cannot prove. For a pull request it does not, since the pull request may be what is checked out.
func (s Search) trusted(name string) []string {
	if s.Pull {
		return []string{s.Base[s.oldName(name)]}
	}
	return []string{s.Base[s.oldName(name)], read(s.Project, name)}
}

// trustedCrates returns the crates in the trusted versions of a Cargo.lock. Libraries often have git ignore that file, and one that
// git does not track cannot have come with a pull request.
func (s Search) trustedCrates(name string) (crates []crate) {
	texts := s.trusted(name)
	if own := read(s.Project, name); s.Pull && own != "" && s.untracked(name) {
		texts = append(texts, own)
	}
	for _, text := range texts {
		crates = append(crates, parseCargoLock(text).Package...)
	}
	return crates
}

// untracked reports whether git finds a file in the checkout that it does not track. Git follows no link to a folder.
func (s Search) untracked(name string) bool {
	others, err := git.At(s.Project).List("--literal-pathspecs", "ls-files", "-z", "--others", "--", name)
	return err == nil && slices.Contains(others, name)
}
