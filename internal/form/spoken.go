package form

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"council/internal/lazy"
	"council/internal/markdown"
)

var thinkTag = lazy.Regexp(`(?i)<(/?)think(?:ing)?(?:\s[^<>\n]*)?>`)

// A mark is a thinking tag, with what stands beside it on its line.
type mark struct {
	start, end    int
	closes        bool
	before, after string
}

// jsonLine matches a line of a JSON object, whose strings may quote any tag.
var jsonLine = lazy.Regexp(`^[\s{\[]*"\w+":`)

// marks finds the thinking tags on a line, less those in quotes, a code span or JSON.
func marks(line string, offset int) []mark {
	var found []mark
	ticks, counted := 0, 0
	for _, m := range thinkTag().FindAllStringSubmatchIndex(line, -1) {
		before, after := line[:m[0]], line[m[1]:]
		ticks, counted = ticks+strings.Count(before[counted:], "`"), m[0]
		left, _ := utf8.DecodeLastRuneInString(before)
		right, _ := utf8.DecodeRuneInString(after)
		quoted := isQuote(left) && isQuote(right) || ticks%2 == 1 && strings.Contains(after, "`") || jsonLine().MatchString(line)
		if !quoted {
			found = append(found, mark{offset + m[0], offset + m[1], m[3] > m[2], before, after})
		}
	}
	return found
}

func isQuote(r rune) bool { return r == '`' || unicode.Is(unicode.Quotation_Mark, r) }

func (m mark) first() bool { return trim(m.before) == "" }
func (m mark) last() bool  { return trim(m.after) == "" }

// inSentence reports whether words run on from the tag, as they do from a mention of it.
func (m mark) inSentence() bool {
	next, _ := utf8.DecodeRuneInString(strings.TrimLeft(m.after, " \t"))
	spaced := strings.HasPrefix(m.after, " ")
	return strings.ContainsRune(",.;:)…，。、）", next) || spaced && (unicode.IsLower(next) || markdown.Unspaced(next) || next == '(')
}

// ends reports whether a closing tag stands where a thought ends: on a new line, or after a sentence.
func (m mark) ends() bool {
	previous, _ := utf8.DecodeLastRuneInString(strings.TrimRight(m.before, " \t"))
	joined := m.last() && !strings.HasSuffix(m.before, " ") && !markdown.Unspaced(previous)
	return m.closes && !m.inSentence() && (m.first() || joined || strings.ContainsRune(".!?。！？", previous))
}

// Spoken returns a reply without the model's thinking: <think> and <thinking>
// blocks, closed or not, and all that precedes a closing tag whose opening tag
// was part of the model's own prompt. A tag that is only mentioned, in running
// text, a quotation or a code block, stays. A reply with no thinking is unchanged.
func Spoken(reply string) string {
	if !thinkTag().MatchString(reply) {
		return reply
	}
	var all []mark
	offset := 0
	for line := range strings.Lines(reply) {
		all, offset = append(all, marks(line, offset)...), offset+len(line)
	}
	var said strings.Builder
	from, thought := 0, false // reply[from:] is not yet in said
	code := codeBlocks{text: reply}
	for i, m := range all {
		if m.start < from || code.contains(m.start) {
			continue
		}
		if len(m.before) > m.start-from {
			m.before = reply[from:m.start]
		}
		end := m.end
		switch {
		case indent(m.before) >= 4 && trim(reply[:m.start]) != "", strings.HasPrefix(trim(m.before), ">"):
			continue
		case !m.closes:
			if end = m.thoughtEnd(all[i+1:], len(reply), trim(reply[:m.start]) == ""); end < 0 {
				continue
			}
			said.WriteString(reply[from:m.start])
		case !m.ends() || thinkTag().MatchString(m.before):
			continue
		case thought: // a stray tag
			said.WriteString(reply[from:m.start])
		}
		from, thought, code = end, true, codeBlocks{text: reply, read: end}
	}
	if !thought {
		return reply
	}
	return strings.TrimLeft(said.String()+reply[from:], " \t\r\n\ufeff")
}

// thoughtEnd returns where the thought that m opens ends, or -1 if m is only a mention.
func (m mark) thoughtEnd(later []mark, size int, opensReply bool) int {
	if !m.first() && !m.last() || m.inSentence() && !opensReply {
		return -1
	}
	end := size
	for _, c := range later {
		switch {
		case c.closes && !c.inSentence() && (m.first() || c.first()):
			return c.end
		case c.closes && end == size:
			end = c.end
		}
	}
	if !m.first() {
		return -1
	}
	return end
}

// codeBlocks follows fences through a text. It starts afresh after a thought, which may leave one open.
type codeBlocks struct {
	text  string
	read  int
	fence markdown.Fence
}

// contains reports whether offset is inside a code block that is closed later. Offsets must be asked for in order.
func (c *codeBlocks) contains(offset int) bool {
	for line := range strings.Lines(c.text[c.read:]) {
		if c.read+len(line) > offset {
			break
		}
		c.read += len(line)
		c.fence.Read(line)
	}
	return c.fence.Open() && strings.Contains(c.text[offset:], c.fence.Mark)
}
