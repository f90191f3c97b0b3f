package form

import "testing"

func TestAHeadingWrittenLikeTheLabelEndsItsSection(t *testing.T) {
	spec := Spec{Labels: []string{"DECISIONS"}, Prose: true}
	for text, want := range map[string]string{
		"**Decisions**\n- a\n\n**Rejected ideas**\n- b":        "- a",
		"__Decisions:__\r\n- a\r\n__背景：__\r\nb":                "- a",
		"**1. Decisions**\n- a\n**2. Rejected**\n- b":          "- a",
		"**Decisions:** a\n**Background:** b":                  "a",
		"DECISIONS:\n- a\nREJECTED IDEAS:\n- b":                "- a",
		"**Decisions**\n**Use SQLite**\n**Background**\nb":     "**Use SQLite**",
		"**Decisions**\na\n**Never share it.**":                "a\n**Never share it.**",
		"**Decisions**\n**store:** a\n**sync:** b":             "**store:** a\n**sync:** b",
		"**Decisions**\n**Store**\n- a\n**Sync**\n- b":         "**Store**\n- a\n**Sync**\n- b",
		"## Decisions\n- a\n**Sync**\n- b":                     "- a\n**Sync**\n- b",
		"**Decisions**\n- a\n```\n**Not a heading**\n```\n- b": "- a\n```\n**Not a heading**\n```\n- b",
	} {
		if got := spec.Read(text).Get("DECISIONS"); got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
}
