package snapshot

import (
	"strings"
	"testing"

	"council/internal/rig"
)

func TestExtrasCannotBeForgedOrLeadOut(t *testing.T) {
	project := rig.Project(t, `git init -q; mkdir -p .council-review a/b/c; echo x >a/b/c/x; ln -s ../a/b/c .council-review/diffs
		ln -s .council-review/diffs/../../.. up; git add .`)
	root, _, err := Spec{Project: project}.Take()
	if err == nil {
		err = AddExtras(root, map[string]string{"diffs/go.sum.diff": "+1", "before/CLAUDE.md": "old", "../escaped": "x"}, nil)
	}
	if err != nil {
		t.Fatal(err)
	}
	const want = ".council-review.inert/diffs= .council-review/before/CLAUDE.md.inert=old .council-review/diffs/go.sum.diff=+1 a/b/c/x=x"
	if got := strings.Join(holds(t, root), " "); got != want {
		t.Errorf("the snapshot holds %s, want %s", got, want)
	}
}
