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
		"# Codex review\n- **Reviewer**: `Codex`\n- **审阅者**：`Codex`\n## RECOMMENDATION\ncodex: Use SQLite.\nEND-OF-PLAN",
		"**Claude's plan**\nUse Redis.", "# Review (GPT-5)\nFine.", "## Gemini 的评审意见\n可以。", "# Cache plan\nModel: Claude Opus 4.5\n## RISKS\nnone",
		"[Gemini] Use Redis.", "**Claude:** Use Redis.", "Use Redis.\n| Auteur | Mistral |\nMore.", "## Review by Codex\nFine.", "Ich bin Claude, und ich rate ab.",
		"ACK DRAFT r 3fa9c1\nレビュアー：Claude\nVOTE: APPROVED",
	} {
		if got := mask(signed); anyVendor().MatchString(got) || !strings.Contains(got, masked) {
			t.Errorf("mask(%q) = %q", signed, got)
		}
	}
	for _, subject := range []string{
		"OpenAI runs Redis.", "Use a model such as Claude for the summaries.", "As Google found, tails matter.",
		"## RECOMMENDATION\nGemini\nEND-OF-PLAN", "Candidates:\n- Claude\n- Codex", "```\nAs Claude, I\n```", "Open a cursor.",
		"## DETAILS\nClaude: best at prose.\nCodex: best at code.", "## KEY DECISIONS\n- model: Claude\n- reviewer tool: Codex\n- ttl: 60", "# Recommendation: Gemini\nIt is cheap.",
		"Use both.\n## Codex review\nIt is strict.", "## KEY DECISIONS\n- cursor: opaque\n- limit: 50", "## KEY DECISIONS\ncursor: opaque\nlimit: 50", "# Gemini pricing\nIt is low.",
		"## RECOMMENDATION\nGemini: it is the cheapest.\n## RISKS\nGemini may change its prices.",
	} {
		if got := mask(subject); got != subject {
			t.Errorf("mask(%q) = %q", subject, got)
		}
	}
}

func TestPseudonyms(t *testing.T) {
	firsts := map[string]bool{}
	for seed := range uint64(50) {
		names := Pseudonyms("", "Should Claude or Codex tune our Postgres cache?", seed)[:8]
		if firsts[names[0]] = true; len(slices.Compact(slices.Sorted(slices.Values(names)))) != 8 || anyVendor().MatchString(strings.Join(names, " ")) {
			t.Fatalf("seed %d: %q", seed, names)
		}
	}
	if len(firsts) < 15 {
		t.Errorf("the first seat had only %d names in 50 draws", len(firsts))
	}
}
