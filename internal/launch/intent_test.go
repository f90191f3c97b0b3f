package launch

import (
	"fmt"
	"strings"
	"testing"

	"council/internal/config"
	"council/internal/demo"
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
			refused := new(Plan).checkChangeAttached(&o, task)
			if got := strings.Join(asked, " ") == "pattern=review agents=a,b web=on"; got != want || !want && refused != nil {
				t.Errorf("%q: asked %q, refused: %v", task, asked, refused)
			}
		}
	}
}

func TestAReviewIsOfWhatItsTaskNames(t *testing.T) {
	dir := t.TempDir()
	if err := demo.Change(dir); err != nil {
		t.Fatal(err)
	}
	rig.Shell(t, dir, "git branch fix/login; git checkout -qb mine")
	for task, want := range map[string]string{
		"Review my branch before I merge it":         "||false",
		"Review the mine branch":                     "||false",
		"Review PR #12":                              "12||false",
		"Review my staged changes":                   "||true",
		"Review the last commit":                     "|HEAD^!|false",
		"Review my last two commits":                 "|HEAD~2..HEAD|false",
		"Review main...fix/login.":                   "|main...fix/login|false",
		"Review the fix/login branch":                "|refs/heads/main...fix/login|false",
		"Review my branch against fix/login":         "|fix/login|false",
		"Review my changes, for the main branch too": "||false",
	} {
		o := config.Options{Dir: dir}
		Aim(&o, task)
		if got := fmt.Sprint(o.PR, "|", o.Diff, "|", o.Staged); got != want {
			t.Errorf("%q: got %s, want %s", task, got, want)
		}
	}
}
