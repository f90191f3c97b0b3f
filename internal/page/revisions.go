package page

import (
	"encoding/json"
	"fmt"
	"html"
	"html/template"
	"slices"
	"strings"

	"council/internal/lazy"
	"council/internal/markdown"
	"council/internal/record"
	"council/internal/textdiff"
)

// A revision is one change to the text that was voted on, and the concerns that led to it.
type revision struct {
	Title, Turn string
	Concerns    []record.Concern
	Answered    bool            // the record has the author's responses
	Lines       []template.HTML // the paragraphs that changed
	Code        []codeChange
}

// between returns the revision with what changed from one draft to the next.
func (r revision) between(before, after string) revision {
	wasProse, wasCode := unformatted(draftText(before))
	prose, code := unformatted(draftText(after))
	r.Lines, r.Code = changedLines(wasProse, prose), changedCode(wasCode, code)
	for i := range r.Code {
		r.Code[i].Concerns = r.Code[i].answers(r.Concerns)
	}
	return r
}

// Applied is how many concerns the author took up.
func (r revision) Applied() int {
	return len(slices.DeleteFunc(slices.Clone(r.Concerns), func(c record.Concern) bool { return !c.Applied }))
}

var disposal = lazy.Regexp(`^\W*(?:APPLIED|DECLINED)[*_]*[\s:.,–—-]*`)

// response is what the author said of a concern, beyond whether it was applied.
func response(c record.Concern) string { return disposal().ReplaceAllString(c.Response, "") }

// declined reports whether the author refused a concern outright.
func declined(c record.Concern) bool {
	return strings.Contains(disposal().FindString(strings.ToUpper(c.Response)), "DECLINED")
}

func (s *source) revisions() (all []revision) {
	if s.Outcome != nil {
		for _, r := range s.Outcome.Revisions {
			title := after(r.Round)
			if r.Decided {
				title = "After your decision"
			}
			answered := revision{Title: title, Turn: r.Turn, Concerns: r.Concerns, Answered: true}
			all = append(all, answered.between(s.load(r.From), s.load(r.To)))
		}
	}
	// Where ballots pick from rows, what they change is the list of decisions, and nobody responds.
	for i := 1; i < len(s.Counts); i++ {
		was, now := s.Counts[i-1], s.Counts[i]
		r := revision{Title: after(was.Round), Concerns: s.concerns(was)}
		if r = r.between(s.clean(decisions(s.proposed(i-1))), s.clean(decisions(now.Voted))); len(r.Lines)+len(r.Code) > 0 {
			all = append(all, r)
		}
	}
	if s.Outcome == nil || len(s.Outcome.Revisions) == 0 {
		all = append(all, s.rewrites()...)
	}
	return all
}

// rewrites compares the versions of a written answer where no outcome lists them: in format 1, and before a run ends.
func (s *source) rewrites() (all []revision) {
	var before string
	for _, step := range s.Path {
		var doc record.Document
		if json.Unmarshal(s.Steps[step], &doc) != nil || doc.Kind != "DRAFT" && doc.Kind != "RESOLUTION" {
			continue
		}
		now := s.load(doc.Path)
		if before != "" {
			title := fmt.Sprint("Version ", len(all)+2, " of the written answer")
			all = append(all, revision{Title: title}.between(before, now))
		}
		before = now
	}
	return all
}

// proposed is the motion that a count voted on. That of the first is made by its own ballots, so the rows that they added are left out.
func (s *source) proposed(count int) record.Motion {
	added := func(c record.Clause) bool { return count == 0 && strings.HasPrefix(c.Row, "C") }
	return slices.DeleteFunc(slices.Clone(s.Counts[count].Voted), added)
}

func after(round int) string {
	if round < len(ordinals) {
		return "After the " + when(round)
	}
	return "After " + when(round)
}

func (s *source) concerns(c record.Count) (all []record.Concern) {
	for i, turn := range c.Ballots[:min(len(c.Ballots), len(c.Votes))] {
		for _, k := range reading(s.Run.Run, turn).Concerns {
			all = append(all, record.Concern{By: c.Votes[i].Seat, Turn: turn, Blocking: k.Blocking, Text: k.Text})
		}
	}
	return all
}

func decisions(m record.Motion) string {
	var b strings.Builder
	for _, c := range m {
		text := wording(c.Option, "")
		if !strings.HasPrefix(text, c.Topic) {
			text = c.Topic + ": " + text
		}
		fmt.Fprintln(&b, text)
	}
	return b.String()
}

// draftText is a draft less the labels of its form.
func draftText(draft string) string {
	return strings.Replace(strings.TrimPrefix(draft, "SUMMARY: "), "\nANSWER:\n", "\n", 1)
}

// codeBlockPlace stands in the prose for each block of code, so that one which moves is seen to.
const codeBlockPlace = "`[block of code]`"

// ownBacktick stands for a backtick that is text, not the edge of a span. Cleaned text has no control character.
const ownBacktick = "\x00"

// unformatted splits text into its blocks of code, and its prose without the marks that would clutter a diff.
func unformatted(text string) (prose, code string) {
	var words, lines strings.Builder
	for _, b := range markdown.Parse(text) {
		switch b.Kind {
		case markdown.Code:
			fmt.Fprint(&lines, b.Text, "\n\n")
			fmt.Fprintln(&words, codeBlockPlace)
		case markdown.Table:
			for _, row := range b.Rows {
				fmt.Fprintln(&words, unstyled(strings.Join(row, " · ")))
			}
		case markdown.Line, markdown.Heading:
			fmt.Fprintln(&words, strings.TrimLeft(b.Prefix, " ")+unstyled(b.Text))
		case markdown.Blank:
		}
	}
	return words.String(), lines.String()
}

// unstyled is a line with no marks but the backticks around code, which make textdiff keep it whole.
func unstyled(line string) string {
	var b strings.Builder
	for _, s := range markdown.Spans(line) {
		if s.Text = strings.ReplaceAll(s.Text, "`", ownBacktick); s.Code {
			s.Text = "`" + s.Text + "`"
		}
		b.WriteString(s.Text)
	}
	return b.String()
}

var codeSpan = lazy.Regexp("`([^`]*)`")

// withCode is a piece of an unstyled line as HTML.
func withCode(text string) string {
	marked := codeSpan().ReplaceAllString(html.EscapeString(text), "<code>$1</code>")
	return strings.ReplaceAll(marked, ownBacktick, "`")
}

// changedLines returns the paragraphs that differ, with the words removed and added marked in each.
func changedLines(before, after string) (lines []template.HTML) {
	var line strings.Builder
	touched := false
	for _, p := range append(textdiff.Words(before, after), textdiff.Piece{Same: "\n"}) {
		for _, part := range [][2]string{{"del", p.Removed}, {"ins", p.Added}, {"", p.Same}} {
			for text := range strings.Lines(part[1]) {
				text, ends := strings.CutSuffix(text, "\n")
				if marked := part[0] != "" && strings.TrimSpace(text) != ""; marked {
					fmt.Fprintf(&line, "<%s>%s</%[1]s>", part[0], withCode(text))
					touched = true
				} else {
					line.WriteString(withCode(text))
				}
				if ends {
					if touched {
						lines = append(lines, trusted(line.String()))
					}
					line.Reset()
					touched = false
				}
			}
		}
	}
	return lines
}
