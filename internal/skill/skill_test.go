package skill

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
)

func TestAnUneditedCopyFromAnotherVersionIsRecognised(t *testing.T) {
	h := Host{Path: t.TempDir() + "/SKILL.md", head: "---\n---\n"}
	older := stamp("---\n---\nOlder words.\n")
	for text, want := range map[string]State{h.text(): Current, older: Stale, older + "Mine.\n": Edited, "Mine.\n": Foreign, "": Foreign} {
		if err := os.WriteFile(h.Path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := h.State(); got != want || err != nil {
			t.Errorf("%.60q %s (%v), want: %s", text, got, err, want)
		}
	}
}

func TestTheBodySurvivesEveryHost(t *testing.T) {
	for _, expanded := range []string{"$", "!`", "!{", "@", "{{"} {
		if strings.Contains(body, expanded) {
			t.Errorf("a host would expand %s", expanded)
		}
	}
	for _, h := range Hosts() {
		var command struct{ Prompt string }
		if strings.HasSuffix(h.Path, ".toml") && (toml.Unmarshal([]byte(h.text()), &command) != nil || !strings.HasPrefix(command.Prompt, body)) {
			t.Errorf("the TOML for %s does not hold the body", h.Kind)
		}
	}
}

func TestWhatWritesOrDismissesIsLeftToTheUser(t *testing.T) {
	text := strings.Join(strings.Fields(body), " ")
	for _, want := range []string{
		"`fix F1`, `dismiss F2 REASON`, `explain F2 QUESTION`", "only on the user's own word", "`write`: relay it, and never answer it",
		"council explain RUN FINDING --detach --json - <<'COUNCIL_TASK'", "council dismiss RUN FINDING -- 'REASON'", "the user's own, verbatim",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("the skill does not say %q", want)
		}
	}
	for _, command := range regexp.MustCompile("council [a-z]+ [^`\n]*").FindAllString(body, -1) {
		if strings.Contains(command, "--allow-writes") || strings.Contains(command, "--yes") || strings.Contains(command, `"`) {
			t.Errorf("%s consents for the user, or lets a shell expand their words", command)
		}
	}
}
