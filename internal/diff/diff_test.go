package diff

import (
	"fmt"
	"testing"
)

func TestParse(t *testing.T) {
	const patch = "diff --git a/a b b/a b\n--- a/a b\t\n+++ b/a b\t\n@@ -2,2 +2,2 @@ func\n same\r\n--- a/not a header\n+++ b/nor this\n" +
		"@@ -9 +9,0 @@\n-last\n\\ No newline at end of file\n" +
		"diff --git a/gone b/gone\n--- a/gone\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n" +
		"diff --git \"a/q\\\"\" \"b/q\\\"\"\n--- /dev/null\n+++ \"b/q\\\"\"\n@@ -0,0 +1 @@\n+y\n"
	const want = `map[a b:[[{2 2 same} {3 0 -- a/not a header} {0 3 ++ b/nor this}] [{9 0 last}]] gone:[[{1 0 x}]] q":[[{0 1 y}]]]`
	if got := fmt.Sprint(Parse(patch)); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
