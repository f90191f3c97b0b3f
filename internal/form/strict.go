package form

import (
	"slices"
	"strings"
	"unicode"

	"council/internal/lazy"
)

// A Strict is a reply form that can approve something, and so comes under the doubt rule. It knows its own labels,
// keywords and marks, and no other word of any language. Whatever they do not account for is a doubt, and the writer is asked.
type Strict struct {
	End    string
	Fields []Field // the first holds its verdict
}

// A Field is one label of a form, and what may stand under it.
type Field struct {
	Label    string
	Holds    Content
	Optional bool

	// Approving and Objecting are a Verdict field's keywords. One objection makes the whole reply one.
	Approving, Objecting []string
}

// Content is a sort of field.
type Content int

// The sorts of field.
const (
	Prose    Content = iota // free text
	Verdict                 // one keyword
	Nothing                 // exactly none
	Entries                 // none, or a list
	Concerns                // none, or a list whose entries open with [blocking] or [minor]
	Picks                   // none, or lines that open with a row's id
	Foreign                 // a label that the form does not have, and that prose must not swallow
)

// A Doubt is one thing that is left over. Without Words, its field is missing or empty.
type Doubt struct {
	Field string `json:"field,omitempty"` // empty for words outside the fields
	Words string `json:"words,omitempty"`
}

func (d Doubt) String() string {
	switch {
	case d.Words == "":
		return d.Field + " is missing"
	case d.Field == "":
		return d.Words
	}
	return d.Field + ": " + d.Words
}

// LeftOver joins what the writer wrote among doubts, less the fields that are only missing.
func LeftOver(doubts []Doubt) string {
	var lines []string
	for _, d := range doubts {
		if d.Words != "" {
			lines = append(lines, d.String())
		}
	}
	return strings.Join(lines, "\n")
}

// Read cuts a reply at the form's labels.
func (f Strict) Read(reply string) Form {
	spec := Spec{Ends: []string{f.End}}
	for _, field := range f.Fields {
		spec.Labels = append(spec.Labels, field.Label)
	}
	return spec.Read(Respaced(reply))
}

// Objects reports whether the reply is plainly no approval: by an objecting
// keyword, or by a concern that is marked as blocking.
func (f Strict) Objects(reply string) bool {
	read := f.Read(reply)
	if f.Fields[0].Keyword(read) == "" {
		return false
	}
	return slices.ContainsFunc(f.Fields, func(field Field) bool {
		if field.Holds == Concerns {
			return slices.ContainsFunc(ReadConcerns(read.Get(field.Label)), func(c Concern) bool { return c.Mark == Blocking })
		}
		return field.Holds == Verdict && slices.Contains(field.Objecting, field.Keyword(read))
	})
}

// Keyword returns the word that a Verdict field opens with, or "" if that is none of its own. A remark may follow it.
func (field Field) Keyword(read Form) string {
	choices := Choices{}
	for _, keyword := range slices.Concat(field.Approving, field.Objecting) {
		choices[keyword] = keyword
	}
	keyword, _ := read.Choice(choices, field.Label) // the cause does not matter: the writer is asked
	return keyword
}

// Doubts returns what is left over in a reply that may be an approval. There are none in a plain objection.
func (f Strict) Doubts(reply string) (doubts []Doubt) {
	if f.Objects(reply) {
		return nil
	}
	read := f.Read(reply)
	for _, s := range read.Sections {
		field := Field{Holds: Foreign}
		if i := slices.IndexFunc(f.Fields, func(field Field) bool { return field.Label == s.Label }); i >= 0 {
			field = f.Fields[i]
		}
		if words := strings.TrimSpace(symbolsBefore(s) + " " + s.Remark + " " + field.leftOver(s.Body)); words != "" {
			doubts = append(doubts, Doubt{s.Label, words})
		}
	}
	for _, field := range f.Fields {
		text := read.Get(field.Label)
		switch {
		case field.Optional || field.Holds == Foreign:
		case unformatted(text) == "" && len(read.All(field.Label)) == 0, field.Holds != Prose && len(filledLines(text)) == 0:
			doubts = append(doubts, Doubt{Field: field.Label})
		case field.Holds == Verdict && field.Keyword(read) == "" && len(doubts) == 0:
			doubts = append(doubts, Doubt{field.Label, text}) // given twice, and not alike
		}
	}
	return doubts
}

var (
	bareAck  = lazy.Regexp(`(?i)^ACK:? [A-Z]+:? \S+ \S*[0-9a-f]{6}\W?$`)
	rowID    = lazy.Regexp(`^(?i:[ACD]\d+)\s*(?:$|[^\pL\d\s]|(?:[a-z]\d?|[A-Z]+)\b|[^:]{1,40}:)`) // and then no sentence
	anyLabel = lazy.Regexp(`^\p{Lu}[\p{Lu} /_-]{2,}:`)
)

// symbolsBefore returns a label as it is written, if a symbol stands before it: a cross or a warning sign says something.
func symbolsBefore(s Section) string {
	if s.Label != "" && strings.ContainsFunc(s.Head, func(r rune) bool { return unicode.Is(unicode.So, r) }) {
		return strings.TrimSpace(s.Head)
	}
	return ""
}

// leftOver returns the part of a field's text that its sort does not account for.
func (field Field) leftOver(text string) string {
	all := filledLines(text)
	var left []string
	switch field.Holds {
	case Verdict:
		if len(all) != 1 || !slices.Contains(field.Approving, strings.ToUpper(unformatted(all[0]))) {
			left = all
		}
	case Nothing:
		if !IsNone(text) {
			left = all
		}
	case Concerns:
		for _, c := range ReadConcerns(text) {
			if c.Mark == Unmarked || hasBlockingMark(c.Text) || holdsMore(c.Text) {
				left = append(left, c.Text)
			}
		}
	case Entries, Picks:
		for _, e := range entries(text, field.Holds == Picks) {
			opens := field.Holds == Entries && e.listed || field.Holds == Picks && rowID().MatchString(unformatted(e.text))
			if !opens || hasBlockingMark(e.text) || field.Holds == Picks && holdsMore(e.text) {
				left = append(left, e.text)
			}
		}
	case Prose:
		left = slices.DeleteFunc(all, func(l string) bool {
			return !anyLabel().MatchString(Plain(strings.TrimLeft(l, "# "))) && !hasBlockingMark(l)
		})
	case Foreign:
		left = slices.DeleteFunc(all, func(l string) bool { return bareAck().MatchString(strings.Join(strings.Fields(unformatted(l)), " ")) })
	}
	return strings.TrimSpace(strings.Join(left, "\n"))
}
