package council_test

import (
	"embed"
	"fmt"
	"strings"
	"testing"

	"council/internal/demo"
	"council/internal/record"
	"council/internal/rig/scripted"
)

func TestMain(m *testing.M) { scripted.Main(m) }

// auth has a question, and the plans, alignment and drafts that a real model wrote for it.
//
//go:embed testdata/auth
var auth embed.FS

func text(name string) string {
	data, err := auth.ReadFile("testdata/auth/" + name + ".md")
	if err != nil {
		panic(err)
	}
	return string(data)
}

// realSized answers with those texts. At the first vote each voter has so many minor concerns.
func realSized(concerns int) func(int, string) string {
	concern := "[minor] " + strings.Repeat("This step is stated too firmly, and should say what it depends on. ", 5)
	return func(voice int, prompt string) string {
		switch end := demo.Terminator(prompt); {
		case end == "END-OF-PLAN":
			return text(fmt.Sprint("plan-", voice))
		case end == "END-OF-ALIGNMENT":
			return text("alignment")
		case end == "END-OF-DRAFT" && strings.Contains(prompt, "\nRESPONSES:"):
			responses, _, _ := strings.Cut(demo.Reply(voice, prompt), "SUMMARY:")
			return responses + "SUMMARY: Buy single sign-on, and share tables.\nANSWER:\n" + text("draft-2") + "\n" + end
		case end == "END-OF-DRAFT":
			return "SUMMARY: Buy single sign-on, and share tables.\nANSWER:\n" + text("draft-1") + "\n" + end
		}
		reply := demo.Reply(0, prompt)
		if concerns > 0 && strings.Contains(reply, "FIDELITY") {
			return strings.Replace(reply, "CONCERNS: none", "CONCERNS:"+strings.Repeat("\n- "+concern, concerns), 1)
		}
		return reply
	}
}

func TestWhatACouncilCosts(t *testing.T) {
	// The row vote sent 146 KB for these plans, to seats with no session.
	for _, c := range []struct{ concerns, calls, steps, bytes int }{{0, 8, 3, 100_000}, {3, 12, 5, 146_000}} {
		dir, _ := scripted.CreateFor(t, text("task"))
		cast := &scripted.Cast{Reply: realSized(c.concerns), Forgetful: true}
		r := cast.Drive(t, dir, nil)
		steps := map[string]bool{}
		for id := range r.Turns {
			step, _, _ := strings.Cut(id, "/")
			steps[strings.Replace(step, "align", "draft", 1)] = true // they run side by side
		}
		used := r.Result().Usage
		t.Logf("%d concerns each: %d calls in %d steps, %d bytes", c.concerns, used.Calls, len(steps), used.Bytes)
		if r.Outcome.Status != record.Consensus || used.Calls != c.calls || len(steps) != c.steps || used.Bytes > c.bytes {
			t.Errorf("%s, want a consensus at %+v", r.Outcome.Status, c)
		}
	}
}
