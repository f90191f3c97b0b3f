package mcp_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"council/internal/rig/scripted"
)

func TestNoSpellingOfAPathSendsASecret(t *testing.T) {
	u := newUser(t, "")
	for _, name := range []string{".env", "prod.env", ".private/notes.txt"} {
		u.write(u.dir+"/"+name, "PASSWORD=hunter2")
	}
	u.write(u.dir+"/.git/info/exclude", ".env")
	must(t, errors.Join(os.Symlink(".private", u.dir+"/open"), os.Symlink(".env", u.dir+"/settings")))
	h := u.host()
	for _, path := range []string{"nosuch/../.env", "nosuch/../prod.env", "./.env", u.dir + "/.env", ".private/notes.txt"} {
		h.refuses("review", args{"paths": []string{path}}, "only the user can send")
	}
	for _, path := range []string{"settings", "open/notes.txt", "open/../prod.env"} {
		h.refuses("start", args{"task": task, "artifacts": []string{path}}, "only the user can send")
	}
	for _, path := range []string{".private", ".private/.", "open"} {
		h.refuses("start", args{"task": task, "artifacts": []string{path}}, "holds no text file")
	}
	// Git reads these as the file too. Whether or not they count as naming it, it is not sent.
	for _, path := range []string{":/prod.env", ":(literal)prod.env", "*.env"} {
		dir := h.try("review", args{"paths": []string{path, "cache.conf"}}).Get("structuredContent.dir").Str
		if dir == "" {
			continue
		}
		files, _ := filepath.Glob(dir + "/artifacts/*")
		diff, err := os.ReadFile(files[len(files)-1])
		if err != nil || !strings.Contains(string(diff), "cache.conf") || strings.Contains(string(diff), "hunter2") {
			t.Errorf("%s sent %s (%v)", path, diff, err)
		}
	}
}

func TestAFollowupIsNotRefusedForAPathThatItDoesNotRead(t *testing.T) {
	u := newUser(t, "")
	u.write(u.dir+"/.env", "PASSWORD=word")
	u.run("run", "--headless", "--pattern=opinion", "--path=.env", task)
	u.host().settle("finished", "followup", args{"run": "last", "text": "Why?"})
}

func TestAnOutdatedRunGoesOnUnderTheSameRules(t *testing.T) {
	u := newUser(t, "")
	u.write(u.dir+"/.env", "PASSWORD=word")
	git := exec.Command("sh", "-ec", `git -c user.name=demo -c user.email=demo@example.com stash -q; git rev-parse stash; git stash pop -q`)
	git.Dir, git.Env = u.dir, u.env
	loose, err := git.Output()
	must(t, err)
	h := u.host()
	for word, want := range map[string]string{".env": "only the user can send", "HEAD.." + string(loose[:12]): "no ref leads to"} {
		dir := u.run("review", "--json", word).Get("dir").Str
		scripted.CutAfter(t, dir, `"format":`)
		scripted.Outdate(t, dir)
		h.refuses("answer", args{"run": filepath.Base(dir)}, want)
		next := h.try("wait", args{"run": filepath.Base(dir)}).Get("structuredContent.next").Str
		if word != ".env" && !strings.Contains(next, want) {
			t.Errorf("the next step is %q", next)
		}
	}
}
