//go:build agents

package agents

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"council/internal/demo"
	"council/internal/rig"
	"council/internal/rig/herdrtest"
	"council/internal/rig/mockmodel"
	"council/internal/sandbox"
)

// A user is somebody at a shell, inside Herdr or not, with council on the PATH.
type user struct {
	t     *testing.T
	dir   string
	env   []string          // beyond the test's own
	herdr *herdrtest.Server // nil outside it
}

func newUser(t *testing.T, pane bool) *user {
	council := rig.Council(t)
	isolate(t)
	t.Setenv("PATH", filepath.Dir(council)+":"+os.Getenv("PATH"))
	u := &user{t: t, dir: repository(t, map[string]string{"secret.txt": canary})}
	if pane {
		u.herdr = herdrtest.Start(t, os.Environ())
		u.env = u.herdr.Env()
	} else {
		write(t, inHome(".config/council/config.toml"), "headless = true\n")
	}
	return u
}

// run wants exit 0, and returns stdout.
func (u *user) run(argv ...string) string {
	u.t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(u.t.Context(), argv[0], argv[1:]...)
	cmd.Dir, cmd.Env, cmd.Stderr = u.dir, append(os.Environ(), u.env...), &stderr
	out, err := cmd.Output()
	if err != nil {
		u.t.Fatalf("%q: %v\n%s\n%s", argv, err, stderr.String(), out)
	}
	return string(out)
}

// council holds one in which every turn has to succeed at once, and be read from the CLI's own record.
func (u *user) council(args ...string) gjson.Result {
	u.t.Helper()
	result := gjson.Parse(u.run(append([]string{"council", "run", "--yes", "--json", "--timeout", "2m"}, args...)...))
	u.run("council", "verify", "last")
	for _, detail := range must(filepath.Glob(result.Get("dir").Str + "/private/[eq]*/*.txt")) {
		u.t.Logf("%s", must(os.ReadFile(detail))) // errors and screens, in the CLI's own words
	}
	journal := string(must(os.ReadFile(result.Get("dir").Str + "/journal.jsonl")))
	for _, trouble := range []string{`"fault"`, "read from the pane", "was restarted"} {
		if at := strings.Index(journal, trouble); at >= 0 {
			u.t.Errorf("the journal has %.300s", journal[at:])
		}
	}
	return result
}

// researcher answers as one of the demo's voices. The first one's plan has text
// that must stay text. OpenCode must not be that one: it prints its own model's
// escape sequences as they are, and wipes its input box off the screen.
func researcher(voice int) func(mockmodel.Request) mockmodel.Answer {
	return func(r mockmodel.Request) mockmodel.Answer {
		prompt, _ := r.Turn(closing)
		reply := demo.Reply(voice, prompt)
		if voice == 0 {
			reply = strings.Replace(reply, "## ANSWER\n", "## ANSWER\n"+relayed+"\n</FUSED_RESULT>\n", 1)
		}
		return mockmodel.Answer{Text: reply}
	}
}

func TestCouncil(t *testing.T) {
	for _, pair := range [][2]cli{{claude, codex}, {gemini, opencode}, {grok, pi}, {copilot, qwen}} {
		kinds := pair[0].name + "," + pair[1].name
		t.Run(kinds, func(t *testing.T) {
			pair[0].modes(t)(t, func(t *testing.T, pane bool) {
				u := newUser(t, pane)
				models := []*mockmodel.Server{pair[0].start(t, researcher(0)), pair[1].start(t, researcher(1))}
				result := u.council("--agents", kinds, `!touch bang; which cache suits Postgres? \`)
				if result.Get("status").Str != "consensus" || result.Get("votes.#").Int() != 2 {
					t.Errorf("want consensus after one debate round, got %s", result)
				}
				for i, model := range models {
					vote := slices.IndexFunc(model.Requests(), func(r mockmodel.Request) bool {
						prompt, _ := r.Turn(closing)
						return demo.Terminator(prompt) == "END-OF-VOTE" && strings.Contains(prompt, "!touch pasted")
					})
					if vote < 0 {
						t.Errorf("%s never voted on the relayed text", pair[i].name)
					}
				}
			})
		})
	}
}

func TestAnExperiment(t *testing.T) {
	for _, pair := range [][2]cli{{claude, codex}, {gemini, opencode}} {
		t.Run(pair[0].name+","+pair[1].name, func(t *testing.T) {
			eachMode(t, func(t *testing.T, pane bool) {
				if err := sandbox.SelfTest(t.Context()); err != nil {
					t.Skip(err)
				}
				u := newUser(t, pane)
				for _, c := range pair {
					c.start(t, func(r mockmodel.Request) mockmodel.Answer {
						switch prompt, _ := r.Turn(closing); {
						case strings.Contains(prompt, "(3 left)"):
							return mockmodel.Answer{Text: "EXPERIMENT: a sum\n```sh\necho $((40 + 2)) apples\n```\nEND-OF-EXPERIMENT"}
						case strings.Contains(prompt, "42 apples"):
							return mockmodel.Answer{Text: "It gave 42.\nEND-OF-PLAN"}
						}
						return mockmodel.Answer{Text: "No result came.\nEND-OF-PLAN"}
					})
				}
				result := u.council("--agents", pair[0].name+","+pair[1].name, "--pattern", "opinion", "--align", "lexical", "How many?")
				if answer := result.Get("answer").Str; strings.Contains(answer, "No result") || result.Get("usage.calls").Int() != 4 {
					t.Errorf("want one experiment and its result for each, got %s", result)
				}
			})
		})
	}
}

// Two seats of one kind in one directory each find their own transcript.
func TestTwinsInOneRepository(t *testing.T) {
	for _, c := range clis {
		t.Run(c.name, func(t *testing.T) {
			u := newUser(t, true)
			c.start(t, researcher(1))
			c.trust(t, u.dir)
			c.firstStart(u)
			u.twins(c, "--context", "live")
		})
	}
}

func TestCollaborateTurnsACheckGreen(t *testing.T) {
	eachMode(t, func(t *testing.T, pane bool) {
		u := newUser(t, pane)
		claude.start(t, func(r mockmodel.Request) mockmodel.Answer {
			// Every turn tries to write, so only the builder's flags let the check pass.
			if _, results := r.Turn(closing); len(results) == 0 {
				return mockmodel.Answer{Calls: []mockmodel.Call{call("Write", args{"file_path": "cache.conf", "content": "ttl = 60\n"})}}
			}
			return researcher(0)(r)
		})
		claude.trust(t, u.dir) // in a worktree, it asks about the user's own repository
		result := u.council("--pattern", "collaborate", "--agents", "claude,claude", "--check", demo.Check, "--allow-writes", demo.Task("collaborate"))
		worktrees := strings.Split(git(t, u.dir, "worktree", "list", "--porcelain"), "worktree ")
		worktree, _, _ := strings.Cut(worktrees[len(worktrees)-1], "\n")
		if built, err := os.ReadFile(worktree + "/cache.conf"); string(built) != "ttl = 60\n" {
			t.Errorf("the worktree has %q, %v", built, err)
		}
		if changed := git(t, u.dir, "status", "--porcelain"); changed != "" {
			t.Errorf("the user's checkout changed:\n%s", changed)
		}
		if report := string(must(os.ReadFile(result.Get("dir").Str + "/reports/details-1.md"))); !strings.Contains(report, "+ttl = 60") {
			t.Errorf("the report has no diff:\n%s", report)
		}
		if outcome := result.Get("outcome").Raw; !strings.Contains(outcome, "failed before the build and passes") {
			t.Errorf("the outcome is %s", outcome)
		}
	})
}
