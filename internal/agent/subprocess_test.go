package agent

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"council/internal/journal"
	"council/transcript"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A bench has a headless seat whose program is a shell script.
type bench struct {
	t         *testing.T
	workspace *Workspace
	spec      Spec
	turn      Request
}

// newBench puts script in place of a built-in kind's executable, or makes it a custom command.
func newBench(t *testing.T, kind, script string) *bench {
	k := CommandKind("", Unenforced, "sh", "-c", script)
	if kind != "" {
		k = builtInKind(t, kind)
		k.Executable, k.Rules = "sh", append([]Rule{{Args: []string{"-c", script, kind}}}, k.Rules...)
	}
	b := &bench{
		t: t, workspace: &Workspace{RunDir: t.TempDir(), Scratch: t.TempDir()}, spec: Spec{Kind: k, Transport: Subprocess, Key: "seat", Dir: t.TempDir()},
		turn: Request{Prompt: "Plan it. Turn n1.\n", Nonce: "n1", Terminator: "END-OF-PLAN", Timeout: time.Minute},
	}
	check(t, os.MkdirAll(filepath.Join(b.workspace.RunDir, journal.Spool), 0o700))
	return b
}

func (b *bench) send(state State) Seat {
	s := b.workspace.Seat(b.spec, state)
	check(b.t, s.Send(b.t.Context(), b.turn))
	return s
}

// until waits for something that is sure to come; go test's own timeout bounds it.
func until(holds func() bool) {
	for !holds() {
		time.Sleep(5 * time.Millisecond)
	}
}

// await returns a line that the script writes to a file.
func (b *bench) await(name string) string {
	var text []byte
	until(func() bool {
		text, _ = os.ReadFile(filepath.Join(b.spec.Dir, name))
		return strings.HasSuffix(string(text), "\n")
	})
	return strings.TrimSpace(string(text))
}

func expectClass(t *testing.T, err error, class, detail string) {
	t.Helper()
	var fault *Fault
	if !errors.As(err, &fault) || fault.Class != class || !strings.Contains(fault.Detail, detail) {
		t.Errorf("got %.300v, want %s: %s", err, class, detail)
	}
}

const (
	plan       = "Use Redis.\nEND-OF-PLAN\n"
	printPlan  = `printf 'Use Redis.\nEND-OF-PLAN\n'`
	codexReply = `printf '%s\n' '{"type":"thread.started","thread_id":"t1"}' ` +
		`'{"type":"item.completed","item":{"type":"agent_message","text":"Use Redis.\nEND-OF-PLAN\n"}}'`
	codexEnd = `echo '{"type":"turn.completed","usage":{"input_tokens":100,"output_tokens":10}}'`
)

func TestFaultsNameTheirCause(t *testing.T) {
	for name, c := range map[string]struct{ kind, script, class, detail string }{
		"exits":                 {"", "echo broken >&2; exit 3", Exited, "broken\n\nexit status 3"},
		"exits in mid-reply":    {"", "echo Use Redis.; exit 1", Exited, "exit status 1"},
		"exits in mid-thought":  {"", "echo '<think>';" + printPlan + "; exit 1", Exited, "exit status 1"},
		"is killed":             {"claude", "kill -9 $$", Exited, "killed"},
		"prints nothing":        {"", "true", Empty, "without a word"},
		"prints no events":      {"claude", "true", Empty, "without a reply"},
		"stops mid-turn":        {"codex", codexReply, Empty, "without a reply"},
		"cancels itself":        {"grok", `echo '{"text":"","stopReason":"Cancelled"}'`, Interrupted, "cancelled"},
		"is denied a tool":      {"agy", `echo '{"status":"SUCCESS","response":""}'`, Empty, "without a word"},
		"prints its usage":      {"", "echo 'Usage: llm [options]'", Usage, "llm [options]"},
		"usage for events":      {"gemini", "echo 'Usage: gemini [options]'", Usage, "gemini [options]"},
		"refuses a flag":        {"codex", "echo \"error: unexpected argument '-s'\" >&2; exit 2", Usage, "'-s'"},
		"is logged out":         {"claude", `echo '{"type":"result","is_error":true,"result":"Not logged in · Please run /login"}'; exit 1`, LoggedOut, "/login"},
		"is rate-limited":       {"codex", `echo '{"type":"turn.failed","error":{"message":"last status: 429"}}'; exit 1`, RateLimited, "429"},
		"is out of quota":       {"cursor", "echo 'Error 429: you have hit your usage limit' >&2; exit 1", OutOfQuota, "usage limit"},
		"answers with an error": {"", "echo 'Credit balance is too low'", OutOfQuota, "too low"},
		"meets an API error":    {"opencode", `echo '{"type":"error","error":{"data":{"message":"overloaded"}}}'`, APIError, "overloaded"},
		"floods":                {"", "while :; do head -c 100000 /dev/zero; sleep 0.05; done", Flooded, "128 KiB"},
		"floods and exits":      {"", "head -c 131073 /dev/zero", Flooded, "128 KiB"},
		"floods in one event":   {"cursor", `printf '{"type":"result","result":"%0131073d"}' 0`, Flooded, "128 KiB"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBench(t, c.kind, c.script)
			s := b.send(State{Remembers: true, Session: "old"})
			reply, err := s.Collect(t.Context(), b.turn)
			expectClass(t, err, c.class, c.detail)
			if state := s.State(); reply.Text != "" || state.Remembers || state.Life != 1 {
				t.Errorf("after a fault the reply is %.40q and the state %+v", reply.Text, state)
			}
		})
	}
}

func TestAReplyAboutErrorsIsNoFault(t *testing.T) {
	b := newBench(t, "", `printf 'Usage: set a rate limit, and return 429.\nEND-OF-PLAN\n'`)
	if reply, err := b.send(State{}).Collect(t.Context(), b.turn); err != nil || !strings.Contains(reply.Text, "429") {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestACompleteReplyOutlivesAnErrorExit(t *testing.T) {
	for kind, script := range map[string]string{"": printPlan, "codex": codexReply + ";" + codexEnd} {
		b := newBench(t, kind, script+"; echo hook failed >&2; exit 1")
		if reply, err := b.send(State{}).Collect(t.Context(), b.turn); err != nil || reply.Text != plan || !reply.Abnormal || !strings.Contains(reply.Detail, "hook failed") {
			t.Errorf("%q: got %+v, %v", kind, reply, err)
		}
	}
}

func TestAProgramThatCannotStart(t *testing.T) {
	b := newBench(t, "", "")
	b.spec.Kind.Command = []string{filepath.Join(b.spec.Dir, "gone")}
	_, err := b.send(State{}).Collect(t.Context(), b.turn)
	expectClass(t, err, Exited, "gone")
}

// stubborn leaves a child that ignores SIGTERM, and says its process id.
const stubborn = `sh -c 'trap "" TERM; echo $$ >child; exec sleep 600' & `

func (b *bench) awaitEndOf(pid string) {
	until(func() bool {
		state, _ := exec.CommandContext(b.t.Context(), "ps", "-o", "stat=", "-p", pid).Output() // ps fails once it has gone
		return len(state) == 0 || strings.Contains(string(state), "Z")
	})
}

func TestStoppingKeepsACompleteReplyAndLeavesNoChild(t *testing.T) {
	for name, c := range map[string]struct {
		kind, script string
		complete     bool
	}{
		"silent":          {"", "true", false},
		"half a reply":    {"", "echo Use Redis.", false},
		"unfinished turn": {"codex", codexReply, false},
		"whole reply":     {"", printPlan, true},
		"finished turn":   {"codex", codexReply + ";" + codexEnd, true},
	} {
		for _, by := range []string{"deadline", "interrupt"} {
			t.Run(name+" at the "+by, func(t *testing.T) {
				t.Parallel()
				b := newBench(t, c.kind, c.script+";"+stubborn+"wait")
				s := b.send(State{})
				child := b.await("child")
				ctx, interrupt := context.WithCancel(t.Context())
				defer interrupt()
				if by == "interrupt" {
					interrupt()
				} else {
					b.turn.Timeout = time.Nanosecond
				}
				switch reply, err := s.Collect(ctx, b.turn); {
				case c.complete && (err != nil || reply.Text != plan):
					t.Errorf("got %+v, %v", reply, err)
				case c.complete:
				case by == "deadline":
					expectClass(t, err, TimedOut, "--timeout")
				case !errors.Is(err, context.Canceled):
					t.Errorf("got %v", err)
				}
				b.awaitEndOf(child)
			})
		}
	}
}

func TestAChildDoesNotOutliveItsTurn(t *testing.T) {
	t.Parallel()
	b := newBench(t, "", stubborn+"until [ -s child ]; do sleep 0.01; done;"+printPlan)
	_, err := b.send(State{}).Collect(t.Context(), b.turn)
	check(t, err)
	b.awaitEndOf(b.await("child"))
}

func TestALaterDriverRecoversTheSpool(t *testing.T) {
	collect := func(b *bench) (Reply, error) {
		b.turn.Recovering = true
		return b.workspace.Seat(b.spec, State{}).Collect(t.Context(), b.turn)
	}
	for name, script := range map[string]string{"finished": printPlan + "; echo >begun", "still writing": "echo >begun; sleep 0.3;" + printPlan} {
		b := newBench(t, "", script)
		b.send(State{})
		b.await("begun")
		if reply, err := collect(b); err != nil || reply.Text != plan {
			t.Errorf("%s: got %+v, %v", name, reply, err)
		}
	}
	torn := newBench(t, "codex", codexReply)
	torn.send(State{})
	for name, b := range map[string]*bench{"torn": torn, "never sent": newBench(t, "", printPlan)} {
		if _, err := collect(b); !errors.Is(err, ErrNoTrace) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestASecondTurnResumesAndCountsOnlyItsOwnTokens(t *testing.T) {
	b := newBench(t, "codex", `echo "$@" >args;`+codexReply+";"+codexEnd)
	s := b.send(State{Remembers: true, Session: "t1", Total: transcript.Usage{Input: 60, Output: 4}})
	reply, err := s.Collect(t.Context(), b.turn)
	check(t, err)
	if want := (transcript.Usage{Input: 40, Output: 6}); reply.Usage != want {
		t.Errorf("usage is %+v, want %+v", reply.Usage, want)
	}
	if args := b.await("args"); !strings.Contains(args, "-s read-only") || !strings.HasSuffix(args, "resume t1 -") {
		t.Errorf("resumed with %s", args)
	}
}

func TestAResearcherIsNotTiedToItsHost(t *testing.T) {
	for _, name := range []string{"HERDR_SOCKET_PATH", "CLAUDECODE", "CODEX_THREAD_ID", "TMUX", "USERS_OWN"} {
		t.Setenv(name, "set")
	}
	b := newBench(t, "", `echo "$HERDR_SOCKET_PATH$CLAUDECODE$CODEX_THREAD_ID$TMUX $USERS_OWN"; cat`)
	if reply, err := b.send(State{}).Collect(t.Context(), b.turn); err != nil || reply.Text != " set\n"+b.turn.Prompt {
		t.Errorf("got %+v, %v", reply, err)
	}
}
