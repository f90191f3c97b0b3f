package snapshot

import (
	"os"
	"path/filepath"
	"testing"

	"council/internal/rig"
)

func TestOnlyOrphansAreRemoved(t *testing.T) {
	t.Setenv("XDG_DATA_HOME", t.TempDir())
	project := t.TempDir()
	die := func(p *Pending) { rig.Must(t, p.lock.Close()) }
	for name, c := range map[string]struct {
		then   func(*Pending)
		orphan bool
	}{
		"still launching":       {func(p *Pending) { t.Cleanup(p.End) }, false},
		"stored":                {(*Pending).End, false},
		"killed":                {die, true},
		"killed before storing": {func(p *Pending) { rig.Must(t, p.Expect(filepath.Join(project, "absent"))); die(p) }, true},
		"killed after storing":  {func(p *Pending) { rig.Must(t, p.Expect(project)); die(p) }, false},
	} {
		p, err := BeginLaunch()
		rig.Must(t, err)
		root, _, err := Spec{Project: project, Launch: p.ID}.Take()
		rig.Must(t, err)
		c.then(p)
		for _, dryRun := range []bool{true, false} {
			named, err := RemoveOrphans(dryRun)
			_, gone := os.Stat(root)
			if err != nil || (len(named) == 1) != c.orphan || (gone != nil) != (c.orphan && !dryRun) {
				t.Errorf("%s, dry run %v: named %v (%v), and the snapshot: %v", name, dryRun, named, err, gone)
			}
		}
	}
}
