package page

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"council/internal/demo"
	"council/internal/rig/scripted"
)

func TestTheOneReversalIsFoundWithItsReason(t *testing.T) {
	for name, want := range map[string][4]string{
		"jobs": {"Postgres Alchemist", "Adopt **Temporal Cloud**", "Adopt River", "I concede."},
		"colo": {"Canary Walrus", "No, not a full exit", "**No, not this year.**", "My own table"},
	} {
		all := courses(stored(t, name).Run)
		if len(all) != 3 || len(all[0].Reversals) != 1 || len(all[1].Reversals)+len(all[2].Reversals) > 0 {
			t.Fatalf("%s: %+v", name, all)
		}
		m := all[0].Reversals[0]
		for i, got := range []string{all[0].Seat, m.From, m.To, m.Why} {
			if got == "" || !strings.HasPrefix(got, want[i]) || strings.Contains(got, " // ") {
				t.Errorf("%s: got %q, want %q", name, got, want[i])
			}
		}
		for _, c := range all[1:] {
			if c.Votes[0].Stated != c.Votes[1].Stated || c.Votes[1].Why != "" || !c.Kept {
				t.Errorf("%s: %s never moved, but has %+v", name, c.Seat, c.Votes)
			}
		}
	}
}

func TestEveryConcernStandsWithWhatChanged(t *testing.T) {
	for _, name := range []string{"colo", "batch", "jobs"} {
		all := newSource(stored(t, name)).revisions()
		if len(all) != 1 || len(all[0].Concerns) < 3 || all[0].Answered != (name != "jobs") {
			t.Fatalf("%s: %+v", name, all)
		}
		if diff := fmt.Sprint(all[0].Lines); !strings.Contains(diff, "<ins>") || strings.Contains(diff, "**") ||
			strings.Contains(diff, "SUMMARY:") {
			t.Errorf("%s: the diff is %s", name, diff)
		}
	}
	got := changedLines("## Kept\n\nWait **ten** seconds <now>.\n", "## Kept\n\nWait **sixty** seconds <now>.\n")
	if want := "[Wait <del>ten</del><ins>sixty</ins> seconds &lt;now&gt;.]"; fmt.Sprint(got) != want {
		t.Errorf("got %s", got)
	}
}

func TestMovesAndMotions(t *testing.T) {
	dir, _ := scripted.Create(t, "--protocol=1")
	r := (&scripted.Cast{Reply: func(voice int, prompt string) string {
		reply := demo.Reply(voice, prompt)
		if voice == 1 && strings.Contains(prompt, "ballot 1X") {
			reply = regexp.MustCompile(`D2: .*`).ReplaceAllString(reply, "D2: SYNTHESIZE expiry: 60 s, with jitter")
		}
		if strings.Contains(prompt, "ballot 2X") {
			reply = regexp.MustCompile(`D2: .*`).ReplaceAllString(reply, "D2: SWITCH c")
		}
		return reply
	}}).Drive(t, dir, nil)
	moved := map[string]int{}
	for _, c := range courses(r.Run) {
		for _, m := range c.Details {
			if strings.HasSuffix(m.To, "with jitter") {
				moved[m.When]++
			}
		}
	}
	if moved["second vote"] != 1 || moved["third vote"] != 2 {
		t.Errorf("the compromise won %v", moved)
	}
	all := newSource(r).revisions()
	if last := all[len(all)-1].Lines; len(last) != 1 || !strings.HasSuffix(string(last[0]), "with jitter</ins>") {
		t.Errorf("the last motion changed by %v", last)
	}
}
