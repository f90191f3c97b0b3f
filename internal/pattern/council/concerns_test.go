package council_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"council/internal/demo"
	"council/internal/report"
	"council/internal/rig/scripted"
)

// concerned has so many voters approve with a concern in each round, and an author who always changes a line.
func concerned(voters []int, concern string) func(int, string) string {
	return func(voice int, prompt string) string {
		round := 0
		for _, m := range regexp.MustCompile(`(?m)^Version (\d)`).FindAllStringSubmatch(prompt, -1) {
			round = int(m[1][0] - '0')
		}
		reply := demo.Reply(0, prompt)
		switch end := demo.Terminator(prompt); {
		case end == "END-OF-DRAFT" && strings.Contains(prompt, "\nRESPONSES:"):
			round++
			fallthrough
		case end == "END-OF-DRAFT":
			return strings.Replace(reply, "ANSWER:\n", fmt.Sprint("ANSWER:\nVersion ", round, " ", concern, "\n"), 1)
		case end == "END-OF-VOTE" && voice < voters[min(round, len(voters)-1)]:
			return strings.Replace(reply, "CONCERNS: none", "CONCERNS: 1. [minor] "+concern, 1)
		}
		return reply
	}
}

func TestWhenConcernsBringARevision(t *testing.T) {
	concern := strings.Repeat("The flag should be another. ", 40) + "Use --subdirectory-filter."
	for _, c := range []struct {
		voters    []int
		rounds    string
		revisions int
		remains   bool
	}{
		{[]int{0}, "3", 0, false}, {[]int{1, 0}, "3", 1, false}, {[]int{3, 1}, "3", 1, true},
		{[]int{1, 2, 0}, "3", 2, false}, {[]int{3}, "3", 2, true}, {[]int{3}, "1", 1, true}, {[]int{3}, "0", 0, true},
	} {
		dir, _ := scripted.Create(t, "--rounds="+c.rounds)
		cast := &scripted.Cast{Reply: concerned(c.voters, concern), Forgetful: true}
		r := cast.Drive(t, dir, nil)
		text := report.Markdown(r.Run, r.Digest(), r.Load, "")
		underVerdict := regexp.MustCompile(`\*\*Agreed, with concerns.*\n\n- .*--subdirectory-filter`).MatchString(text)
		if len(r.Outcome.Revisions) != c.revisions || underVerdict != c.remains || strings.Contains(text, "Nobody objects") == c.remains {
			t.Errorf("%+v: %d revisions in\n%s", c, len(r.Outcome.Revisions), text)
		}
		for _, p := range cast.Prompts {
			if strings.Contains(p, `name="what changed"`) && strings.Count(p, concern) < 4 {
				t.Errorf("a vote on a revision lacks the concern, the old line or the new one, whole:\n%s", p)
			}
		}
	}
}

func TestTheAuthorIsBoundToTheMedianAnswer(t *testing.T) {
	dir, _ := scripted.Create(t)
	cast := &scripted.Cast{Forgetful: true, Reply: func(voice int, prompt string) string {
		if demo.Terminator(prompt) == "END-OF-PLAN" {
			return "## RECOMMENDATION\nr\n## ANSWER\n" + strings.Repeat("the ", []int{900, 100, 200}[voice]) + "\n## DECISION CRITERIA\nnotes\nEND-OF-PLAN"
		}
		return demo.Reply(2, prompt)
	}}
	r := cast.Drive(t, dir, nil)
	all := strings.Join(cast.Prompts, "")
	if !strings.Contains(all, "at most 200 words") || !strings.Contains(all, "with at most 220.") || r.Result().Usage.Calls != 12 {
		t.Errorf("%d calls:\n%s", r.Result().Usage.Calls, all)
	}
}
