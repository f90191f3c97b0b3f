package runs

import (
	"errors"
	"testing"

	"council/internal/journal"
	"council/internal/record"
)

func TestListPassesOverUnknownEvents(t *testing.T) {
	const unknown = "from-the-future"
	data := map[string]any{
		record.Finished: record.Finish{Status: record.Consensus}, record.Stopped: record.Stop{Status: record.Paused},
		unknown: map[string]string{"status": "failed"},
	}
	for _, c := range []struct {
		events []string
		want   record.Status
	}{
		{[]string{record.Finished, unknown}, record.Consensus},
		{[]string{record.Stopped, unknown, unknown}, record.Paused},
		{[]string{record.Stopped, record.Resumed, record.Finished, unknown}, record.Consensus},
		{[]string{record.Finished, record.Resumed, unknown}, record.Interrupted},
		{[]string{record.Stopped, unknown, record.Answered}, record.Interrupted},
		{[]string{unknown}, record.Interrupted},
	} {
		t.Setenv("XDG_STATE_HOME", t.TempDir())
		id, dir, err := journal.Claim("council-cache", "")
		if err != nil {
			t.Fatal(err)
		}
		j, _, err := journal.Create(dir, record.Started, record.Start{Run: id}, journal.Files{})
		if err != nil {
			t.Fatal(err)
		}
		for _, kind := range c.events {
			_, failure := j.Append(kind, "", data[kind], nil)
			err = errors.Join(err, failure)
		}
		if got := List(); len(got) != 1 || got[0].Status != record.Running {
			t.Errorf("%v, while held: %+v", c.events, got)
		}
		if err := errors.Join(err, j.Close()); err != nil {
			t.Fatal(err)
		}
		if got := List(); len(got) != 1 || got[0].Status != c.want {
			t.Errorf("%v: %+v, want %s", c.events, got, c.want)
		}
	}
}
