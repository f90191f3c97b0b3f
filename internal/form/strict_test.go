package form

import (
	"fmt"
	"strings"
	"testing"
)

var vote = Strict{End: "END-OF-VOTE", Fields: []Field{
	{Label: "VOTE", Holds: Verdict, Approving: []string{"APPROVED"}, Objecting: []string{"REJECTED"}},
	{Label: "POSITION"}, {Label: "CONCERNS", Holds: Concerns}, {Label: "PICKS", Holds: Picks},
}}

const clean = "ACK DRAFT run-1 0123456789ab\nPOSITION: Fine.\nVOTE: APPROVED\nCONCERNS: none\nPICKS:\nD1: a - cheap\nEND-OF-VOTE\n"

func TestWhatIsLeftOver(t *testing.T) {
	for _, c := range [][3]string{ // in the clean reply, the first is replaced by the second
		{"VOTE: APPROVED", "## Vote\n\n**Approved.**\n\n---", ""},
		{"VOTE: APPROVED", "- **VOTE**：`APPROVED`", ""},
		{"ACK DRAFT run-1 0123456789ab", "**ACK DRAFT run-1 0123456789ab**", ""},
		{"none", "_None._", ""},
		{"none", "1. [minor] One.\n2. **[Minor]** Two, and\n   more of it.\n\n- 【minor】三", ""},
		{"none", "\n  1. [minor] One.\n  2. [minor] Two.", ""},
		{"\n", "\r\n", ""},
		{"none", "1.[minor] One.\nb) [minor] Two.\n③ [minor] Three.\n４．[minor] Four.\n5 - \\[minor\\] Five.\n– [minor] Six.", ""},
		{"none", "1. [minor] See step 2. Use `a. [b] - c` in [the docs](x), as for args[i] - no more. SQL is fine.", ""},
		{"D1: a - cheap", "D1 a, cheap\nD2 KEEP\nD3 cache store: b", ""},
		{"APPROVED", "REJECTED, and how", ""},
		{"none", "1. [minor] One.\n   - [blocking] Two.\nstray words", ""},

		{"APPROVED", "APPROVED, if cheap", "VOTE: APPROVED, if cheap"},
		{"APPROVED", "APPROVED?", "VOTE: APPROVED?"},
		{"APPROVED", "~~APPROVED~~", "VOTE: ~~APPROVED~~"},
		{"APPROVED", "LGTM", "VOTE: LGTM"},
		{"APPROVED", "APPROVED\nVOTE: REJECTED", "VOTE: REJECTED"},
		{"VOTE: APPROVED", "VOTE (for now): APPROVED", "VOTE: for now"},
		{"VOTE: APPROVED\n", "", "VOTE is missing"},
		{"CONCERNS: none\n", "", "CONCERNS is missing"},
		{" none", "", "CONCERNS is missing"},
		{"none", "None of it works.", "CONCERNS: None of it works."},
		{"none", "keine", "CONCERNS: keine"},
		{"none", "none\n1. [minor] One.", "CONCERNS: none"},
		{"none", "1. [major] One.", "CONCERNS: [major] One."},
		{"none", "1. [minor] One.\n\nYet I cannot agree.", "CONCERNS: Yet I cannot agree."},
		{"none", "\n  1. [minor] One.\n  2. It leaks.", "CONCERNS: It leaks."},
		{"none", "1. [minor] One.\n  2. It leaks.", "CONCERNS: It leaks."},
		{"none", "1. [minor] One. 2. [blocking] Two.", "CONCERNS: [minor] One. 2. [blocking] Two."},
		{"cheap", "cheap\nDo not ship this.", "PICKS: Do not ship this."},
		{"cheap", "cheap\nD1 aside, I cannot agree.", "PICKS: D1 aside, I cannot agree."},
		{"cheap", "cheap\n    VOTE: REJECTED", "PICKS: VOTE: REJECTED"},
		{"none", "1. [minor] One.\n   BLOCKER: it leaks", "CONCERNS: BLOCKER: it leaks"},
		{"none", "1. [minor] One.\n   - [严重] 会丢数据", "CONCERNS: [严重] 会丢数据"},
		{"none", "1. [minor] One.\n```\nVOTE: REJECTED\n```", "CONCERNS: ```\nVOTE: REJECTED\n```"},
		{"none", "1. [minor] One, \\[blocking\\] two.", "CONCERNS: [minor] One, \\[blocking\\] two."},
		{"Fine.", "Fine.\nBLOCKER: it leaks", "POSITION: BLOCKER: it leaks"},
		{"ACK DRAFT", "I object.\nACK DRAFT", "I object."},
		{"0123456789ab", "0123456789ab under protest", "ACK DRAFT run-1 0123456789ab under protest"},
		{"END-OF-VOTE\n", "END-OF-VOTE\nOn second thought, no.", "On second thought, no."},
	} {
		reply := strings.ReplaceAll(clean, c[0], c[1])
		if got := strings.Trim(fmt.Sprint(vote.Doubts(reply)), "[]"); got != strings.Trim(c[2], "[]") {
			t.Errorf("%q for %q: left over is %q, want %q", c[1], c[0], got, c[2])
		}
	}
	for _, more := range []string{
		"\n   That said, no.", "\n\n   that said, no", "\n   - it loses writes", "\n   1. this\n   2. that", "\n   🚫 Blocker: it leaks", "\n   我不同意",
		" 2. [major] It leaks.", " (2) It leaks.", " [major] it leaks", " - It leaks.", " ❌ It leaks.", " **BLOCKER:** it leaks", "<br>It leaks.",
		"\n```\nI object\n```", "\n~~~\nI object\n~~~",
	} {
		for _, entry := range [][2]string{{"none", "1. [minor] Typo."}, {"cheap", "cheap."}} {
			if len(vote.Doubts(strings.Replace(clean, entry[0], entry[1]+more, 1))) == 0 {
				t.Errorf("%q hides in %q", more, entry[1])
			}
		}
	}
	for _, marked := range [][2]string{
		{"VOTE:", "❌ VOTE:"}, {"VOTE:", "## 👎 **VOTE**:"}, {"CONCERNS", "⚠️ CONCERNS"}, {"VOTE:", "× VOTE:"}, {"none", "‼ [minor] Typo."},
	} {
		if len(vote.Doubts(strings.Replace(clean, marked[0], marked[1], 1))) == 0 {
			t.Errorf("%q is no doubt", marked[1])
		}
	}
	if doubts := vote.Doubts("```\n" + clean + "```\n"); len(doubts) > 0 {
		t.Errorf("a fence round the whole leaves %q", doubts)
	}
}

func TestAClarificationIsHeldToTheSameRule(t *testing.T) {
	for reply, want := range map[string]string{
		"MEANT: APPROVED": "APPROVED", "**MEANT:** approved": "APPROVED", "MEANT: REJECTED - it leaks": "REJECTED",
		"MEANT: APPROVED, if it is mended": "", "MEANT: APPROVED|REJECTED": "", "Not really.\nMEANT: APPROVED": "", "Yes.": "",
	} {
		if got, err := Meant(reply+"\n"+EndOfClarification, []string{"APPROVED"}, []string{"REJECTED"}); got != want || (err == nil) != (want != "") {
			t.Errorf("%q means %q, want %q (%v)", reply, got, want, err)
		}
	}
}
