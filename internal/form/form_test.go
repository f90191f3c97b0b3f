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
