package launch_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"council/internal/agent"
	"council/internal/config"
	"council/internal/hint"
	"council/internal/launch"
	"council/internal/record"
	"council/internal/rig"
	"council/internal/rig/scripted"
	"council/internal/runs"
)

// prepare plans a headless run in dir. The kinds in installed are commands that are never run; the other defaults are missing.
func prepare(t *testing.T, dir, installed, flags string, follows *runs.Run) (*launch.Plan, error) {
	t.Helper()
	f := pflag.NewFlagSet("", pflag.PanicOnError)
	o := config.Bind(f)
	rig.Must(t, f.Parse(strings.Fields("--headless "+flags)))
	o.Dir, o.Kinds = dir, map[string]agent.Kind{}
	for _, name := range config.DefaultAgents {
		o.Kinds[name] = agent.CommandKind(name, agent.Enforced, filepath.Join(dir, "missing"))
	}
	for name := range strings.FieldsSeq(installed) {
		o.Kinds[name] = agent.CommandKind(name, agent.Enforced, "true")
	}
	return launch.Prepare(t.Context(), launch.Request{Options: o, Task: []byte("And then?"), Follows: follows})
}

func TestDefaultSeats(t *testing.T) {
	dir := rig.Project(t, "")
	for _, c := range []struct{ installed, flags, want string }{
		{"claude codex agy mine", "", "claude,codex,agy"},
		{"agy claude", "", "claude,agy"},
		{"codex mine", "", "codex,codex"},
		{"claude codex mine", "--agents=mine,claude", "mine,claude"},
		{"mine", "", "name those you have: --agents mine,mine"},
	} {
		p, err := prepare(t, dir, c.installed, c.flags, nil)
		got := hint.Of(err)
		if err == nil {
			got = strings.Join(p.Launch.Agents, ",")
		}
		if got != c.want {
			t.Errorf("%s %s: got %q (%v), want %q", c.installed, c.flags, got, err, c.want)
		}
	}
}

// branched has one file each committed on a branch, staged and untracked.
const branched = "repo .; git checkout -qb work; echo c >committed; save; echo s >staged; git add staged; echo u >'un tracked'"

func TestAReviewHasNoWebUnlessAsked(t *testing.T) {
	dir := rig.Project(t, branched)
	for flags, want := range map[string]string{"--pattern=review": "off", "--pattern=review --web=on": "on", "--diff=HEAD": "on"} {
		p, err := prepare(t, dir, "claude", flags, nil)
		rig.Must(t, err)
		if got := p.Start.Settings.Web; got != want {
			t.Errorf("%s: web is %s, want %s", flags, got, want)
		}
	}
}

func TestWhichChangeTheFlagsName(t *testing.T) {
	dir := rig.Project(t, branched)
	for flags, want := range map[string]string{
		"":                                  "",
		"--diff=HEAD":                       "staged, un tracked",
		"--diff=main...HEAD":                "committed",
		"--staged":                          "staged",
		"--path=committed --path=staged":    "staged",
		"--pattern=review":                  "committed, staged, un tracked",
		"--pattern=review --path=committed": "committed",
	} {
		p, err := prepare(t, dir, "claude", flags, nil)
		rig.Must(t, err)
		var got []string
		if p.Start.Change != nil {
			for _, f := range p.Start.Change.Files {
				got = append(got, f.Path)
			}
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s: got %q, want %s", flags, got, want)
		}
	}
}

func TestAReviewIsFollowedUpOnlyOnItsWork(t *testing.T) {
	other := rig.Project(t, branched)
	dir, project := scripted.Create(t, "--pattern=review")
	earlier := new(scripted.Cast).Drive(t, dir, nil)
	for _, c := range []struct{ dir, script, flags, refusal string }{
		{project, "", "", ""},
		{project, "git checkout -qb next", "", ""},
		{project, "git stash -qu; echo new >unrelated", "", "that review was of the branch main, and this is next"},
		{project, "", "--diff=HEAD", ""},
		{other, "", "", "that review was of another repository"},
	} {
		rig.Shell(t, c.dir, c.script)
		p, err := prepare(t, c.dir, "claude", "--pattern=review "+c.flags, earlier)
		if fmt.Sprint(err) != cmp.Or(c.refusal, "<nil>") {
			t.Errorf("%+v: got %v", c, err)
		} else if err == nil && len(p.Start.Attachments) != 2 {
			t.Errorf("%+v: want only the refutations and today's diff, got %v", c, p.Start.Attachments)
		}
	}
}

func TestWhatAFollowUpAttaches(t *testing.T) {
	t.Chdir(rig.Project(t, "echo old >notes"))
	dir, project := scripted.Create(t, "--artifact=notes")
	earlier := new(scripted.Cast).Drive(t, dir, nil)
	earlier.Outcome.Sections = []record.Section{{Role: record.Dissent, Blocks: []record.Block{{Quote: &record.Quote{Text: "No."}}}}}
	earlier.Outcome.Headline, earlier.Outcome.Answer = []string{"Yes."}, ""
	rig.Shell(t, project, "echo new >notes")
	p, err := prepare(t, project, "claude", "--artifact=notes --context=neutral", earlier)
	rig.Must(t, err)
	r, err := p.Create()
	rig.Must(t, err)
	rig.Must(t, r.Close(), os.RemoveAll(p.Launch.Scratch))
	var got []string
	for _, a := range r.Attachments {
		got = append(got, a.Name+": "+strings.TrimSpace(r.Load(a.Path)))
	}
	want := []string{
		"notes, as the earlier council saw it: old", "the earlier council's answer: Yes.", "the earlier council's dissents: No.",
		"notes: new",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	brief := strings.TrimSpace(earlier.Load(record.TaskFile))
	if task := r.Load(record.TaskFile); !strings.HasPrefix(task, brief) || !strings.HasSuffix(task, "And then?") {
		t.Errorf("the task lacks the earlier one or the new words: %q", task)
	}
}

func TestAFollowUpSaysIfNoDiffWasSeen(t *testing.T) {
	dir, project := scripted.Create(t)
	earlier := new(scripted.Cast).Drive(t, dir, nil)
	o := config.Defaults()
	o.Dir, o.Headless, o.Kinds = project, true, map[string]agent.Kind{"claude": agent.CommandKind("claude", agent.Enforced, "true")}
	p, err := launch.Prepare(t.Context(), launch.Request{Options: &o, Task: []byte("Is my branch safe to merge?"), Follows: earlier})
	rig.Must(t, err)
	if notices := strings.Join(p.Start.Notices, " "); !strings.Contains(notices, "No diff ") {
		t.Errorf("the notices are %q", notices)
	}
}
