package page

import (
	"regexp"
	"strings"
	"testing"

	"council/internal/demo"
	"council/internal/pattern"
	"council/internal/rig/scripted"
	"council/internal/verify"
)

func TestMain(m *testing.M) { scripted.Main(m) }

// render plays a pattern whose replies are full of markup that points at url.
func render(t *testing.T, name, url string) string {
	t.Helper()
	markup := strings.ReplaceAll(`<script>document.title="ran"</script> <img src="URL/a" onerror="document.title='ran'"> ![b](URL/b) [c](javascript:alert(1)) <URL/d> <link rel=stylesheet href=URL/e> `, "URL", url)
	dir, _ := scripted.Create(t, "--pattern", name)
	r := (&scripted.Cast{Reply: func(voice int, prompt string) string {
		if strings.Contains(prompt, "You are the clerk") {
			return demo.Reply(voice, prompt)
		}
		return strings.NewReplacer("Memcached", "Memcached "+markup, "Stale reads", markup, "expiry.", markup, "cache.conf", markup).Replace(demo.Reply(voice, prompt))
	}}).Drive(t, dir, nil)
	html, err := Render(r, verify.Run(dir, ""))
	scripted.Must(t, err)
	return string(html)
}

func TestEveryPatternsPageIsInertAndLinked(t *testing.T) {
	for _, name := range pattern.Names() {
		html := render(t, name, "http://127.0.0.1:1")
		if active := regexp.MustCompile(`<(script|img|link rel=s|iframe)|href="[^#d]`).FindString(html); active != "" || !strings.Contains(html, "&lt;script&gt;") {
			t.Errorf("%s: markup is active (%q), or was dropped", name, active)
		}
		links := regexp.MustCompile(`href="#(turn-[^"]*)"`).FindAllStringSubmatch(html, -1)
		for _, link := range links {
			if strings.Count(html, ` id="`+link[1]+`"`) != 1 {
				t.Errorf("%s: %s leads nowhere", name, link[1])
			}
		}
		if _, first, _ := strings.Cut(html, "<section"); len(links) == 0 || !strings.HasPrefix(first, ` class="answer">`) || !strings.Contains(html, ">verified<") {
			t.Errorf("%s: %d links, and the page opens with %.40s", name, len(links), first)
		}
	}
}

func TestMovesAndMotions(t *testing.T) {
	dir, _ := scripted.Create(t, "--protocol=1")
	r := (&scripted.Cast{Reply: func(voice int, prompt string) string {
		reply := demo.Reply(voice, prompt)
		if voice == 1 && strings.Contains(prompt, "ballot 1X") {
			reply = regexp.MustCompile(`D2: .*`).ReplaceAllString(reply, "D2: SYNTHESIZE expiry: 60 s, with jitter")
		}
		if strings.Contains(prompt, "ballot 2X") {
			reply = regexp.MustCompile(`D2: .*`).ReplaceAllString(reply, "D2: SWITCH c")
		}
		return reply
	}}).Drive(t, dir, nil)
	var lanes []string
	for _, l := range trace(r.Run).Grids[2].Lanes {
		lane := ""
		for _, s := range l.Stops[1:3] {
			lane += map[bool]string{true: "→"}[s.Moved] + s.Text
		}
		lanes = append(lanes, lane)
	}
	if got := strings.Join(lanes, " "); strings.Count(got, "→cc") != 1 || strings.Count(got, "→c") != 3 {
		t.Errorf("the picks on D2 moved as %s", got)
	}
	all := changes(r.Counts)
	if last := all[len(all)-1].Lines; len(last) != 2 || last[0].Class != "removed" || !strings.HasSuffix(last[1].Text, "with jitter") {
		t.Errorf("the last motion changed by %v", last)
	}
}
