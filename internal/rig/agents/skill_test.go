//go:build agents

package agents

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"council/internal/rig/mockmodel"
)

const (
	skillOpening = "Hold a council on the user's request"
	// words would not survive a shell.
	words = "Which cache suits $HOME, $& $1, \"quoted\" `id` $(touch expanded) and 'it'?\nA second line with a \\ in it"
)

func TestEachCLIFindsTheSkill(t *testing.T) {
	line := strings.ReplaceAll(words, "\n", " ") // as Gemini CLI would make it
	typed := map[string][]string{
		"claude":   {"claude", "-p", "/council " + line},
		"codex":    {"codex", "exec", "--disable", "plugins", "-c", "analytics.enabled=false", "$council " + line},
		"gemini":   {"gemini", "--skip-trust", "-p", "/council " + line},
		"opencode": append(strings.Fields("opencode run --pure --command council"), strings.Fields(line)...),
	}
	for _, c := range clis {
		t.Run(c.name, func(t *testing.T) {
			u := newUser(t, false)
			model := c.start(t, func(mockmodel.Request) mockmodel.Answer { return mockmodel.Answer{Text: "Noted."} })
			u.run("council", "install", c.name)
			u.run(typed[c.name]...)
			request := model.Requests()[0]
			for _, want := range []string{skillOpening, "--answer revise", line} {
				if found, _ := request.Turn(want); found == "" {
					t.Errorf("the model was not told %q", want)
				}
			}
		})
	}
}

var shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")

// host follows the skill: it runs the skill's own commands, filled in from the request and their results.
func host(r mockmodel.Request) mockmodel.Answer {
	skill, results := r.Turn(skillOpening)
	if skill == "" {
		return researcher(0)(r)
	}
	_, task, _ := strings.Cut(skill, "\n\nagents=claude,codex ")
	if i := slices.IndexFunc(results, func(said string) bool { return strings.Contains(said, "Exit code") }); i >= 0 {
		return mockmodel.Answer{Text: "an error was shown: " + strings.ReplaceAll(results[i], "{", "")}
	}
	var last gjson.Result
	if n := len(results); n > 0 {
		last = gjson.Parse(results[n-1][max(strings.Index(results[n-1], "{"), 0):])
	}
	if len(results) > 1 && last.Get("status").Str != "running" {
		return mockmodel.Answer{Text: results[len(results)-1]}
	}
	commands := shellBlock.FindAllStringSubmatch(skill, -1)
	fill := strings.NewReplacer("FLAGS", "--agents claude,codex", "\nTASK\n", "\n"+strings.TrimSpace(task)+"\n", "RUN", last.Get("run").Str)
	command := fill.Replace(commands[min(len(results), len(commands)-1)][1])
	return mockmodel.Answer{Calls: []mockmodel.Call{call("Bash", args{"command": command})}}
}

func TestSlashCouncilRunsToTheEnd(t *testing.T) {
	eachMode(t, func(t *testing.T, pane bool) {
		u := newUser(t, pane)
		claude.start(t, host)
		codex.start(t, researcher(1))
		u.run("council", "install")
		said := u.run("claude", "-p", "/council agents=claude,codex "+words)
		if gjson.Get(said, "status").Str != "consensus" {
			t.Fatalf("the host said %s", said)
		}
		if task := string(must(os.ReadFile(gjson.Get(said, "dir").Str + "/task.md"))); task != words+"\n" {
			t.Errorf("the task is %q", task)
		}
		u.run("council", "verify", "last")
	})
}

func TestDoctorLive(t *testing.T) {
	u := newUser(t, true)
	for _, c := range clis {
		c.start(t, func(mockmodel.Request) mockmodel.Answer { return mockmodel.Answer{Text: "END-OF-TEST"} })
	}
	report := u.run("council", "doctor", "--live")
	for _, c := range clis {
		for _, want := range []string{`\d\S+; read-only: enforced`, "answered a live turn"} {
			if !regexp.MustCompile(`(?m)^ok +` + c.name + ` +` + want).MatchString(report) {
				t.Errorf("no %q for %s in:\n%s", want, c.name, report)
			}
		}
	}
}
