package launch

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"council/internal/config"
	"council/internal/rig"
)

func TestRecommendations(t *testing.T) {
	const details = " style=caveman:full web=on criteria="
	for _, c := range []struct{ task, flags, installed, want string }{
		{"Which cache?", "", "claude codex agy gemini",
			"pattern=council agents=claude,codex,agy mode=read-only rounds=3 context=neutral" + details},
		{"Is Redis faster than Memcached?", "", "claude", "pattern=debate agents=claude,claude rounds=3 context=neutral" + details},
		{"Should we use Redis or Memcached?", "--rounds=1 --mode=read-only", "", "pattern=council context=neutral" + details},
		{"Monorepos are a mistake.", "--web=off --style=plain --criteria=x", "", "pattern=debate rounds=3 context=neutral"},
		{"Can you fix the login bug?", "--agents=a,b", "", "pattern=council mode=edit rounds=3 context=repo" + details},
		{"Why is this codebase slow?", "--pattern=opinion", "claude codex", "agents=claude,codex context=repo" + details},
		{"Why is launch.go slow?", "--pattern=tracks", "", "rounds=5 context=repo" + details},
		{"Add a cache", "--pattern=collaborate --agents=a,b", "", "architect=a rounds=3 context=repo" + details},
		{"Is it safe?", "--personas=DBA", "", "context=neutral" + details},
	} {
		f := pflag.NewFlagSet("", pflag.PanicOnError)
		o := config.Bind(f)
		_ = f.Parse(strings.Fields(c.flags))
		var got []string
		for _, q := range Questions(o, c.task, strings.Fields(c.installed)) {
			got = append(got, q.Flag+"="+q.Options[0].Value)
			if len(q.Options) < 2 || len(q.Options) > 4 || q.Reason == "" || q.Options[len(q.Options)-1].TradeOff == "" {
				t.Errorf("%q: %+v", c.task, q)
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%q %s:\n got %s\nwant %s", c.task, c.flags, strings.Join(got, " "), c.want)
		}
	}
}

func TestTheOffer(t *testing.T) {
	for _, c := range []struct{ task, flags, installed, line, alike string }{
		{"Which cache?", "", "claude agy gemini opencode grok", "council · claude, agy, grok · context neutral · web on · read-only", ""},
		{"Which cache?", "", "agy gemini", "", "2 of the 2 seats have models from Google"},
		{"Fix the login", "", "claude", "council · claude, claude · context repo · web on · writes in a worktree, once you consent", "Every"},
		{"Fix it", "--in-place", "claude codex", "council · claude, codex · context repo · web on · edits your files, once you consent", ""},
		{"Look", "--pattern=review", "claude codex", "review · claude, codex, claude · context repo · web off · read-only", "2 of the 3"},
		{"Why?", "--agents=claude,pi:anthropic/claude-x", "", "", "2 of the 2 seats have models from Anthropic"},
		{"Why?", "--agents=ollama:qwen3,ollama:llama3", "", "", ""},
	} {
		f := pflag.NewFlagSet("", pflag.PanicOnError)
		o := config.Bind(f)
		_ = f.Parse(strings.Fields(c.flags))
		offer, err := Recommend(*o, c.task, strings.Fields(c.installed))
		alike := strings.HasPrefix(offer.Alike, c.alike) && (c.alike == "") == (offer.Alike == "")
		if err != nil || c.line != "" && offer.Line != c.line || !alike {
			t.Errorf("%+v: got %q, %q, %v", c, offer.Line, offer.Alike, err)
		}
		if o.IsSet("web") || !offer.Options.IsSet("web") {
			t.Errorf("%+v: the recommendations belong in the offer, and only there", c)
		}
	}
}

func TestOnlyTheUsersOwnWordsAboutTheProjectShareIt(t *testing.T) {
	dir := rig.Project(t, "git init -q; echo 'func loadConfig() {}' >a.go")
	for task, want := range map[string]string{
		"Rewrite this email more politely": "neutral", "Convert 5 miles to km": "neutral", "Fix loadConf": "neutral",
		"Fix a.go": "repo", "Rename loadConfig": "repo", "Add a cache to this project": "repo",

		"Why does `a.go` fail?\n```\npanic\n```":                 "repo",
		"```\n@@ -1 +1 @@\n+x\n```\nDoes it suit this codebase?": "repo",
		"\n    Why is this codebase slow?\n":                     "repo",
		"Is it right?\n@@ -1 +1 @@\n+// open the repository":     "neutral",
		"Is it right?\n--- a.go\n+++ a.go\n@@ -1 +1 @@\n+x":      "neutral",
		"What does this code do?\n~~~\nx\n~~~":                   "neutral",
		"- What does this code do?\n  ```\n  x\n  ```":           "neutral",
		"What does this code do?\n\n    // the repository":       "neutral",
		"What does this code do?\n\tx = 1":                       "neutral",
	} {
		o := config.Defaults()
		o.Dir = dir
		if takeContext(&o, task, false); o.Context != want {
			t.Errorf("%q: %s, want %s", task, o.Context, want)
		}
	}
}

func TestAnOfferWithoutTheWebHasNoSeatThatKeepsIt(t *testing.T) {
	const ofPull = "council · claude, codex · context neutral · web off · read-only"
	const ofReview = "review · claude, codex, claude · context repo · web off · read-only"
	for _, c := range []struct{ task, flags, config, line string }{
		{"Which design?", "--pr=7", "", ofPull},
		{"Which design?", "--pr=7", "web = 'on'", ofPull},
		{"Which design?", "", "web = 'off'", ofPull},
		{"Which design?", "--pr=7 --web=on", "", "council · claude, codex, agy · context neutral · web on · read-only"},
		{"Review my branch", "", "", ofReview},
		{"Review my branch", "", "web = 'on'", ofReview},
	} {
		f := pflag.NewFlagSet("", pflag.PanicOnError)
		o, file := config.Bind(f), filepath.Join(t.TempDir(), "config.toml")
		rig.Must(t, f.Parse(strings.Fields(c.flags)), os.WriteFile(file, []byte(c.config), 0o600), o.Load(file))
		if offer, err := Recommend(*o, c.task, []string{"claude", "codex", "agy"}); err != nil || offer.Line != c.line {
			t.Errorf("%+v: got %q, %v", c, offer.Line, err)
		}
	}
}
