package agent

import (
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

func TestEachCLIsWordingHasItsClass(t *testing.T) {
	for words, want := range map[string]string{
		"You've hit your 5-hour limit · resets 3pm rate_limit":                      OutOfQuota,
		"You've hit your org's monthly spend limit rate_limit":                      OutOfQuota,
		"You're out of usage credits 429":                                           OutOfQuota,
		"You're out of extra usage 429":                                             OutOfQuota,
		"You hit your spend cap set in your workspace":                              OutOfQuota,
		"Your AI credits balance is too low":                                        OutOfQuota,
		"API error (status 402)":                                                    OutOfQuota,
		"HTTP 402":                                                                  OutOfQuota,
		"Your access token could not be refreshed. Log out and sign in again.":      LoggedOut,
		"This client is no longer supported for Gemini Code Assist for individuals": LoggedOut,
		"API Error: 429 rate_limit":                                                 RateLimited,
		"TypeError at cli.js:402:7":                                                 APIError,
	} {
		if got := Classify(words, APIError).Class; got != want {
			t.Errorf("%q is %s, want %s", words, got, want)
		}
	}
}

func TestAgyIsToldWhatItCannotDoAndADenialIsNamed(t *testing.T) {
	b := newBench(t, "agy", `echo '{"status":"SUCCESS","response":"","denied_actions":[{"action":"read_url"}]}'`)
	if told := b.spec.Launch("", false, "", "").Tell; !strings.Contains(told, "open no URL") || !strings.Contains(told, "no plan file") {
		t.Errorf("it is told %q", told)
	}
	_, err := b.send(State{}).Collect(t.Context(), b.turn)
	expectClass(t, err, Denied, "read_url")
}

func TestDialogsThatHerdrDoesNotKnow(t *testing.T) {
	agy := faceOf(builtInKind(t, "agy"))
	for screen, want := range map[string]bool{
		"Allow access to this\nURL?\n https://example.com\n > Yes, allow access\n   No, deny access\n": true,
		"Run this command?\n > Yes, run command\n   No, deny\n":                                        true,
		"It would ask: Run this command?\n>\n":                                                         false,
	} {
		if agy.dialog(view{screen: screen}) != want {
			t.Errorf("%q is a dialog: want %v", screen, want)
		}
	}
	cursor := builtInKind(t, "cursor")
	if !faceOf(cursor).asksTrust(view{screen: "▶ [a] Trust this\n workspace\n  [q] Quit\n"}) || !slices.Equal(cursor.TrustKeys, []string{"a"}) {
		t.Error("Cursor's trust dialog is not accepted")
	}
}

func TestCodexListsItsServersWithEveryFeatureThatASeatTurnsOff(t *testing.T) {
	k := builtInKind(t, "codex")
	argv := Spec{Kind: k}.Launch("", false, "", "").Argv
	for i, arg := range argv[1:] {
		if (argv[i] == "--disable" || strings.HasPrefix(arg, "features.")) && !strings.Contains(strings.Join(k.ListServers, " "), argv[i]+" "+arg) {
			t.Errorf("the listing lacks %s %s", argv[i], arg)
		}
	}
}

func TestAClaudePaneDoesNotGoOnByItself(t *testing.T) {
	if line := commandLine(Spec{Kind: builtInKind(t, "claude"), Transport: Pane}, false); !strings.Contains(line, `--settings {"autoContinueAtUsageLimit":false}`) {
		t.Errorf("it runs %s", line)
	}
}

func TestAnEmptyArgumentReachesTheProgramButNotHerdr(t *testing.T) {
	l := wrappedLaunch("seat", t.TempDir(), Launch{Argv: []string{"printf", "[%s]", "a b", "", "*"}}, nil)
	cmd := exec.CommandContext(t.Context(), l.Command[0], l.Command[1:]...)
	cmd.Env = environ(l.Env)
	out, err := cmd.Output()
	check(t, err)
	if slices.Contains(l.Command, "") || !strings.HasPrefix(string(out), "[a b][][*]\n") {
		t.Errorf("%q printed %q", l.Command[3:], out)
	}
}

func TestClaudeSaysWhenItsLimitResets(t *testing.T) {
	for status, want := range map[string]time.Duration{"rejected": 48 * time.Hour, "allowed": 0} {
		b := newBench(t, "claude", fmt.Sprintf(`echo '{"type":"rate_limit_event","rate_limit_info":{"status":%q,"resetsAt":%d}}'
			echo '{"type":"result","is_error":true,"result":"API Error: 429"}'; exit 1`, status, time.Now().Add(48*time.Hour).Unix()))
		_, err := b.send(State{}).Collect(t.Context(), b.turn)
		var fault *Fault
		if !errors.As(err, &fault) || fault.RetryAfter.Round(time.Hour) != want {
			t.Errorf("%s: got %#v", status, err)
		}
	}
}

func TestHeadlessAgyReadsALongPromptFromStandardInput(t *testing.T) {
	b := newBench(t, "agy", `cat >stdin; printf '%s\n' '{"event":"init","conversation_id":"c1"}' \
		'{"event":"result","result":{"status":"SUCCESS","response":"Use Redis.\nEND-OF-PLAN\n","usage":{"input_tokens":7}}}'`)
	b.turn.Prompt = strings.Repeat("A \"line\"\twith \\ and {quoted-prompt}.\n", 16_000)
	check(t, b.spec.Fits(b.turn.Prompt))
	if reply, err := b.send(State{}).Collect(t.Context(), b.turn); err != nil || reply.Text != plan || reply.Usage.Input != 7 {
		t.Errorf("got %+v, %v", reply, err)
	}
	if line := b.await("stdin"); strings.Contains(line, "\n") || gjson.Get(line, "message.content.0.text").Str != b.turn.Prompt {
		t.Errorf("it read %.200q", line)
	}
}
