package driver

import (
	"slices"
	"strings"
	"testing"

	"council/internal/journal"
	"council/internal/record"
	"council/internal/runs"
)

func TestADecisionByLetterIsWorded(t *testing.T) {
	q := record.Question{ID: "decide", Text: "Two object.\nThe text says: use Redis", Choices: []record.Choice{
		{Name: "a", Means: "keep the text"}, {Name: "b", Means: "make the changes"},
	}}
	for _, c := range q.Choices {
		if got := decision(q, record.Answer{Choice: c.Name}); !strings.HasSuffix(got, c.Means) || !strings.Contains(got, "use Redis") {
			t.Errorf("%s: %q", c.Name, got)
		}
	}
}

func TestARefusedListOfTracksIsNoAnswer(t *testing.T) {
	r, err := runs.Create(t.TempDir(), record.Start{}, journal.Files{})
	must(t, err)
	defer r.Close()
	r.Questions = map[string]record.Question{"tracks-1": {ID: "tracks"}, "tracks-2": {ID: "tracks"}}
	r.Answers = map[string]record.Answer{"tracks-1": {Choice: "edit", Text: "a;b;c;d;e"}, "tracks-2": {Choice: "edit", Text: "a;b"}}
	if got := answeredSteps(r); !slices.Equal(got, []string{"tracks-2"}) {
		t.Errorf("got %q", got)
	}
}
