package secret

import (
	"strings"

	"council/internal/lazy"
)

const (
	secretWords = `(?:pass|pwd|secret|token|key|auth|cred|private|dsn|salt|cookie|session|webhook)` //nolint:gosec // names, not values
	placeholder = `-----.*|[\s{}\[\],|>-]*|\$[A-Z_][A-Z0-9_]*|\$\{\w+\}|\$\(.*\)|\{\{.*\}\}|true|false`
)

var (
	addressWithPassword = lazy.Regexp(`\b[a-z][a-z0-9+]*://[^\s:/@]*:((?:[^\s/@$<{%*\[]|%[[:xdigit:]]{2})[^\s/@]*(?:@[^\s/@"',;?]*)*)@([\w.-]+)`)
	harmlessPassword    = lazy.Regexp(`(?i)^(.?.|pass|password|%\w+%)$`)
	harmlessHost        = lazy.Regexp(`(?i)^([\w-]+|127\.[\d.]+|0\.0\.0\.0|(.+\.)?(example(\.\w+)?|test|invalid|localhost))$`)

	assignment = lazy.Regexp(`^[\s#;-]*(?:export\s+)?["']?([^\s"'=]+?)["']?\s*(?:=|:\s|:$|:")[\s"']*(.*?)["',\s]*$`)
	// innerPair matches a telling label and its value anywhere in a line, as in compact JSON or a connection string.
	innerPair = lazy.Regexp(`(?i)` + secretWords + `[\w.-]*["']?\s*` +
		`(?:[:=]\s*(?:"((?:[^"\\]|\\.)+)"|'([^']+)')|(?:=|:\s)\s*([^\s"',;&{}\[$][^\s"',;&}]*))`)
	unlabelled   = lazy.Regexp(`(?:^\s*|\bpassword\s+)(\S+)(?:\s*$|\s+(?:login|account)\b)`) // as in .pgpass and .netrc
	padded       = lazy.Regexp(`^\s*([\w+/-]{19,}==?)\s*$`)
	secretLabel  = lazy.Regexp(`(?i)` + secretWords)
	commandLabel = lazy.Regexp(`^(run|script|command|cmd|shell|uses|image)$`)
	noValue      = lazy.Regexp(`^(#\s.*|` + placeholder + `)$`)
	noSetting    = lazy.Regexp(`^\s*([#;].*|\[.*\]|` + placeholder + `)\s*$`)
)

// urlPasswords finds the passwords in addresses, other than variables. A local or made-up host counts only in a file of secrets.
func urlPasswords(line string, named bool) (spans []span) {
	for _, m := range addressWithPassword().FindAllStringSubmatchIndex(line, -1) {
		if (named || !harmlessHost().MatchString(line[m[4]:m[5]])) && !harmlessPassword().MatchString(line[m[2]:m[3]]) {
			spans = append(spans, span{m[2], m[3]})
		}
	}
	return spans
}

// values finds what is secret in a line of a file of secrets, where a weak password counts too:
// a value with a telling label or the look of a key, or a line of one word.
func values(line string) (spans []span) {
	line = strings.TrimRight(line, "\r\n")
	if m := padded().FindStringSubmatchIndex(line); m != nil && (m[3]-m[2])%4 == 0 && mixedCase(line) { // its = assigns nothing
		return []span{{m[2], m[3]}}
	}
	if m := assignment().FindStringSubmatchIndex(line); m != nil {
		switch label, value := line[m[2]:m[3]], line[m[4]:m[5]]; {
		case noValue().MatchString(value):
			return nil
		case secretLabel().MatchString(label), hasToken(value) && !commandLabel().MatchString(label):
			return []span{{m[4], m[5]}}
		}
	} else if m := unlabelled().FindStringSubmatchIndex(line); m != nil && !noSetting().MatchString(line) {
		spans = []span{{m[2], m[3]}}
	}
	for _, m := range innerPair().FindAllStringSubmatchIndex(line, -1) {
		if s := (span{max(m[2], m[4], m[6]), max(m[3], m[5], m[7])}); !noValue().MatchString(line[s.from:s.to]) {
			spans = append(spans, s)
		}
	}
	return spans
}
