package agent

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"council/transcript"
)

// repliesAboutErrors lack their terminator.
var repliesAboutErrors = []string{
	"FINDING: high auth.go:3 authentication bypass\nWHY: anyone counts as logged in",
	"There is an authentication bypass in login().",
	"Error: authentication is skipped for an empty token.",
	"Unauthorized users can delete any record.",
	"Not logged in users see the quota page.",
	"401 Unauthorized is returned for a valid key.",
	"429 responses are retried without a rate limit.",
	"Rate limit exceeded errors are swallowed.",
	"Too many requests, all unthrottled, reach the database.",
	"Usage: set a quota for each tenant.",
	"The parser accepts an unknown option.\nusage: is printed twice",
	"401 Unauthorized.\nFINDING: high auth.go:3 a valid key is refused",
	"The client prints\n\nError: 429 Too Many Requests\n\nand then loops.",
}

const minuteQuota = "429 Quota exceeded for quota metric 'Requests per minute'. Please retry in 20s"

func TestAReplyIsNeverItsProgramsError(t *testing.T) {
	for _, text := range repliesAboutErrors {
		quoted, err := json.Marshal(text)
		check(t, err)
		event := `{"type":"item.completed","item":{"type":"agent_message","text":` + string(quoted) + "}}\n"
		for _, c := range []struct{ kind, output, script, class string }{
			{"", text, "cat output", ""},
			{"", text, "cat output; exit 1", Exited},
			{"", text, "cat output; cat output >&2; exit 1", Exited},
			{"codex", event, "cat output;" + codexEnd, ""},
			{"codex", event, "cat output", Empty},
			{"codex", event, "cat output; exit 1", Exited},
		} {
			b := newBench(t, c.kind, c.script)
			check(t, os.WriteFile(filepath.Join(b.spec.Dir, "output"), []byte(c.output), 0o600))
			reply, err := b.send(State{}).Collect(t.Context(), b.turn)
			if c.class != "" {
				expectClass(t, err, c.class, "")
			} else if err != nil || reply.Text != text {
				t.Errorf("%s %q: got %+v, %v", c.kind, text, reply, err)
			}
		}
		shown := "❯ Check the quota. Turn n1.\n\n● " + strings.ReplaceAll(text, "\n", "\n  ") + "\n"
		expectClass(t, view{screen: shown + "\n───\n❯ \n───\n quota: 3% used\n"}.fault("n1", Empty), Empty, "")
		expectClass(t, view{screen: shown + "\n[exited with 1]\n"}.fault("", Exited), Exited, "")
	}
}

func TestAnEchoOfThePromptIsNoError(t *testing.T) {
	b := newBench(t, "", "cat >&2; exit 1")
	b.turn.Prompt = "Review the authentication code.\nTurn n1.\n"
	_, err := b.send(State{}).Collect(t.Context(), b.turn)
	expectClass(t, err, Exited, "exit status 1")
}

func TestAProgramsErrorIsKnownWhereAReplyWouldStand(t *testing.T) {
	for text, class := range map[string]string{
		minuteQuota:                                    RateLimited,
		"Error: " + minuteQuota:                        RateLimited,
		"[API Error: " + minuteQuota + "]":             RateLimited,
		"openai.RateLimitError: Error code: 429 - {}":  RateLimited,
		"Invalid API key · Please run /login":          LoggedOut,
		"Rate limit exceeded, please try again in 20s": RateLimited,
		"Too many requests: retry after 30s":           RateLimited,
		"Claude AI usage limit reached|1760000000":     OutOfQuota,
		"You’ve hit your usage limit.":                 OutOfQuota,
		"HTTP 401 Unauthorized":                        LoggedOut,
		"You've hit your usage limit. Try on Monday.":  OutOfQuota,
	} {
		for _, script := range []string{"cat output", "cat output; exit 1", "echo Use Redis.; cat output; exit 1", "cat output >&2; exit 1"} {
			b := newBench(t, "", script)
			check(t, os.WriteFile(filepath.Join(b.spec.Dir, "output"), []byte(text), 0o600))
			_, err := b.send(State{}).Collect(t.Context(), b.turn)
			expectClass(t, err, class, text)
		}
		for _, before := range []string{"> Turn n1.\n\n", "> [Pasted text]\n\n● Reading.\n  ⎿ "} {
			expectClass(t, view{screen: before + text + "\n\n> \n quota: 3% used\n"}.fault("n1", Empty), class, text)
		}
		expectClass(t, view{screen: "● Use Redis.\n" + text + "\n\n[exited with 1]\n"}.fault("", Exited), class, text)
	}
}

func TestAnErrorOfSeveralLinesIsKnown(t *testing.T) {
	const hinted = "Error: 429 Too Many Requests\nHINT: slow down"
	_, err := judge(transcript.Turn{Reply: hinted}, Request{Terminator: "END"})
	expectClass(t, err, RateLimited, "")
	expectClass(t, view{screen: "■ You've hit your usage limit.\nSee your plan.\n[exited with 1]\n"}.fault("", Exited), OutOfQuota, "")
	expectClass(t, view{screen: "⚠ Rate limit exceeded.\n\n• Reading.\n"}.fault("", Empty), Empty, "")
}

func TestOnlyWhatACLISaysItselfNamesACause(t *testing.T) {
	for script, class := range map[string]string{
		`echo '{"error":{"message":"401 Unauthorized"}}'`: LoggedOut,
		`printf %s '{"type":"item.completed","item":{"type":"agent_message","text":"It prints\nError: 401 Unauthorized"}}'` +
			"; exit 1": Exited,
		"cat >&2; exit 1": Exited, // the echo of an escaped prompt
	} {
		b := newBench(t, "codex", script)
		b.turn.Prompt = "Review this.\n$quota\n@authenticated\nTurn n1.\n"
		_, err := b.send(State{}).Collect(t.Context(), b.turn)
		expectClass(t, err, class, "")
	}
}

func TestAQuotaThatPassesSoonIsARateLimit(t *testing.T) {
	const google = "You exceeded your current quota, please check your plan and billing details.\n* Quota exceeded for metric: requests\n"
	for words, class := range map[string]string{
		minuteQuota:                                        RateLimited,
		"Quota exceeded: tokens per minute":                RateLimited,
		google + "Please retry in 20.5s.":                  RateLimited,
		google + "RequestsPerDay\nPlease retry in 20.5s.":  OutOfQuota,
		minuteQuota + "\nError: credit balance is too low": OutOfQuota,
		minuteQuota + "\nYou've hit your usage limit.":     OutOfQuota,
		"Error: quota exceeded. Retrying in 5s":            OutOfQuota,
		"You've hit your usage limit. Try again in 3 days": OutOfQuota,
	} {
		expectClass(t, Classify(words, APIError), class, "")
		path := filepath.Join(t.TempDir(), "err")
		check(t, os.WriteFile(path, []byte(strings.Repeat(words+"\n", 3)), 0o600))
		if stopped := quotaComplaint(path, 0, "Plan it.", 3) != nil; stopped != (class == OutOfQuota) {
			t.Errorf("%q: the CLI is stopped: %t", words, stopped)
		}
	}
	b := newBench(t, "codex", `echo '{"type":"turn.failed","error":{"message":"429 Quota exceeded per minute. Please retry in 20s"}}'; exit 1`)
	_, err := b.send(State{}).Collect(t.Context(), b.turn)
	if fault, ok := errors.AsType[*Fault](err); !ok || fault.Class != RateLimited || fault.Pause() != 20*time.Second {
		t.Errorf("got %v", err)
	}
}
