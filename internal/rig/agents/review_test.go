//go:build agents

package agents

import (
	"testing"

	"council/internal/demo"
)

func TestReview(t *testing.T) {
	for _, pair := range [][2]cli{{claude, codex}, {gemini, opencode}} {
		kinds := pair[0].name + "," + pair[1].name
		t.Run(kinds, func(t *testing.T) {
			eachMode(t, func(t *testing.T, pane bool) {
				u := newUser(t, pane)
				u.dir = tempDir(t)
				check(t, demo.Change(u.dir))
				pair[0].start(t, researcher(0))
				pair[1].start(t, researcher(1))
				// The findings stay under --fail-on, since council wants exit 0.
				result := u.council("--agents", kinds, "--pattern", "review", "--fail-on", "critical")
				const want = `[["cache.conf",2,true,"confirmed",2],["cache.conf",1,true,"disputed",1]]`
				if got := result.Get("findings.#.[path,line,anchored,status,found_by]|@ugly").Raw; got != want {
					t.Errorf("the findings are %s, want %s, in %s", got, want, result)
				}
			})
		})
	}
}
