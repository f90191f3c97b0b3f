package agent

import (
	"strings"
	"testing"
)

func TestWhatAScreenAllows(t *testing.T) {
	kinds, err := Kinds(nil)
	if err != nil {
		t.Fatal(err)
	}
	rule := strings.Repeat("─", 40) + "\n"
	box := func(text string) string { return rule + "❯ " + text + "\n" + rule + "  ⏵⏵ don't ask on\n" }
	const trust = " Trust this folder?\n ❯ No, exit\n   Yes, I trust this folder\n enter to confirm · esc to cancel\n"
	for name, c := range map[string]struct{ screen, want string }{
		"empty box":                   {box(""), "box"},
		"unsent paste":                {box("[Pasted text #1]"), "box draft enter"},
		"trust":                       {rule + trust, "dialog trust"},
		"trust in a narrow pane":      {rule + strings.Replace(trust, "trust this", "trust\n   this", 1), "dialog trust"},
		"reply that quotes a dialog":  {trust + box(""), "box"},
		"dialog below a quoted box":   {box("") + rule + trust, "dialog trust"},
		"numbered choice":             {" Do you want to proceed?\n ❯ 1. Yes\n   2. No\n", "dialog"},
		"screen that nobody can read": {"Welcome! Press any key.\n", ""},
	} {
		f, v := faceOf(kinds["claude"]), view{screen: c.screen}
		got := strings.Join(strings.Fields(pick(f.box(v), "box ", "")+pick(f.draft(v), "draft ", "")+pick(f.needsEnter(v), "enter ", "")+
			pick(f.dialog(v), "dialog ", "")+pick(f.asksTrust(v), "trust", "")), " ")
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestGeminisIdleBoxIsKnownHoweverItWraps(t *testing.T) {
	kinds, err := Kinds(nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, screen := range []string{
		"▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄\n >   Type your\n   message or\n   @path/to/fil\n   e\n▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀\n sandbox\n no sandbox   …\n",
		"╭───────────╮\n│ >   Type  │\n│   your    │\n│   message │\n╰───────────╯\n",
		" >   Type your message or @path/to/file\n\n workspace (/directory)   sandbox   /model\n",
	} {
		if f, v := faceOf(kinds["gemini"]), (view{screen: screen}); !f.box(v) || f.draft(v) {
			t.Errorf("this is not taken for an empty box:\n%s", screen)
		}
	}
}

func TestAReplyOnScreenIsWhatFollowsItsPrompt(t *testing.T) {
	const before = "● An earlier plan\n  END-OF-PLAN\n\n❯ End with\n  END-OF-PLAN\n  Turn 5f3a.\n\n"
	for text, want := range map[string]string{
		before: "",
		before + "● I will end with END-OF-PLAN soon\n":                     "",
		"● The prompt has scrolled away\n  END-OF-PLAN\n":                   "",
		before + "● PLAN:\n  - a\n    - b\n  END-OF-PLAN\n\n───\n❯ \n":      "PLAN:\n- a\n  - b\nEND-OF-PLAN",
		before + "│ ✦ PLAN:       │\n│  - a          │\n│  END-OF-PLAN │\n": "PLAN:\n- a\nEND-OF-PLAN",
	} {
		if got := afterPrompt(text, "5f3a", "END-OF-PLAN"); got != want {
			t.Errorf("from %q: got %q, want %q", text, got, want)
		}
	}
}

func TestAPromptThatOverfillsItsBoxIsStillADraft(t *testing.T) {
	codex := faceOf(builtInKind(t, "codex"))
	prompt := "› Opening.\n" + strings.Repeat("  A line.\n", 14) + "  Turn 5f3a.\n"
	for below, want := range map[string]bool{
		"  model · /project\n":                     true,
		"› Ask Codex\n  model · /project\n":        false,
		"› 1. Open restricted\n  enter continue\n": false,
	} {
		if got := codex.tallDraft(view{screen: prompt + below}, "5f3a"); got != want {
			t.Errorf("above %q it is a draft: %t", below, got)
		}
	}
}
