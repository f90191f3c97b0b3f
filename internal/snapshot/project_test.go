package snapshot

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"council/internal/rig"
)

func TestAProjectIsACheckoutOrHasAManifest(t *testing.T) {
	home := rig.Project(t, "mkdir -p letters checkout/src module/src; git init -q checkout; touch package.json letters/a.txt module/go.mod")
	t.Setenv("HOME", home)
	for dir, want := range map[string]bool{".": false, "letters": false, "checkout/src": true, "module": true, "module/src": true} {
		if got := IsProject(filepath.Join(home, dir)); got != want {
			t.Errorf("%s: %t, want %t", dir, got, want)
		}
	}
}

func TestASnapshotThatCannotBeRemovedIsLeftAsAnOrphan(t *testing.T) {
	var root, parent string
	rig.Must(t, Spec{Project: rig.Project(t, "repo .")}.Use(func(taken string) error {
		root, parent = taken, filepath.Dir(taken)
		rig.Must(t, os.Rename(parent, parent+".aside"))
		return os.WriteFile(parent, nil, 0o600)
	}))
	rig.Must(t, os.Remove(parent), os.Rename(parent+".aside", parent))
	if found, err := RemoveOrphans(false); err != nil || !slices.Equal(found, []string{root}) {
		t.Errorf("removed %q, %v; want %s", found, err, root)
	}
}
