package ui

import (
	"errors"
	"regexp"
	"strings"
	"testing"

	"council/ballot"
	"council/internal/chamber"
	"council/internal/record"
)

func newBoard(t *testing.T) (*Board, *strings.Builder) {
	var out strings.Builder
	b := NewBoard(NewTerminal(&out), "Which cache?")
	t.Cleanup(func() { b.Close("done") })
	return b, &out
}

// timeless is text with every clock at zero.
func timeless(text string) string {
	return regexp.MustCompile(`\d+:\d\d`).ReplaceAllString(text, "0:00")
}

func TestTheBoardsLines(t *testing.T) {
	b, out := newBoard(t)
	for _, e := range []chamber.Event{
		{Phase: "vote"}, {Seat: "Bob", State: chamber.Failed, Words: "failed\x1b[2J"},
		{Seat: "Ann", State: chamber.Replied, Words: "replied"},
		{Author: "Ann"}, {Author: "Ann"}, {Notice: "one\ntwo"},
		{Count: &record.Count{Tally: ballot.Tally{Votes: []ballot.Counted{{Vote: ballot.Rejected}, {Vote: ballot.Approved}}}}},
	} {
		b.Show(e)
	}
	const plain = `[0:00] ── vote
[0:00] Bob: failed␛[2J
[0:00] Ann: replied
[0:00] Ann is the author of the answer
[0:00] note: one
    two
[0:00] round 0: 1 approved, 0 questioning, 1 rejected
`
	if got := timeless(out.String()); got != plain {
		t.Errorf("without a terminal, it writes:\n%s", got)
	}
	const live = `
Which cache?  vote  0:00
  ✓ Ann (author)  replied            tokens unknown
  ✗ Bob           failed␛[2J         tokens unknown
  round 0  ✓✗  1 approved, 0 questioning, 1 rejected`
	if got := timeless(strings.Join(b.lines(), "\n")); got != live {
		t.Errorf("on a terminal, it draws:%s", got)
	}
}

func TestProgressWaitsWhileAQuestionIsAsked(t *testing.T) {
	b, out := newBoard(t)
	var during string
	b.Aside(func() {
		b.Show(chamber.Event{Notice: "late"})
		during = out.String()
	})
	if during != "" || !strings.Contains(out.String(), "note: late") {
		t.Errorf("it wrote %q during the question, and %q in all", during, out)
	}
}

func TestWhoAnswersACheckpoint(t *testing.T) {
	t.Setenv("ACCESSIBLE", "1") // the question reads plain lines
	preset := map[string]record.Answer{"write": {Choice: "stop", By: "--answer"}}
	for name, c := range map[string]struct {
		user      User
		needsUser bool
		want      record.Answer // empty if nobody answers
	}{
		"a flag for this checkpoint": {User{Preset: preset, Yes: true, Present: true}, true, preset["write"]},
		"--yes":                      {User{Yes: true, Present: true}, false, record.Answer{Choice: "proceed", By: "--yes"}},
		"--yes gives no consent":     {User{Yes: true, Present: true}, true, record.Answer{}},
		"nobody":                     {User{}, false, record.Answer{}},
		"a person":                   {User{Present: true}, true, record.Answer{Choice: "stop", By: "user"}},
	} {
		called := false
		c.user.Board, _ = newBoard(t)
		c.user.Calling = func(record.Question) { called = true }
		c.user.Reading(strings.NewReader("2\n"))
		q := record.Question{ID: "write", NeedsUser: c.needsUser, Choices: []record.Choice{{Name: "proceed"}, {Name: "stop"}}}
		got, err := c.user.Ask(t.Context(), q)
		if got != c.want || errors.Is(err, chamber.ErrNobody) != (c.want.By == "") || called != (c.want.By == "user") {
			t.Errorf("%s: got %+v and %v; a person was called: %v", name, got, err, called)
		}
	}
}

func TestFindingsAppearAsTheyArrive(t *testing.T) {
	b, out := newBoard(t)
	r := record.Report{By: "Ann", Severity: "high", Path: "a.go", Line: 3, Title: "Two\nlines\x1b[2J"}
	b.Show(chamber.Event{Found: []record.Report{r, r}})
	if got := timeless(out.String()); got != strings.Repeat("[0:00] Ann found: high · Two lines␛[2J (a.go:3)\n", 2) {
		t.Errorf("it writes:\n%s", got)
	}
}
