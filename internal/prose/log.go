package prose

import (
	"encoding/json"
	"strings"
	"unicode"

	"council/internal/inert"
	"council/internal/lazy"
)

// bracketed matches the command that a CI runner obeys anywhere in a line of its log.
// A runner may compare strings as a language does, to which some characters are not there.
var bracketed = lazy.Regexp(`(#[\p{Cf}\pM]*#[\p{Cf}\pM]*(?i:vso)?)\[`)

func unseen(r rune) bool { return unicode.In(r, unicode.Cf, unicode.M) }

// command reports whether a line, without its indent, has the shape ::name::.
func command(line string) bool {
	rest, ok := strings.CutPrefix(strings.Join(strings.FieldsFunc(line, unseen), ""), "::")
	return ok && strings.Contains(rest, "::")
}

// Loggable is inert text that issues no workflow command in a CI log. A backslash
// breaks each one: it cannot be overlooked as an invisible mark can, and Markdown hides it outside code.
func Loggable(text string) string { return breakCommands(text, `\:`, `\[`) }

// LoggablePage is the same for HTML, which has entities, and so shows no difference.
func LoggablePage(html string) string { return breakCommands(html, "&#58;", "&#91;") }

func breakCommands(text, colon, bracket string) string {
	var b strings.Builder
	for line := range strings.Lines(bracketed().ReplaceAllString(text, "${1}"+bracket)) {
		words := strings.TrimLeftFunc(line, func(r rune) bool { return unicode.IsSpace(r) || unseen(r) })
		b.WriteString(line[:len(line)-len(words)])
		if rest, ok := strings.CutPrefix(words, ":"); ok && command(words) {
			words = colon + rest
		}
		b.WriteString(words)
	}
	return b.String()
}

// JSON encodes v so that neither a terminal nor a CI runner acts on it. It decodes to the very same values.
func JSON(v any) (string, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return bracketed().ReplaceAllString(inert.JSON(text.String()), `$1\u005b`), err
}
