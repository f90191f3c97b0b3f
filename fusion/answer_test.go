package fusion

import (
	"strings"
	"testing"
)

func TestAnAnswerStaysWhole(t *testing.T) {
	const own = "# Title\nYes.\n## Recommendation\nDo.\n## Key decisions\n- a: b\n## RISKS\nAnswer: none\n```\n## KEY DECISIONS\n```\n## Other"
	for _, c := range []struct{ plan, answer, decisions string }{
		{"## RECOMMENDATION\nr\n## ANSWER\n" + own + "\n## KEY DECISIONS\n- x: y\n## DECISION CRITERIA\nc\n", own, "- x: y"},
		{"## RECOMMENDATION\nr\n## ANSWER\n" + own + "\n", own, ""},
		{"## Recommendation\nr\n## Answer\n" + own + "\n## Key Decisions\n- x: y\n", own, "- x: y"},
		{"## RECOMMENDATION\nr\n## ANSWER\nYes.\n## Key decisions\n- x: y\n## Questions for user\nnone\n", "Yes.", "- x: y"},
		{"## RECOMMENDATION\nr\n## ANSWER\nYes.\n## KEY DECISIONS\n- x: y\nAnswer: 60 s\n", "Yes.", "- x: y\nAnswer: 60 s"},
		{"## Answer\nYes.\n### Decision criteria\nLoad.\n## Key Decisions\n- x: y\n", "Yes.\n### Decision criteria\nLoad.", "- x: y"},
		{"## RECOMMENDATION\nr\nRisks: low\n## ANSWER\nYes.\n## KEY DECISIONS\n- x: y\n", "Yes.", "- x: y"},
		{"## ANSWER\nYes.\n## QUESTIONS FOR USER\nnone\n## KEY DECISIONS\n- x: y\n", "Yes.", "- x: y"},
		{"## ANSWER\nYes.\n## Questions for user\nWhy?\n## KEY DECISIONS\n- x: y\n", "Yes.\n## Questions for user\nWhy?", "- x: y"},
		{"**RECOMMENDATION**\nr\n**KEY DECISIONS**\n- x: y\n**ANSWER**\nYes.\n", "Yes.", "- x: y"},
		{"ANSWER: Yes.\n## RECOMMENDATION\nr\n", "Yes.", ""},
		{"Use Redis.\n## Details\nAnswer: it is fast.\n", "Use Redis.\n## Details\nAnswer: it is fast.", ""},
	} {
		p := Plan{Text: c.plan + "END-OF-PLAN\n"}
		if answer, decisions := p.Answer(nil), p.Section(keyDecisions, nil); answer != c.answer || decisions != c.decisions {
			t.Errorf("%q has the answer %q and the decisions %q", c.plan, answer, decisions)
		}
	}
}

func TestWhatSaysThatItLacksSomething(t *testing.T) {
	for reply, want := range map[string]string{
		"NEEDS: design.md": "design.md", "**Needs:** the diff": "the diff", "I cannot see it.\n`NEEDS: a.go`": "a.go",
		"## RECOMMENDATION\nBuy.\n## ANSWER\nNEEDS: a budget": "", "Buy one.\nNeeds: a budget": "",
	} {
		if what, ok := (Plan{Text: reply + "\nEND-OF-PLAN"}).Needs(); strings.Trim(what, "`") != want || ok != (want != "") {
			t.Errorf("%q needs %q", reply, what)
		}
	}
}

func TestAnOutlineKeepsItsSectionsAfterALineThatSaysAnswer(t *testing.T) {
	for _, heading := range []string{"DETAILS", "KEY DECISIONS", "COSTS"} {
		p := Plan{Text: "## RECOMMENDATION\nr\n## " + heading + "\nANSWER: 42\n## RISKS\ndata loss\nEND-OF-PLAN\n"}
		if got := p.Section("RISKS", []string{"DETAILS", "KEY DECISIONS", "COSTS", "RISKS"}); got != "data loss" {
			t.Errorf("after %s: %q", heading, got)
		}
	}
}
