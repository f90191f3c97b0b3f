package driver

import (
	"testing"

	"council/herdr"
)

func TestAPaneIsInUseWhileItsAgentWorksOrAsks(t *testing.T) {
	t.Setenv("HERDR_PANE_ID", "here")
	for status, want := range map[string]bool{"working": true, "blocked": true, "unknown": false, "idle": false, "done": false} {
		if got := inUse(herdr.Pane{ID: "other", Agent: "claude", Status: status}); got != want {
			t.Errorf("%s: in use is %v", status, got)
		}
	}
	if inUse(herdr.Pane{ID: "other", Status: "unknown"}) || !inUse(herdr.Pane{ID: "here", Status: "unknown"}) {
		t.Error("a pane without an agent is in use only if the command was typed there")
	}
}
