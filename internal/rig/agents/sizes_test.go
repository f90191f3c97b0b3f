//go:build agents

package agents

import (
	"fmt"
	"strings"
	"testing"

	"council/internal/rig/herdrtest"
)

func TestACouncilSitsInAnyWindow(t *testing.T) {
	if !herdrtest.Real() {
		t.Skip("this is about real Herdr's panes: COUNCIL_TEST_HERDR=real")
	}
	for _, c := range []struct {
		columns, rows int
		kinds         string
	}{
		{80, 24, "gemini,opencode,codex"},
		{185, 45, "gemini,opencode,codex,claude,claude"}, // the first three get the least that a seat is given
	} {
		t.Run(fmt.Sprintf("%dx%d", c.columns, c.rows), func(t *testing.T) {
			u := newUser(t, true)
			u.herdr.Attach(c.columns, c.rows)
			for _, cli := range clis {
				if strings.Contains(c.kinds, cli.name) {
					cli.start(t, researcher(1))
					cli.firstStart(u)
				}
			}
			if result := u.council("--agents", c.kinds, "Which cache suits Postgres?"); result.Get("status").Str != "consensus" {
				t.Errorf("want consensus, got %s", result)
			}
		})
	}
}
