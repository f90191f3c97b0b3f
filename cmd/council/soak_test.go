package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"council/internal/demo"
	"council/internal/journal"
	"council/internal/pattern"
	"council/internal/record"
	"council/internal/report"
	"council/internal/runs"
	"council/internal/verify"
)

// A user has a throwaway HOME and project, and the scripted researchers.
type user struct {
	testing.TB
	work string
	env  []string
}

func newUser(tb testing.TB) user {
	tb.Helper()
	u := user{TB: tb, work: tb.TempDir()}
	env, err := home(u.work)
	u.must(errors.Join(err, os.Mkdir(u.path("tmp"), 0o700), os.Mkdir(u.path("project"), 0o700)))
	u.env = slices.Concat(env, []string{"PATH=" + os.Getenv("PATH"), "TMPDIR=" + u.path("tmp")})
	return u
}

func (u user) must(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

func (u user) path(name string) string { return filepath.Join(u.work, name) }

func (u user) write(name, content string) {
	u.must(errors.Join(os.MkdirAll(filepath.Dir(u.path(name)), 0o700), os.WriteFile(u.path(name), []byte(content), 0o600)))
}

func (u user) command(argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = u.path("project"), u.env
	return cmd
}

var faults = []string{
	"! exit 1\n", "!cut\n", "Usage: agent [options]\n!cut\n", "! echo 'Error 429, try again in 1s' >&2; exit 1\n", "$USUAL\n!cut\n", "Nothing of use.\n",
	"! exec sleep 600\n", "! yes\n", "ACK FUSION other 000000000000\nVOTE: APPROVED\nD1: a\n", "! touch stray\n$USUAL\n",
}

var dissents = []string{
	"$ACK\nVOTE: REJECTED\nOPEN POINTS:\nD1: SYNTHESIZE No cache.\n", "$ACK\nVOTE: APPROVED\nCONCERNS: 1. [blocking] No.\nOPEN POINTS:\nD1: SYNTHESIZE Both.\n",
}

// TestSoak plays every pattern with seeded faults and kills: once each, or 200 runs under COUNCIL_SOAK=full.
func TestSoak(t *testing.T) {
	t.Parallel()
	names, seeds := pattern.Names(), uint64(len(pattern.Names()))
	if os.Getenv("COUNCIL_SOAK") == "full" {
		seeds = 200
	}
	for seed := range seeds {
		name := names[seed%uint64(len(names))]
		t.Run(fmt.Sprint(name, "-", seed), func(t *testing.T) {
			t.Parallel()
			u, rng := newUser(t), rand.New(rand.NewPCG(seed, 0))
			for _, who := range cast {
				for turn := range strings.FieldsSeq("PLAN ALIGNMENT VOTE DISCUSSION OPENING REBUTTAL CLOSING TASKS WORK VERDICT SYNTHESIS DRAFT CRITIQUE REVISION TRACKS TURN STANDING FINDINGS EXAMINATION ADVICE CLARIFICATION") {
					if when := []string{".1", ".1", ".1", ".2", ""}[rng.IntN(5)]; rng.IntN(5) == 0 {
						u.write("says/"+who+"/"+turn+when, slices.Concat(faults, dissents)[rng.IntN(len(faults)+len(dissents))])
					}
				}
			}
			if never := dissents[rng.IntN(len(dissents))]; rng.IntN(3) == 0 {
				u.write("says/bob/VOTE", never)
				u.write("says/bob/DISCUSSION", never)
			}
			u.must(u.command("council", "memory", "init").Run())
			if name == "review" {
				u.must(demo.Change(u.path("project")))
			}
			args := []string{"run", "--pattern", name, "--seed", fmt.Sprint(seed), "--timeout=2s", "--wait=1s", "--agents", strings.Join(cast[:2+rng.IntN(4)], ","), "--run-dir", u.path("run"), "Which cache?"}
			var result report.Result
			var told string
			for kills, answers := 2, 0; answers < 8 && !result.Status.Over(); {
				if result, told = u.play(args, rng, &kills); result.Status == record.Failed {
					t.Fatal(told)
				}
				if args = []string{"resume", u.path("run")}; result.Question != nil {
					choices := slices.DeleteFunc(result.Question.Choices, func(c string) bool { return c == "stop" })
					args, answers = append(args, "--answer", choices[rng.IntN(len(choices))]), answers+1
					if args[len(args)-1] == "replace" {
						args = append(args, "--text", cast[rng.IntN(len(cast))])
					}
				}
			}
			t.Log("ended:", result.Status)
			u.audit(result, told)
		})
	}
}

// play runs a driver, and kills it after a random number of events while kills are left.
func (u user) play(args []string, rng *rand.Rand, kills *int) (result report.Result, stderr string) {
	events := func() int {
		data, _ := os.ReadFile(u.path("run/" + journal.Name))
		return bytes.Count(data, []byte("\n"))
	}
	var out, progress bytes.Buffer
	cmd, last := u.command(append([]string{"council"}, append(args, "--yes", "--allow-writes", "--json")...)...), events()+2+rng.IntN(25)
	cmd.Stdout, cmd.Stderr = &out, &progress
	u.must(cmd.Start())
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	for ; len(exited) == 0; time.Sleep(2 * time.Millisecond) {
		if *kills > 0 && events() >= last {
			*kills--
			_ = cmd.Process.Kill()
			u.Log("driver:", <-exited)
			return result, ""
		}
	}
	if err := json.Unmarshal(out.Bytes(), &result); err != nil {
		u.Fatalf("%v: %v\n%s", args, <-exited, &progress)
	}
	return result, progress.String()
}

func (u user) audit(result report.Result, told string) {
	r, err := runs.Read(u.path("run"))
	u.must(err)
	if checks := verify.Run(r.Dir, result.Head); !checks.OK() {
		u.Error(checks)
	}
	if !result.Status.Over() && (result.Question == nil || result.Question.Text == "") {
		u.Errorf("%s without a cause", result.Status)
	}
	if result.Status == record.Consensus {
		for _, id := range r.Counts[len(r.Counts)-1].Ballots {
			if raw := r.Load(r.Turns[id].Reply); !strings.Contains(raw, "\nVOTE: APPROVED\n") || strings.Contains(raw, "[blocking]") || strings.Contains(raw, "other 0000") {
				u.Errorf("a consensus counted:\n%s", raw)
			}
		}
	}
	if left, _ := os.ReadDir(u.path("tmp")); len(left) > 0 && !strings.Contains(told, "council close") {
		u.Errorf("left behind without a word: %v", left)
	}
	environments, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, file := range environments {
		if !eventually(func() bool { env, _ := os.ReadFile(file); return !bytes.Contains(env, []byte("WORK="+u.work+"\x00")) }) {
			u.Errorf("a process is left: %s", file)
		}
	}
}
