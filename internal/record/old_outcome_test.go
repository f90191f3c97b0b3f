package record

import (
	"slices"
	"testing"
)

func TestOnlyAnOldHeadlineIsParsed(t *testing.T) {
	const vote, fails, changed = "Consensus: 3 of 3 approved.", "The check still fails.", "A builder changed the check itself: a.sh."
	const place = "The changes are in /home/ann/app, in place; nothing was committed."
	o := Outcome{Summary: "Use\nRedis.", Headline: []string{vote, "Use Redis.", place, fails, changed}}
	got := fold(t, event(Stepped, "end", o), event(Finished, "end", Finish{})).Outcome
	notes := []string{"The changes are in the project, in place; nothing was committed.", fails, changed}
	if got.Vote != vote || got.Check != CheckFails || !slices.Equal(got.Notes, notes) || got.Appendix[0].Blocks[0].Text != place {
		t.Errorf("an old outcome is read as %+v", got)
	}
	if !slices.Equal(got.Headline, o.Headline) {
		t.Errorf("the headline became %q", got.Headline)
	}
	o.Version = OutcomeVersion
	if got := fold(t, event(Stepped, "end", o), event(Finished, "end", Finish{})).Outcome; !Same(got, o) {
		t.Errorf("a typed outcome is read as %+v", got)
	}
}

func TestAnOldPanelOfOneVerdictHasNoDissent(t *testing.T) {
	review := func(verdict string) *Turn {
		return &Turn{Result: &Result{Reading: []byte(`{"verdict":"` + verdict + `"}`)}}
	}
	for second, role := range map[string]string{"BLOCK": Open, "APPROVE": Dissent} {
		r := &Run{Turns: map[string]*Turn{"a": review("BLOCK"), "b": review(second)}, Verdict: &Verdict{Reviews: []string{"a", "b"}}}
		none := &Quote{Turn: "synthesis/a/1", Text: "None."}
		s := Section{Title: "DISSENTS", Role: Dissent, Blocks: []Block{{Quote: none}, {Quote: &Quote{Text: "Mend it."}}}}
		if o := r.Upgraded(Outcome{Sections: []Section{s}}); o.Words(role) != "Mend it." {
			t.Errorf("BLOCK and %s give %+v", second, o.Sections)
		}
	}
}

func TestDeviationsLeaveOutRepeatsAndAnOldNotice(t *testing.T) {
	r := &Run{Start: Start{Notices: []string{notInstalled, "Ann failed.", "Ann failed.", "Bob failed."}}}
	if got := r.Deviations(); !slices.Equal(got, []string{"Ann failed.", "Bob failed."}) {
		t.Errorf("the deviations are %q", got)
	}
}

func TestOnlyAFieldCanSayNone(t *testing.T) {
	s := Section{Title: "Dissents", Role: Dissent}
	s.QuoteField("A", "synthesis/a/1", "None.")
	s.Quote("B", "vote/b/1", "None. Both caches lose writes.")
	s.Quote("You", "", "No")
	if got := new(Run).Upgraded(Outcome{Sections: []Section{s}}).Words(Dissent); got != "None. Both caches lose writes.\n\nNo" {
		t.Error(got)
	}
}

func TestWordingsThatWereNeverJoinedStayWhole(t *testing.T) {
	s, r := Section{}, Run{Start: Start{Protocol: "opinion/2"}}
	s.Table(Table{Head: []string{"Row", "Text"}, Rows: []Row{{Cells: []string{"D1", "n // 2"}}}})
	if got := r.Upgraded(Outcome{Sections: []Section{s}}).Words(""); got != "D1 | n // 2" {
		t.Error(got)
	}
}
