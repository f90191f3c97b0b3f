package demo

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"council/internal/lazy"
)

// A Turn is what the script can see: its voice, and the prompt.
type Turn struct {
	Voice
	prompt string
}

// Has reports whether the prompt contains text.
func (t Turn) Has(text string) bool { return strings.Contains(t.prompt, text) }

// All returns the distinct matches of a pattern's first group, in order.
func (t Turn) All(pattern string) []string { return all(pattern, t.prompt) }

func all(pattern, text string) (found []string) {
	for _, m := range regexp.MustCompile("(?m)"+pattern).FindAllStringSubmatch(text, -1) {
		if !slices.Contains(found, m[1]) {
			found = append(found, m[1])
		}
	}
	return found
}

// block returns the text inside the last block whose opening tag starts so.
func (t Turn) block(opening string) string {
	at := strings.LastIndex(t.prompt, "\n<"+opening)
	if at < 0 {
		return ""
	}
	name, _, _ := strings.Cut(opening, " ")
	text, _, _ := strings.Cut(t.prompt[at:], "\n</"+name+">")
	return text
}

// In is All inside the material of that name.
func (t Turn) In(material, pattern string) []string {
	return all(pattern, t.block(`MATERIAL name="`+material+`"`))
}

var opening = lazy.Regexp(`(?m)^<(FUSED_RESULT|FINDINGS|DRAFT|TASKS) run="(.*?)" sha="(\w+)">`)

// Ack acknowledges the documents that a prompt's form asks about.
func Ack(prompt string) string {
	var lines []string
	kinds := all(`^ACK (\w+) <run> <sha>$`, prompt)
	if len(kinds) == 0 { // a restatement is asked for without the form
		kinds = all(`^ACK (\w+) `, prompt)
	}
	for _, kind := range kinds {
		line := "ACK"
		for _, m := range opening().FindAllStringSubmatch(prompt, -1) {
			if strings.Replace(m[1], "FUSED_RESULT", "FUSION", 1) == kind {
				line = fmt.Sprintf("ACK %s %s %s", kind, m[2], m[3])
			}
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// Ack acknowledges the document that the turn is about.
func (t Turn) Ack() string { return Ack(t.prompt) }

// Alignment groups the numbered decisions by the words before their colon, then by their text.
func (t Turn) Alignment() (lines []string) {
	for _, topic := range t.In("numbered decisions", `^\d+\. ([\w ]+):`) {
		var positions []string
		for _, text := range t.In("numbered decisions", `^\d+\. (`+topic+`:.*)`) {
			positions = append(positions, strings.Join(t.In("numbered decisions", `^(\d+)\. `+regexp.QuoteMeta(text)+`$`), ", "))
		}
		lines = append(lines, topic+": "+strings.Join(positions, " | "))
	}
	return lines
}

// Duplicates groups the numbered findings that have the same title.
func (t Turn) Duplicates() (groups [][]string) {
	for _, title := range t.In("numbered findings", `^\d+: .*? - (.*)`) {
		groups = append(groups, t.In("numbered findings", `^(\d+): .*? - `+regexp.QuoteMeta(title)+`$`))
	}
	return groups
}

// ToCheck lists the findings that the prompt asks about.
func (t Turn) ToCheck() []string {
	return all(`(F\d+)`, strings.Join(t.All(`(?:^Also check|fail it\. Check) (F[F\d, ]+)\.`), ""))
}

// Picks holds to the voice's own plan on every row of the fusion.
func (t Turn) Picks() (lines []string) {
	fused, name := t.block("FUSED_RESULT"), strings.Join(t.All(`under the name (.*?)\. `), "")
	for _, row := range all(`^\| (D\d+) \|`, fused) {
		own := all(`^\| `+row+` \| .*? \| (\w+) \|.*\|[^|]*`+regexp.QuoteMeta(name)+`[^|]*\|$`, fused)
		lines = append(lines, row+": "+append(own, "none")[0]+" - as in my plan")
	}
	return lines
}

// Wanted is the letter of Redis or of the shortest expiry on an open row, if it has either.
func (t Turn) Wanted(row string) string {
	return append(t.In("open rows", `^`+row+` \(.*\n(?:  .*\n)*?  (\w+): (?:Redis|expiry: 60)`), "")[0]
}

// Owner is one of the owners that a task list may name.
func (t Turn) Owner(i int) string {
	owners := strings.Split(strings.Join(t.All(`^The owners are: (.*)\.$`), ""), ", ")
	return owners[i%len(owners)]
}
