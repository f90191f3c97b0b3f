package launch

import (
	"fmt"
	"strings"
	"testing"

	"council/internal/change"
	"council/internal/journal"
	"council/internal/record"
	"council/internal/rig"
	"council/internal/runs"
)

func TestPartsTakeOnlyTheRoomThatIsLeft(t *testing.T) {
	dir := rig.Project(t, "yes a line | head -c 300000 >notes")
	files, reviewed := journal.Files{record.TaskFile: record.ReviewTask, record.LaunchFile: "{}"}, &record.Change{}
	for i := range 6 {
		name := fmt.Sprintf("parts/%d.diff", i+1)
		files[name], reviewed.Parts = strings.Repeat("x", change.PartSize), append(reviewed.Parts, name)
	}
	review, err := runs.Create(t.TempDir(), record.Start{Change: reviewed}, files)
	rig.Must(t, err)
	defer review.Close()
	review.Outcome = &record.Outcome{Review: &record.Review{}}
	for flags, want := range map[string]int{"": 5, "--artifact=notes": 2, "--agents=a,small": 1} {
		p, err := planned(t, dir, flags, Request{Follows: review})
		rig.Must(t, err)
		if got := strings.Count(fmt.Sprint(p.Start.Attachments), "of the reviewed diff"); got != want {
			t.Errorf("%s: %d parts, want %d", flags, got, want)
		}
	}
}
