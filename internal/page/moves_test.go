package page

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"council/fusion"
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
	got := revision{}.between("## Kept\n\nWait **ten** seconds <now>.\n", "## Kept\n\nWait **sixty** seconds <now>.\n").Lines
	if want := "[Wait <del>ten</del><ins>sixty</ins> seconds &lt;now&gt;.]"; fmt.Sprint(got) != want {
		t.Errorf("got %s", got)
	}
}

func TestAnOldRunShowsHowItsDecisionsChanged(t *testing.T) {
	r := stored(t, "jobs")
	if !slices.ContainsFunc(courses(r.Run), func(c course) bool { return len(c.Details) > 0 }) {
		t.Error("nobody moved on a detail")
	}
	last := r.LastCount()
	last.Voted = slices.Clone(last.Voted)
	last.Voted[0].Option = fusion.Option{Text: "Use a timer."}
	r.Counts = append(r.Counts, last)
	all := newSource(r).revisions()
	if got := fmt.Sprint(all[len(all)-1].Lines); !strings.Contains(got, "timer") || !strings.Contains(got, "<del>") {
		t.Errorf("the last vote changed %s", got)
	}
}
