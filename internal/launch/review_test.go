package launch_test

import (
	"strings"
	"testing"

	"council/internal/rig"
)

func TestAReviewFillsThreeSeats(t *testing.T) {
	dir := rig.Project(t, branched)
	for installed, want := range map[string]string{"claude codex": "claude,codex,claude", "codex": "codex,codex,codex"} {
		p, err := prepare(t, dir, installed, "--pattern=review", nil)
		rig.Must(t, err)
		if got := strings.Join(p.Launch.Agents, ","); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
