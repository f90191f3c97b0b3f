package agent

import (
	"strings"
	"testing"
)

func TestTabsAreMarkedOnlyWhereAPaneLosesThem(t *testing.T) {
	claude := Spec{Kind: builtInKind(t, "claude"), Transport: Pane}
	for code, marked := range map[string]string{"+\tmake\n+    all\n": "+␉make\n+    all\n", "+\tx := '␉'\n": "+⇥x := '␉'\n"} {
		prompt := "Opening.\n" + code
		if sent := claude.Escape(prompt); !strings.HasSuffix(sent, marked) || !strings.Contains(sent, "wrote each tab") {
			t.Errorf("it is sent %q", sent)
		}
		if got := claude.restoreTabs(marked, prompt); got != code {
			t.Errorf("its quotation is read as %q, want %q", got, code)
		}
		for _, other := range []Spec{{Kind: claude.Kind, Transport: Subprocess}, {Kind: builtInKind(t, "codex"), Transport: Pane}} {
			if sent := other.Escape(prompt); sent != prompt {
				t.Errorf("%s over %s is sent %q", other.Kind.Name, other.Transport, sent)
			}
		}
	}
}
