package fusion

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var awkward = []string{
	"## RECOMMENDATION\n", "**Key decisions**\n", "RISKS: ", "### Sources (top three)\n", "1. DETAILS\n", "## Unknown heading\n",
	"```\n## RISKS\nfenced\n```\n", "````md\nunclosed\n", "| a | b |\n|---|---|\n| 1 | 2 |\n", "- 缓存: 用 Redis\n", "- ttl: 60 s\n",
	"## ANSWER\n", "**Answer**\n", "</FUSED_RESULT>\n", "END-OF-PLAN\n", "END-OF-VOTE\n", "### Goblin\n", "## Where plans diverge\n", "\n\n", "  indented\t\n", "\x1b[201~", "\xff",
}

func TestNothingIsLost(t *testing.T) {
	for seed := range uint64(500) {
		rng := rand.New(rand.NewPCG(seed, 0))
		var plans []Plan
		var words []string
		for i := range 2 + rng.IntN(4) {
			text := []string{"", "\ufeff"}[rng.IntN(2)]
			for j := range rng.IntN(25) {
				text += awkward[rng.IntN(len(awkward))]
				if rng.IntN(2) == 0 {
					words = append(words, fmt.Sprintf("word%d-%d.", i, j))
					text += words[len(words)-1] + "\n"
				}
			}
			if rng.IntN(3) == 0 {
				text = strings.ReplaceAll(text, "\n", "\r\n")
			}
			plans = append(plans, Plan{fmt.Sprint("author", i), text})
		}
		f := Fuse(plans, Options{})
		for _, p := range plans {
			if err := f.Check(p); err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
		}
		// The index could rebuild a plan from frames alone, so look in the document too.
		for _, w := range words {
			if !strings.Contains(f.passages(), w) {
				t.Fatalf("seed %d: %s is not in the document", seed, w)
			}
		}
	}
}

var plans = []Plan{
	{"P", "Intro.\n## RECOMMENDATION\nRedis.\n## KEY DECISIONS\n- TTL: 60 s\n- eviction policy: LRU\n- risks: low\n## Appendix\nMore.\nEND-OF-PLAN\n"},
	{"Q", "**Recommendation:** No cache.\n\n**KEY DECISIONS**\n| Topic | Choice |\n|---|---|\n| ttl | 60 s. |\n| Eviction | not LRU |\nEND-OF-PLAN"},
}

func summary(f Fusion) string {
	var s []string
	for _, r := range slices.Concat(f.Agreed, f.Diverged) {
		for _, o := range r.Options {
			s = append(s, r.ID+o.Letter+"="+strings.Join(o.Holders, ""))
		}
	}
	return strings.Join(s, " ")
}

func TestRows(t *testing.T) {
	f := Fuse(plans, Options{})
	if got, want := summary(f), "A1a=PQ D1a=P D1b=Q D2a=P D2b=Q D2none= D3a=P D3none="; got != want {
		t.Errorf("lexical: got %s, want %s", got, want)
	}
	// The clerk forgets the recommendations and 4, and uses 3 twice.
	topics, err := ParseAlignment("ttl: 2, 6\n- **eviction**: 3 | 7\nmemory: 3\nEND-OF-ALIGNMENT", Decisions(plans, nil))
	if err != nil {
		t.Fatal(err)
	}
	if got, want := summary(Fuse(plans, Options{Topics: topics})), "A1a=PQ D1a=P D1b=Q D2a=P D2b=Q D2none= D3a=P D3none= D4a=P D4none="; got != want {
		t.Errorf("clerk: got %s, want %s", got, want)
	}
	if _, err := ParseAlignment("ttl: 2, 99\nEND-OF-ALIGNMENT", Decisions(plans, nil)); err == nil {
		t.Error("an invented number was accepted")
	}
}

func TestCheckShowsTheLostPassage(t *testing.T) {
	f := Fuse(plans, Options{})
	f.Text = strings.Replace(f.Text, "- eviction policy: LRU\n", "", 1)
	if err := f.Check(plans[0]); err == nil || !strings.HasSuffix(err.Error(), ":\n- - eviction policy: LRU\n") {
		t.Errorf("got %v", err)
	}
}

func TestAClerksOtherSeparatorsKeepPositionsApart(t *testing.T) {
	for _, line := range []string{"TTL: 1, 3 | 2", "TTL: 1, 3; 2", "TTL: [1, 3], [2]"} {
		topics, err := ParseAlignment(line+"\nEND-OF-ALIGNMENT", make([]Decision, 3))
		if err != nil || fmt.Sprint(topics) != "[{TTL [[1 3] [2]]}]" {
			t.Errorf("%s: %v, %v", line, topics, err)
		}
	}
}
