package verify

import (
	"strings"
	"testing"

	"council/internal/demo"
	"council/internal/journal"
	"council/internal/rig/scripted"
	"council/internal/sandbox"
)

func TestAResultIsTiedToItsScript(t *testing.T) {
	if err := sandbox.SelfTest(t.Context()); err != nil {
		t.Skip(err)
	}
	cast := func(voice int, prompt string) string {
		if voice == 0 && strings.Contains(prompt, "(3 left)") {
			return "EXPERIMENT: a sum\n```sh\necho $((40 + 2))\n```\nEND-OF-EXPERIMENT\n"
		}
		return demo.Reply(voice, prompt)
	}
	for _, c := range [][4]string{
		{"opinion", "40 + 2", "40 + 3", "did not run the script in"},
		{"opinion", `"output":"42`, `"output":"43`, "was not sent the result"},
		{"review", `"script":"grep '^ttl'`, `"script":"true '^ttl'`, "is no run of the proof"},
		{"review", `"result":"reproduced"`, `"result":"not-shown"`, "does not have the findings"},
	} {
		dir, _ := scripted.Create(t, "--pattern="+c[0])
		(&scripted.Cast{Reply: cast}).Drive(t, dir, nil)
		if checks := Run(dir, ""); !checks.OK() {
			t.Fatal(checks)
		}
		scripted.Forge(t, dir, journal.Name, c[1], c[2])
		want(t, Run(dir, ""), Failed, c[3])
	}
}
