package driver

import (
	"io"
	"strings"
	"testing"

	"council/internal/rig/scripted"
)

func TestAnExportMasksKeysThatMarkdownWouldEscape(t *testing.T) {
	const azure, google = "abc8Q~" + "dE3fG7hJ2kL9mN4pQ6rS1tU5vW0xYzAbCd", "AIzaSy" + "D9fK2-_mQ7xL4pR8vN1cT6bH3jW5zY0aE"
	dir, project := scripted.CreateFor(t, "Is "+azure+" still valid?")
	r := new(scripted.Cast).Drive(t, dir, nil)
	r.Outcome.Summary = "Use " + google + " instead."
	text, err := Driver{Dir: project, Progress: io.Discard}.Render(r, Markdown)
	must(t, err)
	for _, part := range []string{azure[10:], google[15:]} {
		if strings.Contains(string(text), part) || strings.Count(string(text), "secret masked") < 2 {
			t.Errorf("%s is not masked in %s", part, text)
		}
	}
	if !strings.Contains(r.Outcome.Summary, google) {
		t.Error("the run itself was changed")
	}
}
