package secret

import (
	"path"
	"path/filepath"
	"strings"

	"council/internal/journal"
	"council/internal/textfile"
)

// MaxScanned is how much of one file is searched for keys.
const MaxScanned = 16 << 20

// A Gate applies Withheld to the untracked files under one directory.
type Gate struct {
	root string
	runs map[string]bool // by folder, whether it is in a run directory
}

// NewGate returns the Gate of the directory root.
func NewGate(root string) Gate { return Gate{root, map[string]bool{}} }

// Withheld says why an untracked file is not sent, or returns "".
func (g Gate) Withheld(name string) string {
	if g.inRun(path.Dir(name)) {
		return IsExport
	}
	return Withheld(name, textfile.Head(filepath.Join(g.root, name), MaxScanned))
}

// inRun reports whether a folder belongs to a run that --run-dir has put in the project.
func (g Gate) inRun(folder string) bool {
	is, known := g.runs[folder]
	if !known && folder != "." {
		start := textfile.Head(filepath.Join(g.root, folder, journal.Name), 16)
		is = strings.HasPrefix(string(start), `{"format":`) || g.inRun(path.Dir(folder))
		g.runs[folder] = is
	}
	return is
}
