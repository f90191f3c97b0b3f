package page

import (
	"cmp"
	"fmt"
	"html"
	"html/template"
	"slices"
	"strings"

	"council/internal/inert"
	"council/internal/record"
)

// A citation is one link to a turn's reply. Each has its own place in the reply, which holds the link back.
type citation struct {
	id, part string
	quoted   string // the words that stand by the link
}

// cite links label, which is HTML, to the place in a turn's reply where the quoted words are.
func (s *source) cite(turn, label, quoted string) string {
	if s.Turns[turn] == nil {
		return label
	}
	id := fmt.Sprint(inert.FileName(turn), "-", len(s.cited[turn]))
	s.cited[turn] = append(s.cited[turn], citation{id, s.part, s.clean(quoted)})
	return fmt.Sprintf(`<a id="from-%s" href="#to-%[1]s">%s</a>`, id, label)
}

// reply is a turn's reply with a place for each citation so far. A place shows only once its link is followed.
func (s *source) reply(t *record.Turn) template.HTML {
	var text string
	if t.Result != nil && t.Reply != "" {
		text = s.load(t.Reply)
	}
	cited := slices.Clone(s.cited[t.ID])
	slices.SortStableFunc(cited, func(a, b citation) int { return cmp.Compare(locate(text, a.quoted), locate(text, b.quoted)) })
	var out strings.Builder
	written := 0
	for _, c := range cited {
		at := locate(text, c.quoted)
		fmt.Fprintf(&out, `%s<span class="place" id="to-%s"><a lang="en" href="#from-%[2]s">Back to “%s”</a></span>`,
			html.EscapeString(text[written:at]), c.id, html.EscapeString(c.part))
		written = at
	}
	return trusted(out.String() + html.EscapeString(text[written:]))
}

// leastPhrase is the fewest bytes that tell one passage of a reply from another.
const leastPhrase = 12

// locate returns where quoted begins in reply, or 0. A reply may have the words in JSON or with other marks,
// so it also looks for each phrase of them, and prefers one that the reply has only once.
func locate(reply, quoted string) int {
	phrases := strings.FieldsFunc(quoted, func(r rune) bool { return strings.ContainsRune("\n\t\"\\<>&*.:(。", r) })
	repeated := 0
	for _, phrase := range append([]string{quoted}, phrases...) {
		phrase = strings.TrimSpace(phrase)
		at := strings.Index(reply, phrase)
		if len(phrase) < leastPhrase || at < 0 {
			continue
		}
		if at == strings.LastIndex(reply, phrase) {
			return at
		}
		repeated = cmp.Or(repeated, at)
	}
	return repeated
}
