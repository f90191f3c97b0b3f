package secret

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"github.com/zricethezav/gitleaks/v8/config"

	"council/internal/lazy"
)

// A ruleSet is gitleaks' default rules. Its own scanner compiles them all at once and brings in many libraries,
// so council reads only the rules, and compiles one when a line has its keyword.
type ruleSet struct {
	Allowlist allowlist
	Rules     []*rule
}

type rule struct {
	ID          string
	Regex, Path pattern
	SecretGroup int
	Entropy     float64
	Keywords    []string
	Allowlists  []allowlist
}

// An allowlist names matches that are no secrets.
type allowlist struct {
	RegexTarget string
	Regexes     []pattern
	Paths       []pattern // lock files and the like, which are exempt from the generic rule alone
	StopWords   []string
	Condition   string // AND if it holds only in some files
}

// A pattern is a regular expression that is compiled on first use.
type pattern struct{ get func() *regexp.Regexp }

func (p *pattern) UnmarshalText(text []byte) error {
	p.get = lazy.Regexp(string(text))
	return nil
}

var gitleaks = sync.OnceValue(func() (set ruleSet) {
	if err := toml.Unmarshal([]byte(config.DefaultConfig), &set); err != nil {
		panic(err) // it is part of the program, and a test reads it
	}
	// privateKeys finds private keys, without masking whatever stands between two markers.
	set.Rules = slices.DeleteFunc(set.Rules, func(r *rule) bool { return r.Regex.get == nil || r.ID == "private-key" })
	return set
})

// inLine applies the rules that hold in any file.
func (set ruleSet) inLine(name, line string) (spans []span) {
	lower := strings.ToLower(line)
	for _, r := range set.Rules {
		if r.Path.get == nil && containsAny(lower, r.Keywords) && (r.ID != "generic-api-key" || !matchesAny(set.Allowlist.Paths, name)) {
			spans = append(spans, r.find(line, set.Allowlist)...)
		}
	}
	return spans
}

// inFile applies the rules for one type of file, which may span lines.
func (set ruleSet) inFile(name, text string) (spans []span) {
	for _, r := range set.Rules {
		if r.Path.get != nil && r.Path.get().MatchString(name) && containsAny(strings.ToLower(text), r.Keywords) {
			spans = append(spans, r.find(text, set.Allowlist)...)
		}
	}
	return spans
}

func (r *rule) find(text string, global allowlist) (spans []span) {
	for _, m := range r.Regex.get().FindAllStringSubmatchIndex(text, -1) {
		s := r.secret(m)
		s.from += strings.LastIndexAny(text[s.from:s.to], " \t\n") + 1 // a few rules take in the label
		key, match := text[s.from:s.to], text[m[0]:m[1]]
		allows := func(a allowlist) bool { return a.allows(key, match, text) }
		if key != "" && entropy(key) > r.Entropy && !allows(global) && !slices.ContainsFunc(r.Allowlists, allows) {
			spans = append(spans, s)
		}
	}
	return spans
}

// secret picks the rule's group of a match, or else the first that matched, or else all of it.
func (r *rule) secret(m []int) span {
	for group := max(r.SecretGroup, 1); 2*group < len(m); group++ {
		if m[2*group] < m[2*group+1] {
			return span{m[2*group], m[2*group+1]}
		}
	}
	return span{m[0], m[1]}
}

func (a allowlist) allows(key, match, line string) bool {
	target := map[string]string{"": key, "match": match, "line": line}[a.RegexTarget]
	return a.Condition != "AND" && (containsAny(strings.ToLower(key), a.StopWords) || matchesAny(a.Regexes, target))
}

func matchesAny(patterns []pattern, text string) bool {
	return slices.ContainsFunc(patterns, func(p pattern) bool { return p.get().MatchString(text) })
}

func containsAny(text string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

// entropy is Shannon's, in bits to a byte.
func entropy(text string) (bits float64) {
	var counts [256]float64
	for i := range len(text) {
		counts[text[i]]++
	}
	for _, n := range counts {
		if p := n / float64(len(text)); n > 0 {
			bits -= p * math.Log2(p)
		}
	}
	return bits
}
