// Package form reads labelled sections out of model-written Markdown. It is the
// one reader for every reply form, and it loses nothing: the heads and bodies
// of a form's sections, in order, are the reply.
package form

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"council/internal/lazy"
)

// A Spec describes one reply form.
type Spec struct {
	Labels []string // upper case
	Ends   []string // the terminators it accepts
	// Prose forms hold free text, where "- risks: low" is a list item and not
	// a label, and an unknown heading starts a section of its own: one
	// in Markdown's form, or one written as the label before it was.
	Prose bool
}

// A Section is a label and what follows it. The label is empty for a preamble,
// an unknown heading, and whatever follows the terminator.
type Section struct {
	Label  string
	Head   string // the label or terminator as written
	Remark string // words in brackets inside Head
	Body   string
}

// A Form is a reply, cut at its labels.
type Form struct {
	Sections []Section
	End      string // the terminator found, or empty
}

type heading struct {
	Section
	level int  // of a Markdown heading, or 0
	weak  bool // a list item that only looks like a label
}

var (
	labelLead = lazy.Regexp("^[\\s\ufeff]*(#{1,6}\\s*)?((?:[*_]{0,2}(?:[-*+•]|\\d+[.)])\\s+)?)(?:[*_`\\p{So}\ufe0f]|\\s)*")
	labelTail = lazy.Regexp("^([*_`]*)[ \\t]*(?:[(（\\[]([^)）\\]\\n]*)[)）\\]])?[*_` \\t]*(?:([:：=]|[-–—→] )(?:[*_`]+(?:[ \\t]|$))?|[#\\s]*($))?")
	hyphens   = strings.NewReplacer("_", "-", " ", "-", "‑", "-", "–", "-")
	atx       = lazy.Regexp(`^ {0,3}(#{1,6})\s+\S`)
)

// match reads a label at the start of line.
func (s *Spec) match(line string) (heading, bool) {
	line = strings.TrimRight(line, "\r\n")
	lead := []string{"", "", ""}
	if first, _ := utf8.DecodeRuneInString(line); !unicode.IsLetter(first) { // most lines have no lead to look for
		lead = labelLead().FindStringSubmatch(line[:min(len(line), 80)])
	}
	rest := line[len(lead[0]):]
	var best heading
	for _, label := range s.Labels {
		if len(rest) < len(label) || len(label) <= len(best.Label) {
			continue
		}
		written := rest[:len(label)]
		if !strings.EqualFold(strings.ReplaceAll(written, "_", " "), strings.ReplaceAll(label, "_", " ")) {
			continue
		}
		after := rest[len(label):]
		tail := labelTail().FindStringSubmatchIndex(after)
		separated, alone, emphasised := tail[6] >= 0, tail[8] >= 0, tail[3] > tail[2]
		if !separated && !alone && (s.Prose || !emphasised) {
			continue
		}
		best = heading{Section: Section{Label: label, Head: line[:len(lead[0])+len(label)+tail[1]]}}
		if tail[4] >= 0 {
			best.Remark = after[tail[4]:tail[5]]
		}
		best.level = strings.Count(lead[1], "#")
		best.weak = lead[1] == "" && lead[2] != "" && written != label && !alone
	}
	return best, best.Label != ""
}

func (s *Spec) end(line string) string {
	if len(line) > 80 {
		return ""
	}
	word := strings.Trim(trim(line), "*_`#-=[].• \t")
	word = strings.ToUpper(hyphens.Replace(word))
	if slices.Contains(s.Ends, word) {
		return word
	}
	return ""
}

func (s *Spec) isEnd(line string) bool {
	return (strings.Contains(line, "END") || strings.Contains(line, "nd")) && s.end(line) != ""
}

// Read cuts text into sections.
func (s *Spec) Read(text string) Form {
	lines := s.lines(text)
	heads := map[int]heading{}
	end, weak := -1, 0
	for i, l := range lines {
		if l.Literal || l.wrapper {
			continue
		}
		if s.isEnd(l.Text) {
			end = i
		} else if h, ok := s.match(l.Text); ok {
			heads[i] = h
			if h.weak {
				weak++
			}
		}
	}
	skipWeak := s.Prose && 2*weak <= len(heads)+1

	var f Form
	var open heading
	start, offset := 0, 0
	begin := func(next heading) {
		open.Body = text[start:offset]
		if open.Head+open.Body != "" {
			f.Sections = append(f.Sections, open.Section)
		}
		open, start = next, offset+len(next.Head)
	}
	for i, l := range lines {
		h, labelled := heads[i]
		switch {
		case i == end:
			f.End = s.end(l.Text)
			begin(heading{Section: Section{Head: l.Text}})
		case l.wrapper:
			begin(heading{Section: Section{Head: l.Text}})
		case labelled && (!h.weak || !skipWeak):
			begin(h)
		case s.Prose && !l.Literal && open.Label != "":
			if m := atx().FindStringSubmatch(l.Text); m != nil && len(m[1]) <= cmp.Or(open.level, 2) || peerHeading(text[start-len(open.Head):offset], l.Text) {
				begin(heading{})
			}
		}
		offset += len(l.Text)
	}
	begin(heading{})
	return f
}

// All returns the sections that have one of the labels.
func (f Form) All(labels ...string) []Section {
	var found []Section
	for _, s := range f.Sections {
		if slices.Contains(labels, s.Label) {
			found = append(found, s)
		}
	}
	return found
}

// Get returns the text under a label; a label written twice gives both texts.
func (f Form) Get(label string) string {
	var texts []string
	for _, s := range f.All(label) {
		texts = append(texts, trim(s.Body))
	}
	return trim(strings.Join(texts, "\n\n"))
}

// Without returns the reply less its terminator, its wrapping fence and the
// sections that have one of the labels.
func (f Form) Without(labels ...string) string {
	var b strings.Builder
	for _, s := range f.Sections {
		switch {
		case s.Label == "":
			b.WriteString(s.Body)
		case !slices.Contains(labels, s.Label):
			b.WriteString(s.Head + s.Body)
		}
	}
	return trim(b.String())
}

// Ended reports whether text has the terminator on a line of its own.
func Ended(text, terminator string) bool {
	return (&Spec{Ends: []string{terminator}}).Read(text).End != ""
}
