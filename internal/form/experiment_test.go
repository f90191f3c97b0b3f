package form

import (
	"strings"
	"testing"
)

func TestWhatIsAnExperiment(t *testing.T) {
	const clean, script = "EXPERIMENT: does it add?\n```sh\ncat <<EOF\n  END-OF-PLAN\nEOF\n```\nEND-OF-EXPERIMENT\n", "cat <<EOF\n  END-OF-PLAN\nEOF\n"
	for _, c := range [][3]string{ // in the clean reply, the first is replaced by the second
		{"\n", "\r\n", "runs"}, {"EXPERIMENT:", "Let me try.\n\n**Experiment:**", "runs"}, {"```sh", "\n```bash", "runs"},
		{"END-OF-EXPERIMENT", "END-OF-PLAN", "runs"}, {"END-OF-EXPERIMENT", "END-OF-EXPERIMENT\nEND-OF-PLAN", "runs"}, {"END-OF-EXPERIMENT\n", "", "runs"},
		{"EXPERIMENT:", strings.Repeat("It leaks. ", 40) + "\nEXPERIMENT:", "goes back"}, {"EXPERIMENT: ", "", "goes back"},
		{"```\nEND", "```\n```\nls\n```\nEND", "goes back"}, {"END-OF-EXPERIMENT", "END-OF-EXPERIMENT\n" + strings.Repeat("Answer. ", 50) + "\nEND-OF-PLAN", "goes back"},
		{clean, "## ANSWER\nTry this.\nExperiment: run it\n```\nls\n```\nEND-OF-PLAN", "is none"},
	} {
		e, is, err := ReadExperiment(strings.ReplaceAll(clean, c[0], c[1]), "END-OF-PLAN")
		got := map[bool]string{true: "runs", false: "goes back"}[err == nil]
		if !is {
			got = "is none"
		}
		if got != c[2] || got == "runs" && e != (Experiment{"does it add?", script}) {
			t.Errorf("with %q it %s: %+v", c[1], got, e)
		}
	}
}
