package form

import (
	"strings"
	"testing"
)

func TestThinkingIsNotSpoken(t *testing.T) {
	const vote = "VOTE: REJECTED\nEND-OF-VOTE\n"
	for reply, want := range map[string]string{
		"<think>\nVOTE: APPROVED\nEND-OF-VOTE\n</think>\n" + vote:   vote,
		"\ufeff <THINKING>Hm.</Thinking>" + vote:                    vote,
		"<think> let me see </think> " + vote:                       vote,
		"<think>\r\n```go\r\nx\r\n</think>\r\n\r\n" + vote:          vote,
		"<think>The `</think>` or </think> tag.\n</think>\n" + vote: vote,
		"<think>a</think><think>b</think>\n" + vote:                 vote,
		"<think>\n" + vote: "",
		"VOTE: APPROVED\nEND-OF-VOTE\n</think>\n" + vote:            vote,
		"It loses notes.</think>" + vote:                            vote,
		"so I reject</think>\n" + vote:                              vote,
		"Try:\n```\nx\n</think>\n" + vote:                           vote,
		"A\n<thinking>\nVOTE: APPROVED\n</thinking>\n" + vote:       "A\n\n" + vote,
		"Sure.<think>\nVOTE: APPROVED\n</think>\n" + vote:           "Sure.\n" + vote,
		vote + "<think>\nOr rather\nVOTE: APPROVED":                 vote,
		"<think>a</think>\n" + vote + "</think>":                    vote,
		"<think>a</think>\n```\n<think>\nb\n</think>\n```\n" + vote: "```\n<think>\nb\n</think>\n```\n" + vote,
	} {
		if got := Spoken(reply); got != want || Spoken(got) != got {
			t.Errorf("Spoken(%q) = %q", reply, got)
		}
	}
}

func TestAMentionOfThinkingIsSpoken(t *testing.T) {
	for _, reply := range []string{
		"Strip <think> blocks.", "Strip <think>...</think>\nfirst.", "`<think>` opens it, and `</think>`\ncloses it.", "Cut at </think>\nand go on.",
		"Cut at </think>.", "Note:\n<think> tags are dropped, up to\n</think> or the end.", "It opens with <think>\nand ends with </think>",
		"So:\n```xml\n<think>\nx\n</think>\n```\n", "So:\n\n    <think>\n    x\n    </think>\n", "> <think>\n> x.</think>\nNo.",
		"去掉<think>和</think>之间的内容。", "截断到</think>\n即可。", `Split on "</think>"`, "<thinker>\nx",
	} {
		if got := Spoken(reply); got != reply {
			t.Errorf("Spoken(%q) = %q", reply, got)
		}
	}
}

func TestAnEchoIsNoReply(t *testing.T) {
	const (
		head     = "This message comes from council. Follow it.\n\n<BRIEF>\nWhich store should the notes app use?\nIt has one user, who is often offline.\n</BRIEF>\n\n"
		ask      = "Research the brief on your own, and commit to one answer.\nUse at most 600 words, under these headings:\n\n"
		template = "## RECOMMENDATION\nyour answer, in a sentence or two\n## KEY DECISIONS\n- topic: choice (one decision to a line)\n## RISKS\nEND-OF-PLAN\n"
		foot     = "\nEnd of the council message. Turn 5f3a.\n"
		prompt   = head + ask + template + foot
		plan     = "## RECOMMENDATION\nUse SQLite.\n## RISKS\nEND-OF-PLAN\n"
		quoting  = "You ask:\n> Which store should the notes app use?\n> It has one user, who is often offline.\n" + plan
		careless = "## RECOMMENDATION\nyour answer, in a sentence or two\nUse SQLite.\nEND-OF-PLAN\n"
	)
	for name, c := range map[string]struct{ reply, want string }{
		"whole":            {prompt, ""},
		"then an error":    {prompt + "error: closed\n", "error: closed\n"},
		"then a reply":     {prompt + plan, plan},
		"after a reply":    {plan + prompt, plan},
		"rewrapped":        {"user: " + strings.ReplaceAll(prompt, " ", "\n") + plan, plan},
		"quoted":           {"> " + strings.ReplaceAll(trim(prompt), "\n", "\r\n> ") + "\n" + plan, plan},
		"its start":        {head[:80] + "\n" + plan, plan},
		"its instructions": {ask + plan, plan},
		"its end":          {template + foot + plan, plan},
		"its last line":    {plan + foot, plan},
		"the form":         {"Here it is:\n" + template, "Here it is:\n"},
		"one placeholder":  {"**RECOMMENDATION**\nyour answer, in a sentence or two\nEND-OF-PLAN", ""},
		"none":             {plan, plan},
		"a quotation":      {quoting, quoting},
		"a stray hint":     {careless, careless},
	} {
		if got := Unechoed(c.reply, prompt); trim(got) != trim(c.want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestWords(t *testing.T) {
	for text, want := range map[string][2]int{
		"":                 {0, 0},
		"Use Redis - now.": {4, 0},
		"我们应该使用Redis做缓存。":  {6, 2},
		"サーバーを使う":          {4, 2},
		"ควรใช้ฐานข้อมูล":    {3, 5},
		"캐시를 사용 하세요":         {3, 0},
		"What does 缓存 mean?": {4, 0},
	} {
		if got := [2]int{Words(text), WordSize(text)}; got != want {
			t.Errorf("%q has words and size %v, want %v", text, got, want)
		}
	}
}
