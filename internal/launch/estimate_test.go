package launch

import (
	"testing"

	"council/internal/agent"
	"council/internal/journal"
	"council/internal/record"
)

func TestTheEstimateCoversWhatRealRunsSent(t *testing.T) {
	for _, c := range []struct{ calls, sentBytes int }{{3, 6400}, {8, 75000}, {8, 94000}, {12, 100000}, {12, 160000}} {
		p := Plan{files: journal.Files{record.TaskFile: "Which cache?"}}
		p.Launch.Seats = make([]agent.Spec, 3)
		p.Protocol.Turns = func(record.Settings, int) int { return c.calls }
		e, sent := p.Estimate(), c.sentBytes/4
		if e.Material != 3 || e.Least > e.Most || e.Most < sent || e.Most > 2*sent {
			t.Errorf("%d calls sent %d tokens, and the estimate is %+v", c.calls, sent, e)
		}
	}
}
