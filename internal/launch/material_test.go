package launch

import (
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"council/internal/agent"
	"council/internal/config"
	"council/internal/pattern"
	"council/internal/rig"
)

const awsKey = "AKIA" + "QYLPMN5HHHFPZAM2"

// planned prepares r in dir, for seats that are never run. Standard input has a key.
func planned(t *testing.T, dir, flags string, r Request) (*Plan, error) {
	t.Helper()
	f := pflag.NewFlagSet("", pflag.PanicOnError)
	r.Options = config.Bind(f)
	rig.Must(t, f.Parse(strings.Fields("--headless --agents=a,a "+flags)))
	r.Options.Dir, r.Options.Stdin = dir, strings.NewReader("id "+awsKey)
	r.Options.Kinds = map[string]agent.Kind{"a": agent.CommandKind("a", agent.Enforced, "true")}
	small := agent.CommandKind("small", agent.Enforced, "true")
	small.MaxPrompt = 131000
	r.Options.Kinds["small"] = small
	if r.Task == nil {
		r.Task = []byte("Why?")
	}
	return Prepare(t.Context(), r)
}

func TestOnlyANamedUntrackedFileKeepsItsKeys(t *testing.T) {
	dir := rig.Project(t, "repo .; echo id "+awsKey+" >tracked; save; cp tracked untracked; ln -s tracked link")
	for path, place := range map[string]string{"tracked": "tracked:1", "link": "link:1", "-": "standard input:1", "untracked": ""} {
		p, err := planned(t, dir, "--artifact="+path, Request{})
		rig.Must(t, err)
		sent, told := p.files[p.Start.Attachments[0].Path], strings.Join(p.Warnings, "\n")
		if strings.Contains(sent, awsKey) != (place == "") || !strings.Contains(told, place) {
			t.Errorf("%s: sent %q, and told %q", path, sent, told)
		}
	}
}

func TestAttachmentsShareOneLimit(t *testing.T) {
	dir := rig.Project(t, `repo .; mkdir d; yes a line | head -c 100000 >d/f; echo '*.log' >.git/info/exclude
		yes a line | head -c 460000 >long.log; head -c 40000 long.log >short.log`)
	for flags, handouts := range map[string]int{
		"--artifact=long.log":                       0,
		"--artifact=long.log --diff=HEAD":           1,
		"--artifact=long.log --artifact=d":          1,
		"--artifact=d --artifact=long.log":          1,
		strings.Repeat(" --artifact=long.log", 3):   3,
		strings.Repeat(" --artifact=short.log", 13): 0,
	} {
		p, err := planned(t, dir, flags, Request{})
		if err != nil {
			t.Errorf("%s: %v", flags, err)
			continue
		}
		size := 0
		for _, a := range p.Start.Attachments {
			size += len(p.files[a.Path])
		}
		if size > maxAttached || len(p.Start.Handouts) != handouts {
			t.Errorf("%s: %d bytes in the prompt, and the handouts %v", flags, size, p.Start.Handouts)
		}
	}
	if _, err := planned(t, dir, strings.Repeat(" --artifact=short.log", 14), Request{}); err == nil {
		t.Error("named files passed the limit")
	}
}

func TestTheReportSaysIfNoDiffWasSeen(t *testing.T) {
	dir := rig.Project(t, "repo .")
	for _, c := range []struct {
		flags, piped string
		noted        bool
	}{
		{"", "", true}, {"", "FAIL", true}, {"--check=make", "", true},
		{"", "diff --git a/f b/f\n@@ -1 +1 @@\n-a\n+b\n", false}, {"--check=./diff", "", false},
	} {
		p, err := planned(t, dir, c.flags, Request{Task: []byte("Is my branch safe to merge?"), Piped: []byte(c.piped)})
		rig.Must(t, err)
		says := func(line string) bool { return strings.HasPrefix(line, "No diff ") }
		if slices.ContainsFunc(p.Warnings, says) != c.noted || slices.ContainsFunc(p.Start.Notices, says) != c.noted {
			t.Errorf("%+v: warned %q, and noted %q", c, p.Warnings, p.Start.Notices)
		}
	}
}

func TestPipedCodeIsNotTakenForTheProject(t *testing.T) {
	dir := rig.Project(t, "repo .")
	for piped, want := range map[string]string{"": "repo", "print(1)": "neutral"} {
		p, err := planned(t, dir, "", Request{Task: []byte("What does this code do?"), Piped: []byte(piped), Unasked: true})
		rig.Must(t, err)
		if got := p.Start.Settings.Context; got != want {
			t.Errorf("with %q piped, the context is %s", piped, got)
		}
	}
}

func TestALeadWithoutTheWebSeatsNoCLIThatKeepsIt(t *testing.T) {
	dir := rig.Project(t, `printf '#!/bin/sh\necho 1.0.0\n' >agy; chmod +x agy`)
	t.Setenv("PATH", dir)
	kinds, err := agent.Kinds(nil)
	rig.Must(t, err)
	o, p := config.Defaults(), &Plan{}
	o.Kinds, o.Headless, o.Web = kinds, true, "off"
	p.Pattern, err = pattern.Find("lead")
	rig.Must(t, err)
	err = p.fillSeats(t.Context(), &o, "Plan it")
	if told := strings.Join(p.Warnings, " "); err == nil || !strings.Contains(told, "agy has no switch for its web tools, so it is left out") {
		t.Errorf("got %v, and the warnings %q", err, told)
	}
}
