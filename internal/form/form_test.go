package form

import (
	"slices"
	"testing"
)

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"", "\ufeff## Vote\r\nyes\r\nEND-OF-X", "```\nVOTE: a\n- b\nEND-OF-X\n```", "<A_B>\nVOTE: x\n</A_B>\n**vote (now):** y\n# other"} {
		f.Add(seed, true)
		f.Add(seed, false)
	}
	f.Fuzz(func(t *testing.T, text string, prose bool) {
		whole := ""
		for _, s := range (&Spec{Labels: []string{"VOTE"}, Ends: []string{"END-OF-X"}, Prose: prose}).Read(text).Sections {
			whole += s.Head + s.Body
			List(s.Body)
		}
		if whole != text {
			t.Errorf("read %q as %q", text, whole)
		}
	})
}

func TestList(t *testing.T) {
	got := List("None, apart from these:\n1. one\n   - detail\n2) two\n```\n- code\n```\n---\n")
	if want := []string{"one\n   - detail", "two\n```\n- code\n```"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestYesAndNo(t *testing.T) {
	for text, want := range map[string]string{"YES, no gaps": "YES", "no - D2 is wrong": "NO", "YES|NO": "", "YES or NO": "", "Not sure": ""} {
		if got, _ := (Choices{"YES": "YES", "NO": "NO"}).Read(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestNone(t *testing.T) {
	for _, text := range []string{
		"", "**None.**", "- none", "N/A", "No blocking concerns.", "None - the plan is sound.", "No changes needed", "Nothing to add", "无。",
		"None of substance left.", "I have no further concerns at this time", "none (my TTL point was adopted)", "None that block.",
	} {
		if !None(text) {
			t.Errorf("%q is none", text)
		}
	}
	for _, text := range []string{
		"No race condition handling on cache fill.", "No rollback if issues arise", "Nothing to stop stampede", "No schema changes",
		"No changes to schema until backup is verified", "Keine Verschlüsselung", "Aucun plan de secours", "Нет плана отката", "没有 TTL，会过期",
		"None.\n\nBlocking issue: data loss", "- none\n- Your design loses data.", "None of the plans bounds memory.", "None, but add a TTL",
	} {
		if None(text) {
			t.Errorf("%q is a finding", text)
		}
	}
}
