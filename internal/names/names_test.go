package names

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"council/internal/inert"
)

func TestTopic(t *testing.T) {
	for task, want := range map[string]string{
		"Which cache should we put in front of our Postgres database?":                                 "cache",
		"We are a 9-person SaaS on Postgres. We need background jobs: webhooks with retries, no cron.": "jobs",
		"Seed-stage startup, 14 months of runway. For authentication and SSO: Keycloak or Cognito?":    "auth",
		"Python 单体，CTO 想用 Go 微服务完全重写。":                                                                 "architecture",
		"我们该用Redis吗？":                            "cache",
		"サーバーMySQLでいい？":                          "database",
		"Welche Datenbank sollen wir nehmen?":    "database",
		"Three of us met before. Who was right?": "task",
		"Is the carpet a capital idea?":          "task",
		"\xff":                                   "task",
	} {
		if got := Topic(task); got != want {
			t.Errorf("Topic(%q) = %s, want %s", task, got, want)
		}
	}
}

func draw(topic, task string, seed uint64) []string {
	return Pseudonyms(topic, task, rand.New(rand.NewPCG(seed, 0)))
}

func TestEveryDomainHasSignsThatMatchAndNamesThatDiffer(t *testing.T) {
	for _, d := range append([]domain{unknown}, domains...) {
		slugs := map[string]bool{}
		for _, name := range draw(d.topic, "", 1) {
			theme, _, _ := strings.Cut(name, " ")
			if slugs[inert.Slug(name)] = true; vendor().MatchString(name) || !slices.Contains(strings.Fields(d.themes), theme) {
				t.Errorf("%s: %s", d.topic, name)
			}
		}
		if len(slugs) != 32 {
			t.Errorf("%s has %d names", d.topic, len(slugs))
		}
		for sign := range strings.SplitSeq(d.signs, ", ") {
			if d != unknown && tell(sign) == unknown {
				t.Errorf("%s: %q tells nothing", d.topic, sign)
			}
		}
	}
}

func TestAGivenTopicThemesTheNames(t *testing.T) {
	for topic, want := range map[string]string{
		"beekeeping": "Beekeeping ", "养蜂": "养蜂 ", "redis": "Cache ", "": "Cache ", "claude-or-not": "Cache ", "far-too-long-to-be-a-first-name": "Cache ",
	} {
		if got := draw(topic, "Which cache?", 1)[0]; !strings.HasPrefix(got, want) {
			t.Errorf("%q: %s", topic, got)
		}
	}
}
