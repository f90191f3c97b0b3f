package secret

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"council/internal/lazy"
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

var jsonString = lazy.Regexp(`"(?:[^"\\]|\\.)*"`)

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
	if !strings.Contains(patch, "diff --git ") {
		return Masked(patch)
	}
	var b strings.Builder
	done := 0
	for _, m := range filePatch().FindAllStringSubmatchIndex(patch, -1) {
		name, body := StricterName(patch[m[2]:m[3]], patch[m[4]:m[5]]), patch[m[6]:m[7]]
		if strings.HasPrefix(body, "@@") {
			body = maskedHunks(name, body)
		} else if Named(name) {
			body = "GIT binary patch\n" + Marker + "\n"
		}
		b.WriteString(Masked(patch[done:m[6]]) + body)
		done = m[7]
	}
	return b.String() + Masked(patch[done:])
}

var (
	// filePatch matches a file's old and new name in a patch, and its hunks or its binary content.
	filePatch = lazy.Regexp(`(?m)^diff --git (.*?)"? "?b/(.+?)"?\n(?:(?:[^@d\n]|de|dis).*\n){1,9}?` +
		`(@@ .*\n(?:[-+ @\\].*\n?)*|GIT binary patch\n(?:(?:literal|delta) \d+\n(?:\S+\n)+\n?)+)`)
	// keyLine matches a full line of a PEM or OpenSSH key. A hunk, or its heading, may have one without the key's markers.
	keyLine = lazy.Regexp(`^[\s"'#]*([A-Za-z0-9+/]{70}|[A-Za-z0-9+/]{64})(?:\\n)?["',+\s]*$`)
)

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
		if m := keyLine().FindStringSubmatch(line); m != nil && mixedCase(m[1]) {
			line = strings.Replace(line, m[1], Marker, 1)
		}
		lines[i] = signs[i] + line
	}
	return strings.Join(lines, "\n")
}

// mixedCase tells base64 from a hexadecimal hash or a variable's name.
func mixedCase(word string) bool {
	return word != strings.ToLower(word) && word != strings.ToUpper(word)
}

// findPlain is find for a text without colour codes.
func findPlain(name, text string) (spans []span) {
	named, at := Named(name), 0
	for line := range strings.Lines(text) {
		spans = append(spans, shifted(inLine(name, line, named), at)...)
		at += len(line)
	}
	return append(spans, acrossLines(name, text)...)
}

var writtenOut = lazy.Regexp(`\\(?:[nrt]|u[[:xdigit:]]{4})`)

// blankEscapes puts spaces for the characters that are written as escapes, as in JSON. Their last letter would join the next word.
func blankEscapes(line string) string {
	return writtenOut().ReplaceAllStringFunc(line, func(escape string) string { return strings.Repeat(" ", len(escape)) })
}

// inLine applies the rules that need only one line. named means that it is from a file of secrets.
func inLine(name, line string, named bool) (spans []span) {
	if named {
		spans = values(line)
	}
	if hasToken(line) {
		spans = append(spans, gitleaks().inLine(name, line)...)
		if blanked := blankEscapes(line); blanked != line {
			spans = append(spans, gitleaks().inLine(name, blanked)...)
		}
	}
	if strings.Contains(line, "@") && strings.Contains(line, "://") {
		spans = append(spans, urlPasswords(line, named)...)
	}
	return spans
}

// acrossLines applies the rules that need the whole text.
func acrossLines(name, text string) (spans []span) {
	if name != "" {
		spans = gitleaks().inFile(name, text)
	}
	return append(spans, privateKeys(text)...)
}

// shifted returns spans of a part of a text that starts at offset, as spans of that text.
func shifted(spans []span, offset int) (moved []span) {
	for _, s := range spans {
		moved = append(moved, span{offset + s.from, offset + s.to})
	}
	return moved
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
