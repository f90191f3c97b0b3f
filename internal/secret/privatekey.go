package secret

import (
	"strings"

	"council/internal/lazy"
)

// lineGap matches what may stand between two lines of a key that is indented, quoted or in a comment.
const lineGap = `(?:\\+[rn]|\s\+|\s//|[\s"'#,\\])`

var (
	keyBlock = lazy.Regexp(`(?s)-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----((?:-{0,4}[^-])*)|Private-Lines: \d+(.*?)Private-MAC|` +
		`((?:[^\n]{0,8}[A-Za-z0-9+/=]+\r?\n)+)[^\n]{0,8}-----END [A-Z0-9 ]*PRIVATE KEY`)
	keyHeader = lazy.Regexp(`(?:Comment|Version|Charset|Proc-Type|DEK-Info): .*`)
	longRun   = lazy.Regexp(`[A-Za-z0-9+/]{40,}={0,2}`)
	lastRun   = lazy.Regexp(`\A` + lineGap + `+([A-Za-z0-9+/]+={0,2})(?:` + lineGap + `+=\S{4})?(?:` + lineGap + `|-)*\z`) // PGP adds a checksum
	bareLines = lazy.Regexp(`\A(?:\r?\n)?(?:[A-Za-z0-9+/]+={0,2}\r?(?:\n|\z))+`)
	word      = lazy.Regexp(`\S+`)
)

// privateKeys finds the body of each private key, also where a hunk or a clipped log has only its start or its end.
// Only base64 is masked, so the code between two markers stays readable.
func privateKeys(text string) (spans []span) {
	if !strings.Contains(text, "PRIVATE KEY") && !strings.Contains(text, "Private-Lines") {
		return nil
	}
	for _, m := range keyBlock().FindAllStringSubmatchIndex(text, -1) {
		from, to := max(m[2], m[4], m[6]), max(m[3], m[5], m[7])
		body := text[from:to]
		runs := keyRuns(body)
		// Short lines count only right under a marker that starts its line, or if nothing else comes before the closing one.
		bare := bareLines().FindString(body)
		if m[0] == 0 || text[m[0]-1] == '\n' || bare == body && to < len(text) {
			for _, run := range word().FindAllStringIndex(bare, -1) {
				runs = append(runs, span{run[0], run[1]})
			}
		}
		for _, run := range runs {
			spans = append(spans, span{from + run.from, from + run.to})
		}
	}
	return spans
}

// keyRuns finds the full lines of a key's body and the short one that ends it. It finds none in code that only names a marker.
func keyRuns(body string) (runs []span) {
	for _, run := range longRun().FindAllStringIndex(body, -1) {
		if strings.HasSuffix(body[:run[0]], `\`) { // the n of an escaped line break
			run[0]++
		}
		runs = append(runs, span{run[0], run[1]})
	}
	if len(runs) == 0 || len(keyHeader().ReplaceAllString(body[:runs[0].from], "")) >= 120 {
		return nil
	}
	end := runs[len(runs)-1].to
	if m := lastRun().FindStringSubmatchIndex(body[end:]); m != nil && !strings.HasSuffix(body[:end+m[2]], `\`) {
		runs = append(runs, span{end + m[2], end + m[3]})
	}
	return runs
}
