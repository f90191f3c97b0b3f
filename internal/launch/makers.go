package launch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"council/internal/agent"
)

// makers lists who makes which models: by how a word of a model's name starts, and by the CLIs that use them by default.
var makers = []struct{ name, models, clis string }{
	{"Anthropic", "claude opus sonnet haiku", "claude"},
	{"OpenAI", "gpt chatgpt codex o1 o3 o4", "codex"},
	{"Google", "gemini gemma", "gemini agy"},
	{"xAI", "grok", "grok"},
	{"DeepSeek", "deepseek", ""},
	{"Alibaba", "qwen qwq", "qwen"},
	{"Meta", "llama codellama", ""},
	{"Mistral", "mistral mixtral codestral devstral", ""},
	{"Moonshot", "kimi", ""},
}

// maker says who made the model of a seat given as kind or kind:model, or "" if the names do not tell.
func maker(kinds map[string]agent.Kind, given string) string {
	name, model, _ := strings.Cut(strings.ToLower(given), ":")
	kind := kinds[name]
	words := strings.FieldsFunc(cmp.Or(model, strings.ToLower(kind.Model)), func(r rune) bool { return strings.ContainsRune("/-_.: ", r) })
	for _, m := range makers {
		for _, start := range strings.Fields(m.models) {
			if slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, start) }) {
				return m.name
			}
		}
	}
	for _, m := range makers {
		if slices.Contains(strings.Fields(m.clis), cmp.Or(kind.Extends, name)) {
			return m.name
		}
	}
	return ""
}

// byMaker orders kinds so that the first few differ most: one of each known maker, then those of no known maker, then the rest.
func byMaker(kinds map[string]agent.Kind, names []string) []string {
	var first, unknown, again []string
	seen := map[string]bool{}
	for _, name := range names {
		switch m := maker(kinds, name); {
		case m == "":
			unknown = append(unknown, name)
		case seen[m]:
			again = append(again, name)
		default:
			first, seen[m] = append(first, name), true
		}
	}
	return slices.Concat(first, unknown, again)
}

// alike says in a sentence which seats have models of one maker, or "" if none are known to. oneKind means that all are the same.
func alike(kinds map[string]agent.Kind, seats []string) (sentence string, oneKind bool) {
	count, kindNames, most := map[string]int{}, map[string]bool{}, ""
	var kind string
	for _, seat := range seats {
		kind, _, _ = strings.Cut(seat, ":")
		kindNames[kind] = true
		if m := maker(kinds, seat); m != "" {
			if count[m]++; count[m] > count[most] {
				most = m
			}
		}
	}
	switch n := count[most]; {
	case len(seats) > 1 && len(kindNames) == 1 && len(count) < 2:
		return "Every seat is " + kind + ", so they may share its blind spots.", true
	case n > 1:
		return fmt.Sprintf("%d of the %d seats have models from %s, so they may share blind spots.", n, len(seats), most), false
	}
	return "", false
}

func (p *Plan) warnOfOneMaker(kinds map[string]agent.Kind) {
	switch sentence, oneKind := alike(kinds, p.seatNames()); {
	case sentence == "" || p.Start.Scripted:
	case oneKind:
		p.warn(sentence, "One kind of agent holds every seat.")
	default:
		p.warn(sentence, "")
	}
}
