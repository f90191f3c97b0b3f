package agent

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// agyWatch follows a transcript of agy's, written by hand, to which record adds a line.
func agyWatch(t *testing.T, recordedPrompt string) (w *watch, record func(kind, content string)) {
	path, lines := filepath.Join(t.TempDir(), "transcript_full.jsonl"), ""
	record = func(kind, content string) {
		lines += fmt.Sprintf(`{"type":%q,"status":"DONE","content":%q}`+"\n", kind, content)
		check(t, os.WriteFile(path, []byte(lines), 0o600))
	}
	record("USER_INPUT", "<USER_REQUEST>\n"+recordedPrompt+"\n</USER_REQUEST>")
	return &watch{
		pane:    &pane{spec: Spec{Kind: builtInKind(t, "agy")}, state: State{Transcript: path}},
		Request: Request{Prompt: "Plan it. Turn n1.\n", Nonce: "n1", Terminator: "END-OF-PLAN"}, patience: time.Hour,
	}, record
}

func TestPlanModesPrefixIsNotTyping(t *testing.T) {
	for recorded, typed := range map[string]bool{
		"/plan Plan it. Turn n1.": false, "Plan it. Turn n1.": false, "/plan oops Plan it. Turn n1.": true, "/planPlan it. Turn n1.": true,
	} {
		w, record := agyWatch(t, recorded)
		record("PLANNER_RESPONSE", plan)
		if end := w.readTranscript(); typed {
			expectClass(t, end.err, TypedInto, "arrived changed")
		} else if end.err != nil || end.reply.Text != plan {
			t.Errorf("%q: got %+v", recorded, end)
		}
	}
}

func TestAnErrorOfAgysCountsOnlyOnceAllIsQuiet(t *testing.T) {
	w, record := agyWatch(t, "Plan it. Turn n1.")
	record("ERROR_MESSAGE", "503, trying again")
	if end := w.readTranscript(); end != nil {
		t.Fatalf("it ended at once: %+v", end)
	}
	record("PLANNER_RESPONSE", plan)
	if end := w.readTranscript(); end == nil || end.reply.Text != plan {
		t.Errorf("after it went on: %+v", end)
	}

	w, record = agyWatch(t, "Plan it. Turn n1.")
	record("ERROR_MESSAGE", "Your AI credits balance is too low")
	w.readTranscript()
	w.changed, w.looks.moved = time.Now().Add(-time.Hour), time.Now()
	if end := w.readTranscript(); end != nil {
		t.Fatalf("it ended while its screen moved: %+v", end)
	}
	w.looks.moved = w.changed
	expectClass(t, w.readTranscript().err, OutOfQuota, "too low")
}
