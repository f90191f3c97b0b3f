// Package names gives a run its topic and its seats their pseudonyms. Both come
// from a table of domains or from a topic that the user gave, and never from a
// word that the task merely has in it.
package names

import (
	"math/rand/v2"
	"strings"
	"unicode"
	"unicode/utf8"

	"council/internal/inert"
	"council/internal/lazy"
	"council/internal/markdown"
)

// Vendor is a pattern for the names of models, their makers and their CLIs.
const Vendor = `(?:claude|anthropic|chatgpt|gpt|openai|codex|gemini|google|antigravity|agy|grok|xai|cursor|opencode|copilot|llama|mistral|qwen|deepseek|kimi|opus|sonnet|haiku)`

// A pseudonym must not look like a claim about who sits there.
var vendor = lazy.Regexp(`(?i)` + Vendor)

const (
	opening      = 2000 // bytes of a task that are read; pasted material follows them
	longestTheme = 20   // characters, so that a pseudonym's slug keeps its last name
)

// Topic is the name of the task's domain, or "task" if that cannot be told.
func Topic(task string) string { return tell(task).topic }

// tell finds the domain with the most signs in text. Its own name counts twice,
// and the domain that is mentioned first gains one and wins a tie.
func tell(text string) domain {
	words := " " + strings.ReplaceAll(inert.FileName(spaced(text[:min(len(text), opening)])), "-", " ") + " "
	scores, first, earliest := make([]int, len(domains)), -1, len(words)
	for i, d := range domains {
		if i == len(domains)-1 && first >= 0 {
			break
		}
		for sign := range strings.SplitSeq(d.signs, ", ") {
			at := find(words, sign)
			if at < 0 {
				continue
			}
			if scores[i]++; sign == d.topic {
				scores[i]++
			}
			if at < earliest {
				first, earliest = i, at
			}
		}
	}
	if first < 0 {
		return unknown
	}
	scores[first]++
	best := first
	for i, score := range scores {
		if score > scores[best] {
			best = i
		}
	}
	return domains[best]
}

// spaced parts a word such as Redis from the Chinese or Japanese around it.
func spaced(text string) string {
	var b strings.Builder
	latin := false
	for _, r := range text {
		if latin != (r < utf8.RuneSelf) && (markdown.Unspaced(r) || !latin && endsUnspaced(b.String())) {
			b.WriteByte(' ')
		}
		b.WriteRune(r)
		latin = r < utf8.RuneSelf
	}
	return b.String()
}

func endsUnspaced(s string) bool {
	r, _ := utf8.DecodeLastRuneInString(s)
	return markdown.Unspaced(r) || r == 'ー'
}

func find(words, sign string) int {
	if strings.ContainsFunc(sign, markdown.Unspaced) {
		return strings.Index(words, sign)
	}
	if at := strings.Index(words, " "+sign+" "); at >= 0 {
		return at
	}
	return strings.Index(words, " "+sign+"s ")
}

// Pseudonyms draws 32 names, no two with one last name. They are themed on the
// topic's domain, or else on the topic itself, or else on the task's domain.
func Pseudonyms(topic, task string, rng *rand.Rand) []string {
	first, names := strings.Fields(themes(topic, task)), strings.Fields(creatures)
	for _, list := range [][]string{first, names} {
		rng.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
	}
	for i, creature := range names {
		names[i] = first[i%len(first)] + " " + creature
	}
	return names
}

func themes(topic, task string) string {
	for _, d := range domains {
		if d.topic == topic {
			return d.themes
		}
	}
	if d := tell(topic); d != unknown {
		return d.themes
	}
	own := []rune(inert.Slug(topic))
	if topic == unknown.topic || len(own) == 0 || len(own) > longestTheme || vendor().MatchString(topic) {
		return tell(task).themes
	}
	own[0] = unicode.ToUpper(own[0])
	return string(own)
}
