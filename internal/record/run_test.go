package record

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"council/internal/journal"
)

func event(kind, step string, data any) journal.Event {
	encoded, _ := json.Marshal(data) //nolint:errchkjson // the tests pass plain data
	return journal.Event{Type: kind, Step: step, Data: encoded}
}

func fold(t *testing.T, events ...journal.Event) *Run {
	t.Helper()
	r, err := Fold(events)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestTurnsAreFolded(t *testing.T) {
	r := fold(t, event(SentTurn, "a", Sent{Seat: "Ann"}), event(SentTurn, "b", Sent{Seat: "Bob"}), event(SentTurn, "c", Sent{Seat: "Ann"}),
		event(EndedTurn, "b", Result{Fault: "timeout"}), event(EndedTurn, "a", Result{Reply: "a.md"}))
	for id, want := range map[string]TurnState{"a": Replied, "b": Faulted, "c": InFlight, "d": Unsent} {
		if got := r.Turns[id].State(); got != want {
			t.Errorf("turn %s has the state %d, want %d", id, got, want)
		}
	}
	if !slices.Equal(r.Path, []string{"a", "b", "c"}) || !slices.Equal(r.Seats(), []string{"Ann", "Bob"}) {
		t.Errorf("the path is %v, and the seats are %v", r.Path, r.Seats())
	}
}

func TestABadEventNamesItsLine(t *testing.T) {
	for _, bad := range []journal.Event{event(EndedTurn, "never sent", Result{}), event(Counted, "count", "no object")} {
		if _, err := Fold([]journal.Event{event(Noted, "n", "fine"), bad}); err == nil || !strings.Contains(err.Error(), "line 2") {
			t.Errorf("%s: got %v", bad.Data, err)
		}
	}
}

func TestALaterAnswerUndoesWhatFollowedTheFirst(t *testing.T) {
	r := fold(t, event(Noted, "before", "kept"), event(Answered, "limit", Answer{Choice: "stop"}), event(Noted, "after", "undone"),
		event(Answered, "limit", Answer{Choice: "extend"}), event(Stepped, "next", 1))
	if r.Answers["limit"].Choice != "extend" || !slices.Equal(r.Path, []string{"before", "next"}) {
		t.Errorf("the answer is %v, and the path %v", r.Answers["limit"], r.Path)
	}
	if got := r.Deviations(); !slices.Equal(got, []string{"kept"}) {
		t.Errorf("the notes are %q", got)
	}
}

func TestTheLastEventDecidesTheStatus(t *testing.T) {
	asked, paused := event(Asked, "q", Question{ID: "limit"}), event(Stopped, "", Stop{Status: Paused, Question: "q"})
	outcome, finished := event(Stepped, "end", Outcome{Status: NoConsensus}), event(Finished, "end", Finish{})
	for name, c := range map[string]struct {
		events []journal.Event
		want   Status
	}{
		"a question alone":       {[]journal.Event{asked}, Interrupted},
		"a pause":                {[]journal.Event{asked, paused}, Paused},
		"a resumed pause":        {[]journal.Event{asked, paused, event(Resumed, "", nil)}, Interrupted},
		"an outcome alone":       {[]journal.Event{outcome}, Interrupted},
		"a finish":               {[]journal.Event{outcome, finished}, NoConsensus},
		"an unknown event after": {[]journal.Event{outcome, finished, event("future", "", nil)}, NoConsensus},
	} {
		r := fold(t, c.events...)
		if _, pending := r.Pending(); r.Status(false) != c.want || r.Status(true) != Running || pending != (c.want == Paused) {
			t.Errorf("%s: the status is %s, and pending is %v", name, r.Status(false), pending)
		}
	}
}
