package page

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"council/internal/demo"
	"council/internal/pattern"
	"council/internal/rig/scripted"
	"council/internal/runs"
	"council/internal/verify"
)

// testdata is found before scripted.Main leaves the directory.
var testdata, _ = filepath.Abs("testdata")

func TestMain(m *testing.M) { scripted.Main(m) }

// render plays a pattern whose replies are full of markup that points at url.
func render(t *testing.T, name, url string) string {
	t.Helper()
	markup := strings.ReplaceAll(`<script>document.title="ran"</script> <img src="URL/a" onerror="document.title='ran'"> ![b](URL/b) `+
		`[c](javascript:alert(1)) <URL/d> <link rel=stylesheet href=URL/e> `, "URL", url)
	if name == "review" { // its replies are JSON
		markup = strings.ReplaceAll(markup, `"`, `\"`)
	}
	dir, _ := scripted.Create(t, "--pattern", name)
	r := (&scripted.Cast{Reply: func(voice int, prompt string) string {
		if strings.Contains(prompt, "You are the clerk") {
			return demo.Reply(voice, prompt)
		}
		return strings.NewReplacer("Memcached", "Memcached "+markup, "Stale reads", markup, "expiry.", markup, "cache.conf", markup).
			Replace(demo.Reply(voice, prompt))
	}}).Drive(t, dir, nil)
	html, err := Render(r, verify.Run(dir, ""))
	scripted.Must(t, err)
	return string(html)
}

func TestEveryPatternsPageIsInertAndLinked(t *testing.T) {
	for _, name := range pattern.Names() {
		html := render(t, name, "http://127.0.0.1:1")
		active := regexp.MustCompile(`<(script|img|link rel=s|iframe)|href="[^#d]`).FindString(html)
		if active != "" || !strings.Contains(html, "&lt;script&gt;") {
			t.Errorf("%s: markup is active (%q), or was dropped", name, active)
		}
		links := regexp.MustCompile(`href="#([^"]*)"`).FindAllStringSubmatch(html, -1)
		for _, link := range links {
			if strings.Count(html, ` id="`+link[1]+`"`) != 1 {
				t.Errorf("%s: %s leads nowhere", name, link[1])
			}
		}
		opens := map[bool]string{false: ` id="answer">`, true: ` id="findings">`}[name == "review"]
		_, first, _ := strings.Cut(html, "<section")
		if len(links) == 0 || !strings.HasPrefix(first, opens) || !strings.Contains(html, ">The records are intact<") {
			t.Errorf("%s: %d links, and the page opens with %.40s", name, len(links), first)
		}
	}
}

// stored opens a run that had a real model in each seat. Its prompts and private/ are left out.
func stored(t *testing.T, name string) *runs.Run {
	t.Helper()
	r, err := runs.Read(filepath.Join(testdata, name))
	scripted.Must(t, err)
	return r
}

func pageOf(t *testing.T, r *runs.Run, checks ...verify.Check) string {
	t.Helper()
	html, err := Render(r, checks)
	scripted.Must(t, err)
	return string(html)
}

func TestTheTopFollowsTheResult(t *testing.T) {
	rejecting := func(voice int, prompt string) string {
		return strings.ReplaceAll(demo.Reply(voice, prompt), "VOTE: APPROVED", "VOTE: REJECTED")
	}
	for _, c := range []struct {
		name  string
		flags []string
		cast  *scripted.Cast
		want  []string
	}{
		{"agreed", nil, &scripted.Cast{}, []string{`<body class="good">`, "<strong>Agreed<", "Nobody objects"}},
		{"split", []string{"--rounds=1"},
			&scripted.Cast{Reply: rejecting, Answer: map[string]string{"round-limit": "stop", "stalled": "stop"}},
			[]string{`<body class="bad">`, "<strong>No consensus<", "which was not agreed", `href="#dissent"`}},
		{"check", []string{"--pattern=collaborate", "--check=false"}, &scripted.Cast{}, []string{`<body class="bad">`, "The check fails"}},
	} {
		dir, _ := scripted.Create(t, c.flags...)
		html := pageOf(t, c.cast.Drive(t, dir, nil))
		top, _, _ := strings.Cut(html, "</header>")
		for _, want := range c.want {
			if !strings.Contains(top, want) {
				t.Errorf("%s: the top lacks %s", c.name, want)
			}
		}
	}
	top, _, _ := strings.Cut(pageOf(t, stored(t, "colo"), verify.Check{Name: "files", Result: verify.Failed}), "</header>")
	if !strings.Contains(top, "The records are not intact") {
		t.Error("the top is silent about damaged records")
	}
}

func TestNoPathOfTheSender(t *testing.T) {
	elsewhere := t.TempDir()
	artifact := filepath.Join(elsewhere, "notes.txt")
	scripted.Must(t, os.WriteFile(artifact, []byte("a note\n"), 0o600))
	for _, name := range pattern.Names() {
		dir, project := scripted.Create(t, "--pattern", name, "--artifact", artifact)
		for _, args := range []string{"init -q", "-c user.name=test -c user.email=test@example.invalid commit -q --allow-empty -m start"} {
			scripted.Must(t, exec.Command("git", append([]string{"-C", project}, strings.Fields(args)...)...).Run())
		}
		html := pageOf(t, (&scripted.Cast{}).Drive(t, dir, nil), verify.Run(dir, "")...)
		if name == "collaborate" && !strings.Contains(html, "The changes are in [worktree]") {
			t.Error("the worktree is not named")
		}
		for _, path := range []string{dir, project, elsewhere, filepath.Dir(filepath.Dir(elsewhere)) + "/scripted-"} {
			if at := strings.Index(html, path); at >= 0 {
				t.Errorf("%s: the page has %s", name, html[at-40:at+len(path)])
			}
		}
		if !strings.Contains(html, "…/notes.txt") {
			t.Errorf("%s: the artifact has lost its name", name)
		}
	}
	hide := hider(map[string]string{"/home/al": "~", "/home/al/app-run": "[worktree]", "/app": "[project]"})
	if got := hide("/home/al/x /home/alice a/home/al/app-run/y src/app /app."); got != "~/x /home/alice a[worktree]/y src/app [project]." {
		t.Errorf("got %s", got)
	}
}

func TestALongQuestionIsWholeBehindItsOpening(t *testing.T) {
	dir, _ := scripted.CreateFor(t, strings.Repeat("Which cache? ", 80)+"The end.")
	top, _, _ := strings.Cut(pageOf(t, (&scripted.Cast{}).Drive(t, dir, nil)), "</header>")
	if !regexp.MustCompile(`(Which|cache\?) …</h1>(?s:.*)The end\.(?s:.*)class="print(?s:.*)The end\.`).MatchString(top) {
		t.Errorf("the top is %s", top)
	}
}

func TestLanguage(t *testing.T) {
	for text, want := range map[string]string{
		"Is it safe to run VACUUM FULL on the table named 注文?": "en", "SQL Serverの夜間バッチが遅い。": "ja", "我们应该迁移 Django 吗？": "zh",
		"Redis를 써야 할까요?": "ko", "Sollen wir die Datenbank mit einem Cache entlasten?": "de", "Нужен ли нам Redis?": "ru", "": "en",
	} {
		if got := language(text); got != want {
			t.Errorf("%s is %s", text, got)
		}
	}
}

func TestNoPathOfAnImageALongLogOrASkippedFile(t *testing.T) {
	const image = "\x89PNG\r\n\x1a\n\x00\x00"
	for _, c := range []struct {
		artifact string
		files    map[string]string
	}{
		{"shot.png", map[string]string{"shot.png": image}},
		{"a\u3000b/shot.png", map[string]string{"a\u3000b/shot.png": image}},
		{"long.log", map[string]string{"long.log": strings.Repeat("\xff a line\n", 9000)}},
		{".", map[string]string{"sub/notes.txt": "a note\n", ".hidden": "x"}},
	} {
		folder := filepath.Join(t.TempDir(), "acme")
		for name, text := range c.files {
			scripted.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o700))
			scripted.Must(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
		}
		dir, _ := scripted.Create(t, "--pattern=opinion", "--artifact", filepath.Join(folder, c.artifact))
		holds(t, "the page with "+c.artifact, pageOf(t, (&scripted.Cast{}).Drive(t, dir, nil)), `!acme`, `…/`)
	}
}

func TestAnUnclosedFenceInTheQuestionDoesNotHideTheLanguage(t *testing.T) {
	dir, _ := scripted.CreateFor(t, "Why?\n```\npanic: it is the end")
	r := (&scripted.Cast{}).Drive(t, dir, nil)
	r.Outcome = stored(t, "batch").Outcome
	holds(t, "the page", pageOf(t, r), `<html lang="ja">`)
}

func TestAnOpinionShowsEachAnswerOnce(t *testing.T) {
	dir, _ := scripted.Create(t, "--pattern=opinion")
	holds(t, "the page", pageOf(t, (&scripted.Cast{}).Drive(t, dir, nil)), `Each in full`, `!id="alone"`)
}

func TestAPlanWithNoRecommendationIsPrintedWhole(t *testing.T) {
	r := stored(t, "colo")
	holds(t, "the page", pageOf(t, r), `<details><summary lang="en">Its whole answer`)
	r.Fusion.Agreed, r.Fusion.Diverged = nil, nil
	holds(t, "the page", pageOf(t, r), `<details class="evidence"><summary lang="en">Its whole answer`)
}
