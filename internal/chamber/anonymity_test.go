package chamber

import (
	"slices"
	"strings"
	"testing"
)

func TestMask(t *testing.T) {
	for _, signed := range []string{
		"As Claude, I recommend Redis.", "I'm GPT-5, and I prefer Redis.", "As an AI model made by Anthropic, I cannot test it.",
		"Use Redis.\n\n— Claude Opus 4.5", "Use Redis.\n\nSigned: Gemini\nEND-OF-PLAN", "Use Redis.\n\n*Generated with Claude Code*",
		"Use Redis.\n\nCodex\nEND-OF-PLAN", "我是 Qwen，建议用 Redis。", "Claude here. Use Redis.",
		"Use Redis.\n\nModel: gpt-5-codex", "Use Redis.\n(Claude Sonnet 4.5)", "Use Redis.\n— Claude, anonymous researcher",
	} {
		if got := mask(signed); anyVendor.MatchString(got) || !strings.Contains(got, masked) {
			t.Errorf("mask(%q) = %q", signed, got)
		}
	}
	for _, subject := range []string{
		"OpenAI runs Redis.", "Use a model such as Claude for the summaries.", "As Google found, tails matter.",
		"## RECOMMENDATION\nGemini\nEND-OF-PLAN", "Candidates:\n- Claude\n- Codex", "```\nAs Claude, I\n```", "Open a cursor.",
	} {
		if got := mask(subject); got != subject {
			t.Errorf("mask(%q) = %q", subject, got)
		}
	}
}

func TestPseudonyms(t *testing.T) {
	firsts := map[string]bool{}
	for seed := range uint64(50) {
		names := Pseudonyms("Should Claude or Codex tune our Postgres cache?", 8, seed)
		if firsts[names[0]] = true; len(slices.Compact(slices.Sorted(slices.Values(names)))) != 8 || anyVendor.MatchString(strings.Join(names, " ")) {
			t.Fatalf("seed %d: %q", seed, names)
		}
	}
	if len(firsts) < 15 {
		t.Errorf("the first seat had only %d names in 50 draws", len(firsts))
	}
}
