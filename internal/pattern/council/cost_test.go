package council_test

import (
	"strings"
	"testing"

	"council/internal/demo"
	"council/internal/record"
	"council/internal/rig/scripted"
)

func TestMain(m *testing.M) { scripted.Main(m) }

// recorded replays the demo's recording of a real model, with its concerns or without them.
func recorded(concerns bool) func(int, string) string {
	return func(voice int, prompt string) string {
		reply := demo.Reply(voice, prompt)
		if head, _, isBallot := strings.Cut(reply, "\nCONCERNS:"); isBallot && !concerns {
			return head + "\nCONCERNS: none\nEND-OF-VOTE"
		}
		return reply
	}
}

func TestWhatACouncilCosts(t *testing.T) {
	for _, c := range []struct {
		concerns, forgetful bool
		calls, steps, bytes int
	}{{false, true, 8, 3, 80_000}, {true, true, 12, 5, 110_000}, {false, false, 8, 3, 78_000}, {true, false, 12, 5, 102_000}} {
		dir, _ := scripted.CreateFor(t, demo.RecordedTask(), "--seed="+demo.RecordedSeed)
		cast := &scripted.Cast{Reply: recorded(c.concerns), Forgetful: c.forgetful}
		r := cast.Drive(t, dir, nil)
		steps := map[string]bool{}
		for id := range r.Turns {
			step, _, _ := strings.Cut(id, "/")
			steps[strings.Replace(step, "align", "draft", 1)] = true // they run side by side
		}
		used := r.Result().Usage
		t.Logf("%d calls in %d steps, %d bytes", used.Calls, len(steps), used.Bytes)
		if r.Outcome.Status != record.Consensus || used.Calls != c.calls || len(steps) != c.steps || used.Bytes > c.bytes {
			t.Errorf("%s, want a consensus at %+v", r.Outcome.Status, c)
		}
	}
}
