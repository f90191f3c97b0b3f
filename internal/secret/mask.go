package secret

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Marker stands in place of a key.
const Marker = "[secret masked]"

// A span is a range of bytes.
type span struct{ from, to int }

// Mask replaces each key in text with Marker, and returns the numbers of the lines that had one.
// Every line keeps its number. name is the file that text is from, or "".
func Mask(name, text string) (masked string, lines []int) {
	spans := find(name, text)
	if len(spans) == 0 {
		return text, nil
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Or(a.from-b.from, b.to-a.to) })
	var b strings.Builder
	done, line := 0, 1
	for _, s := range spans {
		if s.from >= done {
			line += strings.Count(text[done:s.from], "\n")
			b.WriteString(text[done:s.from] + Marker)
			lines = append(lines, line)
		}
		done = max(done, s.to)
	}
	return b.String() + text[done:], slices.Compact(lines)
}

// Masked is Mask for a text that is no file.
func Masked(text string) string {
	masked, _ := Mask("", text)
	return masked
}

var jsonString = lazy(`"(?:[^"\\]|\\.)*"`)

// MaskedJSON is Masked for each string of a JSON document.
func MaskedJSON(document string) string {
	return jsonString().ReplaceAllStringFunc(document, func(quoted string) string {
		text := gjson.Parse(quoted).String()
		if masked := Masked(text); masked != text {
			return string(gjson.AppendJSONString(nil, masked))
		}
		return quoted
	})
}

// MaskedPatch is Masked for a text that may hold a git patch, where the name of each file counts too.
func MaskedPatch(patch string) string {
	if !strings.Contains(patch, "\n@@ ") {
		return Masked(patch)
	}
	var b strings.Builder
	done := 0
	for _, m := range fileHunks().FindAllStringSubmatchIndex(patch, -1) {
		b.WriteString(Masked(patch[done:m[4]]) + maskedHunks(patch[m[2]:m[3]], patch[m[4]:m[5]]))
		done = m[5]
	}
	return b.String() + Masked(patch[done:])
}

// fileHunks matches a file's name in a patch, and its hunks.
var fileHunks = lazy(`(?m)^diff --git .* "?b/(.+?)"?\n(?:[^@\n].*\n){1,8}?(@@ .*\n(?:[-+ @\\].*\n?)*)`)

// maskedHunks masks each line without its sign, as the file has it.
func maskedHunks(name, hunks string) string {
	lines := strings.Split(hunks, "\n")
	signs := make([]string, len(lines))
	for i, line := range lines {
		width := min(len(line), 1)
		if end := strings.Index(line, " @@"); strings.HasPrefix(line, "@@ ") && end > 0 {
			width = end + len(" @@")
		} else if strings.HasPrefix(line, `\`) {
			width = len(line)
		}
		signs[i], lines[i] = line[:width], line[width:]
	}
	masked, _ := Mask(name, strings.Join(lines, "\n"))
	for i, line := range strings.Split(masked, "\n") {
		lines[i] = signs[i] + line
	}
	return strings.Join(lines, "\n")
}

// find returns where the keys in text are. No span crosses a line.
func find(name, text string) (spans []span) {
	named, at := Named(name), 0
	for line := range strings.Lines(text) {
		var found []span
		if named {
			found = values(line)
		}
		if hasToken(line) {
			found = append(found, gitleaks().inLine(name, line)...)
		}
		if strings.Contains(line, "@") && strings.Contains(line, "://") {
			found = append(found, urlPasswords(line)...)
		}
		for _, s := range found {
			spans = append(spans, span{at + s.from, at + s.to})
		}
		at += len(line)
	}
	if name != "" {
		spans = append(spans, gitleaks().inFile(name, text)...)
	}
	return append(spans, privateKeys(text)...)
}

// hasToken reports whether a line has a run of characters that could be a key: ten with a digit, or twenty letters.
// It spares most lines the rules, which are slow.
func hasToken(line string) bool {
	run, letters, digit := 0, 0, false
	for i := range len(line) {
		switch c := line[i]; {
		case c >= 'a' && c <= 'z', c >= 'A' && c <= 'Z':
			run, letters = run+1, letters+1
		case c >= '0' && c <= '9':
			run, digit = run+1, true
		case strings.IndexByte("+/=_.-~", c) >= 0:
			run, letters = run+1, 0
		default:
			run, letters, digit = 0, 0, false
		}
		if run >= 10 && digit || letters >= 20 {
			return true
		}
	}
	return false
}

var (
	keyBlock = lazy(`(?s)-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----(.*?)(?:-----END |\z)|Private-Lines: \d+(.*?)Private-MAC|` +
		`((?:[^\n]{0,8}[A-Za-z0-9+/=]+\r?\n)+)[^\n]{0,8}-----END [A-Z0-9 ]*PRIVATE KEY`)
	base64Run = lazy(`(?m)[A-Za-z0-9+/]{40,}={0,2}|^[A-Za-z0-9+/]+={0,2}\r?$`)
	// A password in an address counts unless it is a variable, or the host is a local or a made-up one.
	addressWithPassword = lazy(`\b[a-z][a-z0-9+]*://[^\s:/@]*:([^\s/@$<{%*\[][^\s/@]{2,})@([\w.-]+)`)
	harmlessHost        = lazy(`(?i)^([\w-]+|127\.[\d.]+|0\.0\.0\.0|(.+\.)?(example(\.\w+)?|test|invalid|localhost))$`)
	assignment          = lazy(`^[\s#;-]*(?:export\s+)?["']?([^\s"'=]+?)["']?\s*(?:=|:\s|:$|:")[\s"']*(.*?)["',\s]*$`)
	unlabelled          = lazy(`(?:^\s*|\bpassword\s+)(\S+)(?:\s*$|\s+(?:login|account)\b)`) // as in .pgpass and .netrc
	secretLabel         = lazy(`(?i)pass|pwd|secret|token|key|auth|cred|private|dsn|salt|cookie|session|webhook`)
	noValue             = lazy(`^\s*([#;].*|\[.*\]|-----.*|[\s{}\[\],|>-]*|\$\{?\w+\}?|\{\{.*\}\}|true|false)\s*$`)
)

// privateKeys finds the body of each private key, also where a hunk or a clipped log has only its start or its end.
// Only base64 is masked, so no code can hide between the two markers.
func privateKeys(text string) (spans []span) {
	if !strings.Contains(text, "PRIVATE KEY") && !strings.Contains(text, "Private-Lines") {
		return nil
	}
	for _, m := range keyBlock().FindAllStringSubmatchIndex(text, -1) {
		from, to := max(m[2], m[4], m[6]), max(m[3], m[5], m[7])
		var runs []span
		for _, run := range base64Run().FindAllStringIndex(text[from:to], -1) {
			if strings.HasSuffix(text[:from+run[0]], `\`) { // the n of an escaped line break
				run[0]++
			}
			runs = append(runs, span{from + run[0], from + len(strings.TrimRight(text[from:from+run[1]], "\r"))})
		}
		if len(runs) > 0 && runs[0].from-from < 120 { // after the marker and its headers; otherwise it is code that names the marker
			spans = append(spans, runs...)
		}
	}
	return spans
}

func urlPasswords(line string) (spans []span) {
	for _, m := range addressWithPassword().FindAllStringSubmatchIndex(line, -1) {
		password := strings.ToLower(line[m[2]:m[3]])
		if !harmlessHost().MatchString(line[m[4]:m[5]]) && password != "pass" && password != "password" {
			spans = append(spans, span{m[2], m[3]})
		}
	}
	return spans
}

// values finds what is secret in a line of a file of secrets, where a weak password counts too:
// a value with a telling label or the look of a key, or a line of one word.
func values(line string) []span {
	line = strings.TrimRight(line, "\r\n")
	m := assignment().FindStringSubmatchIndex(line)
	switch {
	case m == nil && !noValue().MatchString(line):
		if m = unlabelled().FindStringSubmatchIndex(line); m != nil {
			return []span{{m[2], m[3]}}
		}
		return nil
	case m == nil || noValue().MatchString(line[m[4]:m[5]]):
		return nil
	case secretLabel().MatchString(line[m[2]:m[3]]) || hasToken(line[m[4]:m[5]]):
		return []span{{m[4], m[5]}}
	}
	return nil
}
