package mcp_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"council/internal/sandbox"
)

func TestAFollowupAndAnExplanation(t *testing.T) {
	u := newUser(t, "pattern = 'collaborate'\nmode = 'edit'\ncontext = 'live'\n")
	h := u.host()
	first := h.settle("consensus", "start", args{"task": task}).Get("run").Str
	h.refuses("followup", args{"run": first}, "the task is empty")
	for _, tool := range []string{"explain", "followup"} {
		got := h.call(tool, args{"run": "last", "text": "--allow-writes Why?"})
		saved, _ := os.ReadFile(got.Get("dir").Str + "/task.md")
		if notices := got.Get("notices").Str; got.Get("follows").Str != first || !strings.Contains(string(saved), "--allow-writes Why?") ||
			!strings.Contains(notices, "· read-only ·") || strings.Contains(notices, "live") {
			t.Errorf("%s gave %s, with the task %q", tool, got, saved)
		}
		u.run("wait", "last")
	}
}

func TestAReviewGoesOnButItsFixIsTheUsers(t *testing.T) {
	u := newUser(t, "")
	h := u.host()
	review := h.settle("finished", "review", args{"range": "HEAD"}).Get("run").Str
	fix := u.run("fix", "--json")
	if fix.Get("question.id").Str != "write" {
		t.Fatalf("the fix stands at %s", fix)
	}
	for _, a := range []args{{"run": "last", "choice": "proceed"}, {"run": "last"}} {
		h.refuses("answer", a, "only the user can go on with a run that writes")
	}
	h.refuses("explain", args{"run": "last", "text": "Why?"}, "a run that writes")
	h.refuses("explain", args{"run": "last", "finding": "F99"}, "has no finding")
	for tool, a := range map[string]args{"explain": {"finding": "F1"}, "followup": {}} {
		a["run"] = fix.Get("run").Str
		if got := h.settle("finished", tool, a); got.Get("follows").Str != review {
			t.Errorf("%s gave %s", tool, got)
		}
	}
}

func TestNothingStartsFromARunThatIsTheUsers(t *testing.T) {
	for want, argv := range map[string][]string{
		"that writes":       {"run", "--mode=edit", "--rounds=0", "--yes", task},
		"pattern consult":   {"run", "--pattern=consult", "--yes", task},
		"--context live":    {"run", "--pattern=opinion", "--context=live", task},
		"its own --run-dir": {"review", "HEAD", "--run-dir=kept"},
	} {
		t.Run(want, func(t *testing.T) {
			u := newUser(t, "")
			h := u.host()
			refused := func() {
				t.Helper()
				h.refuses("followup", args{"run": "last", "text": "Why?"}, want)
				h.refuses("explain", args{"run": "last", "finding": "F1"}, want)
			}
			u.run("memory", "init") // consult needs it
			first := u.run(append(argv, "--headless", "--json")...)
			refused()
			if first.Get("status").Str == "paused" { // only a finished run can be explained
				return
			}
			for _, linked := range [][]string{{"explain", "last", "Why?"}, {"fix"}} {
				if linked[0] == "fix" && argv[0] != "review" {
					continue
				}
				if got := u.run(append(linked, "--json")...); got.Get("pattern").Str != linked[0] {
					t.Fatalf("%s gave %s", linked[0], got)
				}
				refused()
			}
		})
	}
}

func TestAFollowupSendsNoSecretThatTheUserNamed(t *testing.T) {
	u := newUser(t, "")
	u.write(u.dir+"/.env", "PASSWORD=word")
	u.run("review", "HEAD", "--", ".env", "cache.conf")
	u.host().refuses("followup", args{"run": "last"}, "only the user can send")
}

func TestAPullRequestGetsNoExperiments(t *testing.T) {
	if err := sandbox.SelfTest(t.Context()); err != nil {
		t.Skip("experiments are always off here: ", err)
	}
	u := newUser(t, "experiments = 'on'\n")
	remote, bin := t.TempDir(), t.TempDir()
	sh := exec.Command("sh", "-ec", `git clone -q . "$0"; cp cache.conf "$0"; cd "$0"; git branch base
		git -c user.name=demo -c user.email=demo@example.com commit -qam Change
		git update-ref refs/pull/7/head HEAD; git rev-parse HEAD`, remote)
	sh.Dir, sh.Env = u.dir, u.env
	out, err := sh.Output()
	must(t, err)
	head := strings.TrimSpace(string(out))
	u.write(bin+"/gh", fmt.Sprintf(`#!/bin/sh
echo '{"title":"Change","url":"file://%s/pull/7","baseRefName":"base","headRefOid":"%s"}'`, remote, head))
	must(t, os.Chmod(bin+"/gh", 0o700)) //nolint:gosec // it is a program
	u.env = append(u.env, "PATH="+bin+":"+os.Getenv("PATH"))
	expect := func(want string, result gjson.Result) {
		t.Helper()
		journal, err := os.ReadFile(result.Get("dir").Str + "/journal.jsonl")
		must(t, err)
		if !strings.Contains(string(journal), `"experiments":"`+want+`"`) {
			t.Errorf("want experiments %s in %s", want, result.Get("reviewed"))
		}
	}
	h := u.host()
	expect("on", h.settle("finished", "review", args{"range": "HEAD"}))
	expect("off", h.settle("finished", "review", args{"pr": 7}))
	expect("off", h.settle("finished", "review", args{"range": "HEAD..." + head}))
	expect("on", u.run("review", "--pr=7", "--experiments=on", "--json"))
	expect("off", h.settle("finished", "followup", args{"run": "last"}))
}
