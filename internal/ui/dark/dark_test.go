package dark

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// list returns a package's path, and the paths that it imports.
func list(t *testing.T, pkg string) (path string, imports []string) {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, pkg).Output()
	if err != nil {
		t.Fatal(err)
	}
	paths := strings.Fields(string(out))
	return paths[0], paths[1:]
}

func TestGoMustInitialiseThisPackageBeforeBubbletea(t *testing.T) {
	dark, ours := list(t, ".")
	tea, theirs := list(t, "github.com/charmbracelet/bubbletea")
	for _, path := range ours {
		if !slices.Contains(theirs, path) {
			t.Errorf("%s waits for %s, and bubbletea need not", dark, path)
		}
	}
	if dark > tea {
		t.Errorf("%s sorts after %s", dark, tea)
	}
}
