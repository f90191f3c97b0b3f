package secret

import (
	"strings"
	"testing"
)

func TestACopyMasksAPatchByItsFilesName(t *testing.T) {
	const patch = "diff --git a/.env b/.env\n--- a/.env\n+++ b/.env\n@@ -0,0 +1 @@\n+PASSWORD=hunter2\n"
	got := MaskedCopy(struct{ Fix string }{patch}).Fix
	if want := strings.Replace(patch, "hunter2", Marker, 1); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
