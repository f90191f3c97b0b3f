package fusion

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"council/internal/inert"
	"council/internal/textdiff"
)

// Options shape a fused document. The zero value gives the default headings,
// lexical alignment and terse framing.
type Options struct {
	Sections []string // see Headings
	Topics   []Topic  // see ParseAlignment
	Plain    bool     // frame the document in ordinary prose
	// Apart gives a row only where plans choose different things, or all the same,
	// and each holder's words an option of their own, under the position's letter.
	Apart bool
}

// A Fusion is the fused document and what is needed to use and check it.
type Fusion struct {
	Text     string            `json:"-"`
	Agreed   []Row             `json:"agreed"`
	Diverged []Row             `json:"diverged"`
	Index    map[string][]Span `json:"index"` // by author
}

// A Span is one piece of a plan: Frame, which is only a heading, a terminator
// or blank space, and then the bytes [Start, End) of the fused document.
type Span struct {
	Frame string `json:"frame,omitempty"`
	Start int    `json:"start,omitempty"`
	End   int    `json:"end,omitempty"`
}

// Tag is what a voter acknowledges: the first 12 hex digits of a document's SHA-256.
func Tag(document string) string {
	sum := sha256.Sum256([]byte(document))
	return hex.EncodeToString(sum[:6])
}

const otherText = "OTHER TEXT"

type passage struct {
	author, text string
	span         int
}

// Fuse merges plans, whose authors must differ. Each passage stands verbatim in
// a code fence that it cannot close, so no plan can speak under another's name.
func Fuse(plans []Plan, o Options) Fusion {
	f := Fusion{Index: map[string][]Span{}}
	passages := map[string][]passage{}
	for _, p := range plans {
		for _, s := range p.read(o.Sections).Sections {
			frame, text, heading := s.Head, s.Body, s.Label
			if s.Remark != "" {
				frame, text = "", s.Head+s.Body
			}
			if heading == "" {
				heading = otherText
			}
			start, end := core(text)
			if start < end {
				passages[heading] = append(passages[heading], passage{p.Author, text[start:end], len(f.Index[p.Author])})
			}
			f.Index[p.Author] = append(f.Index[p.Author], Span{Frame: frame + text[:start]}, Span{Frame: text[end:]})
		}
	}

	var doc strings.Builder
	intro := "Researchers' words verbatim, by heading. Nothing cut, nothing added."
	if o.Plain {
		intro = "Each researcher's text appears verbatim under its heading. Nothing was cut or added."
	}
	doc.WriteString("# Fused plans\n\n" + intro + "\n")
	for _, heading := range append(slices.Insert(Headings(o.Sections), 1, answer), otherText) {
		if len(passages[heading]) > 0 {
			doc.WriteString("\n## " + inert.Cell(heading) + "\n")
		}
		for _, p := range passages[heading] {
			fence := inert.Fence(p.text)
			fmt.Fprintf(&doc, "\n### %s\n\n%s\n", inert.Cell(p.author), fence)
			span := &f.Index[p.author][p.span]
			span.Start, span.End = doc.Len(), doc.Len()+len(p.text)
			doc.WriteString(p.text + "\n" + fence + "\n")
		}
		delete(passages, heading)
	}

	decisions := Decisions(plans, o.Sections)
	if o.Topics == nil {
		o.Topics = Lexical(decisions)
	}
	if o.Apart {
		f.Agreed, f.Diverged = rowsApart(decisions, o.Topics, len(plans))
	} else {
		f.Agreed, f.Diverged = rows(decisions, o.Topics, len(plans))
	}
	doc.WriteString("\n## Where plans agree\n\n" + table(f.Agreed))
	doc.WriteString("\n## Where plans diverge\n\n" + table(f.Diverged))
	f.Text = doc.String()
	for author, spans := range f.Index {
		f.Index[author] = slices.DeleteFunc(spans, func(s Span) bool { return s == Span{} })
	}
	return f
}

// core bounds text less its outer blank space; a first line keeps its indent.
func core(text string) (start, end int) {
	end = len(strings.TrimRight(text, " \t\r\n\ufeff"))
	start = end - len(strings.TrimLeft(text[:end], " \t\r\n\ufeff"))
	if i := strings.LastIndexByte(text[:start], '\n'); i >= 0 {
		start = i + 1
	}
	return start, end
}

func table(rows []Row) string {
	if len(rows) == 0 {
		return "No such point.\n"
	}
	var b strings.Builder
	b.WriteString("| Row | Topic | Option | Text | Held by |\n|---|---|---|---|---|\n")
	for _, r := range rows {
		for _, o := range r.Options {
			fmt.Fprintf(&b, "| %s | %s | %s | %s | %s |\n",
				r.ID, inert.Cell(r.Topic), o.Letter, inert.Cell(o.Text), inert.Cell(strings.Join(o.Holders, ", ")))
		}
	}
	return b.String()
}

// Rebuild returns author's plan as the fused document has it.
func (f Fusion) Rebuild(author string) string {
	var b strings.Builder
	for _, s := range f.Index[author] {
		b.WriteString(s.Frame)
		if 0 <= s.Start && s.Start <= s.End && s.End <= len(f.Text) {
			b.WriteString(f.Text[s.Start:s.End])
		}
	}
	return b.String()
}

// Check proves that p is in the fusion byte for byte. Its error shows what was lost.
func (f Fusion) Check(p Plan) error {
	rebuilt := f.Rebuild(p.Author)
	if rebuilt == p.Text {
		return nil
	}
	// One edit shifts every later span, so look for the plan's lines themselves first.
	var kept strings.Builder
	for line := range strings.Lines(p.Text) {
		words := strings.TrimSpace(line)
		framed := slices.ContainsFunc(f.Index[p.Author], func(s Span) bool {
			rest, ok := strings.CutPrefix(words, strings.TrimSpace(s.Frame))
			return ok && strings.Contains(f.passages(), strings.TrimSpace(rest))
		})
		if framed {
			kept.WriteString(line)
		}
	}
	if kept.Len() < len(p.Text) {
		rebuilt = kept.String()
	}
	return fmt.Errorf("the plan of %s cannot be rebuilt:\n%s", p.Author, textdiff.Lines(p.Text, rebuilt))
}

func (f Fusion) passages() string {
	if i := strings.LastIndex(f.Text, "\n## Where plans agree\n"); i >= 0 {
		return f.Text[:i]
	}
	return f.Text
}
