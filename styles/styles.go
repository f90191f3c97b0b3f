// Package styles holds the style contracts that researchers write under, and
// checks replies against them. One shared style saves tokens and blurs each
// model's voice.
package styles

import (
	"fmt"
	"slices"
	"strings"

	"council/internal/form"
	"council/internal/lazy"
)

// A Style names a contract.
type Style string

// The styles, from the fullest prose to the tersest.
const (
	Plain Style = "plain"
	Lite  Style = "caveman:lite"
	Full  Style = "caveman:full"
	Ultra Style = "caveman:ultra"
)

// Parse reads a style's name. "caveman" alone is Full.
func Parse(name string) (Style, error) {
	if name == "caveman" {
		return Full, nil
	}
	if _, ok := levels[Style(name)]; !ok {
		return "", fmt.Errorf("unknown style %q: use caveman:full, caveman:lite, caveman:ultra or plain", name)
	}
	return Style(name), nil
}

var levels = map[Style]string{
	Plain: "Write clear, ordinary prose.",
	Lite:  "Write tersely and keep every fact. Drop filler, courtesies and hedges; keep whole sentences.",
	Full:  "Write tersely and keep every fact. Drop filler, courtesies, hedges and articles. Fragments are fine.",
	Ultra: "Say each fact once, in the fewest words. No filler, courtesies, hedges, articles or linking words.",
}

const exact = `Keep exact: headings, keywords, terminators, code, names, numbers, units, URLs, sources, and every negation (not, no, never).
Security warnings, irreversible actions and ordered steps may be in ordinary prose.
Reply in the language of the brief.`

func (s Style) words() string { return strings.Replace(string(s), ":", " ", 1) }

// Contract is the text that opens a researcher's first prompt. skill is the
// project's own caveman skill file, or empty; its body replaces the rules that
// ship here.
func (s Style) Contract(skill string) string {
	rules := levels[s] + "\n" + exact
	if body := afterFrontMatter(skill); body != "" && s != Plain {
		rules = body
	}
	return "STYLE CONTRACT (" + s.words() + ")\n" + rules
}

// Reminder is the line that stands for the contract in later prompts.
func (s Style) Reminder() string {
	return "STYLE: " + s.words() + ", same contract as round 1"
}

var frontMatter = lazy.Regexp(`(?s)\A\x{feff}?\s*---[ \t]*\r?\n(?:.*?\n)??---[ \t]*(?:\r?\n|\z)`)

func afterFrontMatter(skill string) string {
	return strings.TrimSpace(frontMatter().ReplaceAllString(skill, ""))
}

var (
	filler = lazy.Regexp(`\b(?:basically|actually|really|simply|certainly|of course|happy to|i think|i believe|it seems|perhaps|it is worth noting|please note|great question|hope this helps)\b`)
	fact   = lazy.Regexp("`[^`\n]+`|https?://[^\\s<>)\\]`]*[^\\s<>)\\]`.,;:]|\\d+(?:[.,]\\d+)*")
	listed = lazy.Regexp(`(?m)^\s*\d+[.)]\s`)
)

// Ignored reports whether reply clearly ignores the style. It judges English
// prose of some length only, and leaves code and quotations out.
func (s Style) Ignored(reply string) bool {
	if s == Plain {
		return false
	}
	var prose strings.Builder
	for _, l := range form.Lines(reply) {
		if !l.Literal {
			prose.WriteString(strings.ToLower(l.Text))
		}
	}
	words := strings.Fields(prose.String())
	if len(words) < 80 {
		return false
	}
	// "a" is left out: it is an option's letter, and a common word in other languages.
	articles := 0
	for _, w := range words {
		if w == "the" || w == "an" {
			articles++
		}
	}
	per100 := func(n int) int { return 100 * n / len(words) }
	return per100(len(filler().FindAllString(prose.String(), -1))) >= 2 || s != Lite && per100(articles) >= 5
}

// Lost returns the numbers, URLs and code spans of original that restated lacks.
func Lost(original, restated string) []string {
	kept := map[string]bool{}
	for _, f := range fact().FindAllString(restated, -1) {
		kept[f] = true
	}
	facts := fact().FindAllString(listed().ReplaceAllString(original, ""), -1)
	return slices.DeleteFunc(facts, func(f string) bool {
		seen := kept[f]
		kept[f] = true
		return seen
	})
}
