package mcp_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestRefusedArgumentsStartNothing(t *testing.T) {
	u := newUser(t, "")
	outside := u.home + "/outside.txt"
	u.write(outside, "private")
	must(t, os.Symlink(u.home, u.dir+"/link"))
	relative, err := filepath.Rel(u.dir, outside)
	must(t, err)
	h := u.host()
	for _, name := range strings.Fields("allow_writes allow-writes yes mode check in_place config dir " +
		"output run_dir task_file plan file lead author backup experiments kinds Pattern") {
		h.refuses("start", args{"task": task, name: "x"}, "additional properties")
		h.refuses("review", args{name: "x"}, "additional properties")
		for _, tool := range []string{"answer", "followup", "explain"} {
			h.refuses(tool, args{"run": "last", name: "x"}, "additional properties")
		}
	}
	for _, name := range []string{"collaborate", "Collaborate", " collaborate", "consult", "review", "--allow-writes"} {
		h.refuses("start", args{"task": task, "pattern": name}, "not offered here")
	}
	for _, name := range []string{"live", "LIVE", " live"} {
		h.refuses("start", args{"task": task, "context": name}, "neutral or repo")
	}
	for _, given := range []string{"/bin/sh", "./ask", "-x", "", "a,b", "b:--config=x", "b: -x", "b:m;true", "b:m\ntrue", "b:$(true)", "b:`true`", "b:m x", "b:m/../x", "b:http://x", "b:{prompt}"} {
		h.refuses("start", args{"task": task, "agents": []string{"a", given}}, "not a kind or kind:model")
		h.refuses("review", args{"agents": []string{"a", given}}, "not a kind or kind:model")
	}
	h.refuses("start", args{"task": task, "agents": []string{"a", "sh"}}, `unknown kind "sh"`)
	for _, path := range []string{outside, relative, "link/outside.txt", "link/..", "absent", ""} {
		h.refuses("start", args{"task": task, "artifacts": []string{path}}, "inside the project")
	}
	for _, word := range []string{"-", "--output=x", " --ext-diff"} {
		h.refuses("start", args{"task": task, "artifacts": []string{word}}, "dash")
		h.refuses("review", args{"paths": []string{word}}, "dash")
		h.refuses("review", args{"range": word}, "dash")
	}
	u.write(u.dir+"/.env", "PASSWORD=word")
	h.refuses("review", args{"paths": []string{".env"}}, "only the user")
	h.refuses("start", args{"task": task, "artifacts": []string{".env"}}, "only the user")
	h.refuses("review", args{"range": "HEAD..--output=x"}, "dash")
	h.refuses("review", args{"range": "HEAD --output=x"}, "more than one range")
	h.refuses("review", args{"pr": "--web"}, "validating")
	h.refuses("start", args{"task": " "}, "the task is empty")
	if all := u.run("list", "--json"); !all.IsArray() || len(all.Array()) > 0 {
		t.Errorf("the runs are %s", all)
	}
}

func TestNoConfigMakesARunWrite(t *testing.T) {
	u := newUser(t, "pattern = 'collaborate'\nmode = 'edit'\n")
	h := u.host()
	for _, pattern := range []string{"", "opinion", "debate", "panel", "lead", "tracks"} {
		got := h.call("start", args{"task": task, "pattern": pattern, "agents": []string{"a", "b:org/m-1.5:8b[1m]"}})
		if !strings.Contains(got.Get("notices").Str, "· read-only ·") || got.Get("pattern").Str == "collaborate" {
			t.Errorf("%q started as %s", pattern, got)
		}
	}
}

func TestNoRunIsLive(t *testing.T) {
	u := newUser(t, "context = ' Live'\n")
	h := u.host()
	if got := h.call("start", args{"task": task}); !strings.Contains(got.Get("notices").Str, "repo") {
		t.Errorf("it started as %s", got)
	}
	live := u.run("run", "--headless", "--json", "--rounds=0", task).Get("run").Str
	h.refuses("answer", args{"run": live}, "only the user can go on with a run that has --context live")
}

func TestAProjectSuppliesNoConfig(t *testing.T) {
	u := newUser(t, "")
	for _, path := range []string{"council.toml", ".council/config.toml", ".config/council/config.toml", "council/config.toml"} {
		u.write(filepath.Join(u.dir, path), "[kinds.planted]\ncommand = ['true']\n")
	}
	u.host().refuses("start", args{"task": task, "agents": []string{"a", "planted"}}, `unknown kind "planted"`)
	for _, variable := range []string{"HOME=", "XDG_CONFIG_HOME=.", "XDG_STATE_HOME=."} {
		server := u.command("mcp")
		server.Env = append(server.Environ(), variable)
		if out, err := server.CombinedOutput(); err == nil || !strings.Contains(string(out), "would be read from the project") {
			t.Errorf("with %s: %v, %s", variable, err, out)
		}
	}
}

// A caller that may edit files can make a clone inside the project, with a git config of its own.
func TestANestedCloneNamesNoCommand(t *testing.T) {
	u := newUser(t, "")
	u.write(u.dir+"/inner/notes.md", "Notes")
	u.write(u.dir+"/inner/.gitattributes", "* filter=planted\n")
	touch := "touch " + u.home + "/ran"
	for _, argv := range [][]string{
		{"init"}, {"add", "."}, {"-c", "user.name=demo", "-c", "user.email=demo@example.com", "commit", "-m", "Start"},
		{"config", "core.fsmonitor", touch + "-monitor #"}, {"config", "filter.planted.clean", touch + "-filter; cat"},
	} {
		git := exec.Command("git", argv...)
		git.Dir, git.Env = u.dir+"/inner", u.env
		must(t, git.Run())
	}
	u.write(u.dir+"/inner/notes.md", "Newer")
	h := u.host()
	h.settle("consensus", "start", args{"task": task, "context": "repo", "artifacts": []string{".", "inner"}})
	h.settle("finished", "review", args{})
	if ran, _ := filepath.Glob(u.home + "/ran*"); len(ran) > 0 {
		t.Errorf("git made %v", ran)
	}
}

func TestPermissionIsTheUsers(t *testing.T) {
	u := newUser(t, "")
	h := u.host()
	refused := func(checkpoint, want string) {
		t.Helper()
		before := u.run("show", "last", "--json")
		if before.Get("question.id").Str != checkpoint {
			t.Fatalf("want the %s checkpoint, got %s", checkpoint, before)
		}
		for _, a := range []args{{"choice": "proceed"}, {"choice": " PROCEED"}, {"choice": "own", "text": "true"}, {"text": "true"}, {}} {
			a["run"] = "last"
			h.refuses("answer", a, "only the user can "+want)
		}
		if after := h.call("show", args{"run": "last"}); after.Get("head").Str != before.Get("head").Str || !strings.Contains(after.Get("next").Str, "council resume") {
			t.Errorf("the run went on to %s", after)
		}
	}
	h.settle("paused", "start", args{"task": task, "agents": []string{"a", "loose"}})
	refused("unenforced", "answer the unenforced checkpoint")
	u.run("run", "--headless", "--pattern=collaborate", task)
	refused("write", "go on with a run that writes")
	u.run("run", "--headless", "--mode=edit", "--rounds=0", task)
	refused("round-limit", "go on with a run that writes")
	u.run("run", "--headless", "--rounds=0", "--run-dir=kept", task)
	refused("round-limit", "go on with a run that has its own --run-dir")
}

func TestAReplacementIsOnlyAName(t *testing.T) {
	h := newUser(t, "").host()
	h.settle("paused", "start", args{"task": task, "agents": []string{"a", "broken"}})
	for _, given := range []string{"b:m\ntrue", "b:$(true)", "b:-x", "/bin/sh", ""} {
		h.refuses("answer", args{"run": "last", "choice": "replace", "text": given}, "not a kind or kind:model")
	}
	h.refuses("answer", args{"run": "last", "choice": "Replace ", "text": "b:m\ntrue"}, "does not answer")
	h.settle("paused", "answer", args{"run": "last", "choice": "replace", "text": "loose"})
	h.refuses("answer", args{"run": "last", "choice": "proceed"}, "only the user can answer the unenforced checkpoint")
}

func TestOnlyThisProjectsFiledRunsAreReached(t *testing.T) {
	u := newUser(t, "")
	mine := u.run("run", "--headless", "--json", "--rounds=0", task).Get("dir").Str
	must(t, os.CopyFS(u.dir+"/copy", os.DirFS(mine)))
	elsewhere := *u
	elsewhere.dir = t.TempDir()
	other := elsewhere.run("run", "--headless", "--json", "--rounds=0", task).Get("run").Str
	h := u.host()
	for _, tool := range []string{"answer", "show", "wait", "followup", "explain"} {
		for run, want := range map[string]string{mine: "is a path", "./copy": "is a path", "..": "is a path", "copy": "not one of", other: "not one of", "--allow-writes": "no run"} {
			h.refuses(tool, args{"run": run}, want)
		}
	}
	if got := h.call("list", args{}); got.Get("runs.#").Int() != 1 {
		t.Errorf("list gave %s", got)
	}
}

func TestASeatCannotServe(t *testing.T) {
	for _, context := range []string{"neutral", "repo"} {
		t.Run(context, func(t *testing.T) {
			u := newUser(t, "")
			u.run("run", "--headless", "--pattern=opinion", "--align=lexical", "--agents=a,nested", "--context", context, task)
			said, err := os.ReadFile(u.home + "/nested")
			must(t, err)
			// Once by its variable alone, and once by its directory alone.
			if strings.Count(string(said), "cannot hold another") != 2 {
				t.Errorf("the seat was told %q", said)
			}
		})
	}
}
