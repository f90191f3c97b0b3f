package chamber

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"council/internal/form"
)

var (
	creatures = strings.Fields("Goblin Wrangler Gremlin Whisperer Pirate Wizard Badger Oracle Ferret Alchemist Walrus Bandit Pigeon Druid Otter Yeti")
	// A pseudonym drawn from the task's words must not look like a claim about who sits there.
	vendorWord = regexp.MustCompile(`(?i)^` + vendor + `$`)
)

// Pseudonyms draws n names themed on the task's words. Nothing about them depends on a seat's kind or place.
func Pseudonyms(task string, n int, seed uint64) []string {
	themes := slices.DeleteFunc(form.Keywords(task[:min(len(task), 2000)]), func(w string) bool {
		return len(w) < 4 || len(w) > 12 || vendorWord.MatchString(w) || strings.ContainsFunc(w, func(r rune) bool { return !unicode.IsLetter(r) || form.Unspaced(r) })
	})
	if len(themes) == 0 {
		themes = []string{"riddle"}
	}
	// After the first, only the longer words tend to name the domain.
	themes = slices.Concat(themes[:1], slices.DeleteFunc(themes[1:], func(w string) bool { return len(w) < 6 }))
	themes = themes[:min(len(themes), 4)]
	rng := Rand(seed, "pseudonyms")
	var names []string
	for _, i := range rng.Perm(len(creatures))[:n] {
		theme := []rune(themes[rng.IntN(len(themes))])
		names = append(names, string(unicode.ToUpper(theme[0]))+string(theme[1:])+" "+creatures[i])
	}
	return names
}

const (
	vendor = `(?:claude|anthropic|chatgpt|gpt|openai|codex|gemini|google|antigravity|agy|grok|xai|cursor|opencode|copilot|llama|mistral|qwen|deepseek|kimi|opus|sonnet|haiku)`
	model  = `[*_]*` + vendor + `(?:['’]s)?(?:[ -](?:` + vendor + `|code|cli|agent|pro|flash|mini|ai)|[ -]?v?\d[\w.]*)*\b[*_]*(?:\s*\([^)\n]{1,40}\))?`
	maker  = `(?:,? (?:an? (?:\w+ ){0,3}(?:model|assistant|ai|agent) )?(?:(?:made|created|trained|developed|built) )?(?:by|from) ` + model + `)?`
	masked = "[name removed]"
)

var (
	anyVendor = regexp.MustCompile(`(?i)` + vendor)
	// Each pattern has the words before the name, the name, and the words after it.
	selfNaming = []*regexp.Regexp{
		regexp.MustCompile(`(?i)(\bas (?:an? )?)(` + model + `(?: (?:model|assistant))?` + maker + `)(,? (?:I|my)\b)`),
		regexp.MustCompile(`(?i)(\b(?:I am|I['’]m|my name is) )(` + model + maker + `)(\s*(?:[,.;:!]|$|and\b|here\b))`),
		regexp.MustCompile(`(?i)(\b(?:I am|I['’]m|as) an? (?:\w+ ){0,3}(?:model|assistant|ai) (?:\w+ )?(?:by|from) )(` + model + `)()`),
		regexp.MustCompile(`(?i)^([^\pL]*(?:(?:hi|hello|hey)\W+)?)(` + model + `)( here[.,:!])`),
		regexp.MustCompile(`(?i)(\bI, )(` + model + `)(,)`),
		regexp.MustCompile(`(?i)(我是|作为)\s*(` + model + `)([，,。])`),
		regexp.MustCompile(`(?i)^([^\pL]*(?:(?:signed|regards|best regards|best|cheers|sincerely|author|co-authored-by)[*_]*[:,]|signed(?: by)?|(?:generated|written|prepared|answered) (?:by|with)|[—–~]|--)[\s*_\[]*)(` + model + maker + `\]?(?:\([^)]*\)|\s*<[^>]*>)?)([\s.*_]*)$`),
	}
	lastLine = regexp.MustCompile(`(?i)^([\s(—–-]*|model: )(` + model + maker + `)((?:, (?:\w+ )?(?:researcher|reviewer))?[\s.)]*)$`)
	listItem = regexp.MustCompile(`^\s*[-*+#]|[:：][\s*]*$`)
)

// mask removes signatures and self-introductions. A vendor named as subject matter stays.
func mask(reply string) string {
	lines := form.Lines(reply)
	var prose []int
	for i, l := range lines {
		if t := form.Plain(l.Text); t != "" && !strings.HasPrefix(t, "END-OF-") {
			prose = append(prose, i)
		}
	}
	var out strings.Builder
	for i, l := range lines {
		text := l.Text
		if !l.Literal && anyVendor.MatchString(text) {
			for _, re := range selfNaming {
				text = re.ReplaceAllString(text, "${1}"+masked+"${3}")
			}
			// A bare name is a signature only at the very end, and not as the value of a list or heading.
			if n := len(prose); n > 1 && i == prose[n-1] && (!listItem.MatchString(lines[prose[n-2]].Text) || i > prose[n-2]+1 && !strings.HasPrefix(lines[prose[n-2]].Text, "#")) {
				text = lastLine.ReplaceAllString(text, "${1}"+masked+"${3}")
			}
		}
		out.WriteString(text)
	}
	return out.String()
}
