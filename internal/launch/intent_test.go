package launch

import (
	"strings"
	"testing"

	"council/internal/config"
	"council/internal/rig"
)

func TestWhichTasksAskForAReview(t *testing.T) {
	for want, tasks := range map[bool][]string{
		true: {
			"Review my branch before I merge it", "Can you review my changes?", "Please look over this PR", "review PR #12",
			"Code review", "Review my code",
			"Is my branch ready to merge?", "Any bugs in the last commit?", "I am done. Check what I changed",
			"Do a code review of the staged changes",
			"Review https://example.com/o/r/pull/7", "Review main...feature", "Audit the feature/login branch for races",
			"Review my uncommitted work",
			"Before I merge, review my branch", "Review this diff",
		},
		false: {
			"Review this design", "Review the migration", "Review our branch naming policy",
			"Should we require a review on every pull request?",
			"How do we review our change management process?", "Fix the bugs in my branch", "Review the proposed change to our pricing",
			"Review this diff:\n```\n-a\n+b\n```", "Review our PR strategy for the launch", "Which branch model should we use?",
		},
	} {
		for _, task := range tasks {
			o := config.Defaults()
			var asked []string
			for _, q := range Questions(&o, task, []string{"a", "b"}) {
				asked = append(asked, q.Flag+"="+q.Options[0].Value)
			}
			if got := strings.Join(asked, " ") == "pattern=review agents=a,b,a web=off"; got != want {
				t.Errorf("%q: asked %q", task, asked)
			}
		}
	}
}

func TestWhenTheProjectIsRecommended(t *testing.T) {
	dir := t.TempDir()
	rig.Shell(t, dir, `git init -q; mkdir -p docs src; echo x > docs/design.md; echo 'Use parseArgs() with PostgreSQL' > README.md
		printf '// For PostgreSQL (any version).\nfunc loadConfig() {}\nmax_retries = 3\n' > src/a.go`)
	for task, want := range map[string]string{
		"How does resume work in this repo?": "repo", "Is design.md sound?": "repo", "Is src/a.go sound?": "repo",
		"Why is loadConfig slow?": "repo", "Is `max_retries` too low?": "repo", "Ist docs/design.md stimmig?": "repo",
		"Sort a list, and show me the code": "neutral",
		"Is sign.md sound?":                 "neutral", "PostgreSQL or MySQL?": "neutral", "What does parseArgs() do in Node.js?": "neutral",
		"Check the latest changes in React 19 and tell me whether we should upgrade": "neutral",
	} {
		o := config.Defaults()
		o.Dir = dir
		if takeContext(&o, task, false); o.Context != want {
			t.Errorf("%q: %s, want %s", task, o.Context, want)
		}
	}
	t.Setenv("HOME", dir)
	o := config.Defaults()
	o.Dir = dir
	if takeContext(&o, "Is design.md sound in this repo?", false); o.Context != "neutral" {
		t.Error("the home directory is taken for a project")
	}
}

func TestWordsAboutSomethingElseShareNoFiles(t *testing.T) {
	dir := rig.Project(t, `echo x >outside.txt; mkdir p; cd p; git init -q; echo 'func loadConfig() {}' >a.go
		echo x | tee prod.env >build.log; echo '*.log' >.gitignore; ln -s ../outside.txt link.txt`)
	for _, c := range []struct{ task, artifact, want string }{
		{"What is " + dir + "/outside.txt for?", "", "neutral"},
		{"What is ../outside.txt for?", "", "neutral"},
		{"What is link.txt for?", "", "neutral"},
		{"What are prod.env and build.log for?", "", "neutral"},
		{"Compare ../outside.txt with " + dir + "/p/a.go", "", "repo"},
		{"What does this code do?", "../outside.txt", "neutral"},
		{"What does this code do?\n```\nloadConfig() // a.go\n```", "", "neutral"},
		{"Does it fit this repo?", "../outside.txt", "repo"},
		{"What does this code do?", "", "repo"},
	} {
		o := config.Defaults()
		o.Dir, o.Artifacts = dir+"/p", strings.Fields(c.artifact)
		if takeContext(&o, c.task, false); o.Context != c.want {
			t.Errorf("%+v: got %s", c, o.Context)
		}
	}
}
