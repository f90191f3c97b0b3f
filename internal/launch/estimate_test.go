package launch

import (
	"strings"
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

func TestTheEstimateCountsFindingsDismissalsAndImages(t *testing.T) {
	p := Plan{files: journal.Files{record.EarlierFindingsFile: strings.Repeat("x", 400), record.DismissedFile: strings.Repeat("x", 40)}}
	p.Start.Handouts = []record.Handout{{Image: "image/png"}, {Name: "a log, whose end is among the attachments"}}
	p.Protocol.Turns = func(record.Settings, int) int { return 1 }
	if got := p.Estimate().Material; got != 110+imageTokens {
		t.Errorf("the material is %d tokens", got)
	}
}
