package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"council/internal/form"
	"council/internal/inert"
	"council/internal/prose"
	"council/internal/record"
)

// Markdown is the short report. Its links are relative to the run directory, in which details is the page with the rest.
// Without details it has no links, and can be pasted anywhere.
func Markdown(run *record.Run, d Digest, load Loader, details string) string {
	m := &document{run: run, load: load}
	rest := "`council show " + run.Run + "`"
	if details != "" {
		m.root = "./"
		rest = m.link("the details", details)
	}
	m.heading(1, "Council report: "+d.Label)
	cut := false
	if d.Review != nil {
		m.review(d)
	} else {
		cut = m.question(d, details != "")
		m.answer(d)
	}
	m.sections(2, d.Dissents)

	m.heading(2, "How far to trust it")
	m.say("%s", prose.Inline(d.Story))
	deviations := run.Deviations()
	shown := deviations[:min(len(deviations), mostDeviations)]
	m.list(slices.Concat(d.Trust(), shown, []string{"It took " + d.Totals.String() + "."}))
	if more := len(deviations) - len(shown) + len(run.Normalisations()); more > 0 {
		m.say("For %s on the procedure, see %s.", prose.Plural(more, "more note"), rest)
	}
	if yours, more := d.YoursInBrief(); len(yours) > 0 {
		m.heading(2, "Still yours to decide")
		m.points(yours)
		if more > 0 {
			m.say("For %s, see %s.", prose.Plural(more, "more point"), rest)
		}
	}
	if cut && details == "" {
		m.heading(2, "The whole question")
		m.quote(d.Question)
	}
	if len(d.Next) > 0 && details != "" {
		m.heading(2, "Next")
		var steps []string
		for _, s := range d.Next {
			steps = append(steps, "To "+s.To+": "+prose.Span(s.Command))
		}
		m.list(steps)
	}
	m.say("---")
	m.say("For %s, see %s. The pattern was `%s`.", contents(d), rest, run.Settings.Pattern)
	if details != "" {
		m.say("The run is `%s`.", run.Run)
	}
	if run.Follows != "" {
		m.say("It follows `%s`.", run.Follows)
	}
	return m.String()
}

// question writes the question, and reports whether that is only how it opens.
func (m *document) question(d Digest, linked bool) bool {
	m.heading(2, "The question")
	question, cut := d.Asked()
	if m.quote(question); cut && linked {
		m.say("That is how it opens; %s has all of it.", m.link(record.TaskFile, record.TaskFile))
	} else if cut {
		m.say("That is how it opens; all of it is at the end.")
	}
	return cut
}

// contents names what the short report leaves out.
func contents(d Digest) string {
	var titles []string
	for _, s := range d.Evidence[:min(len(d.Evidence), 8)] {
		titles = append(titles, strings.ToLower(prose.Inline(s.Title)))
	}
	if len(titles) == 0 {
		return "the plans, rounds and timings"
	}
	return "the rest (" + strings.Join(titles, "; ") + ") and the timings"
}

// answer opens with all that a hurried reader needs: the summary, the vote and whether anyone objects.
func (m *document) answer(d Digest) {
	title := "The answer"
	if len(d.Answer) > 0 {
		title = d.Answer[0].Title
	}
	m.heading(2, title)
	if d.Summary != "" && !d.Excerpt {
		m.say("**In short:** %s", prose.Inline(d.Summary))
	}
	m.say("%s", strings.TrimSpace("**"+prose.Inline(d.Label)+".** "+prose.Inline(d.Standing())))
	for _, s := range d.Reservations {
		m.items(s.Blocks)
		m.say("---")
	}
	for i, s := range d.Answer {
		if i > 0 {
			m.heading(3, s.Title)
		}
		if q := s.Blocks[0].Quote; q != nil && OneVoice(s) {
			m.write("\n" + prose.Markdown(q.Text))
			m.say("*Written by %s.*", m.source(prose.Inline(q.By), q.Turn))
			s.Blocks = s.Blocks[1:]
		}
		m.blocks(s.Blocks)
	}
}

// Brief reports whether b is a quote of one line, which can be an item of a list.
func Brief(b record.Block) bool { return b.Quote != nil && !strings.Contains(b.Quote.Text, "\n") }

func (m *document) points(sections []record.Section) {
	for _, s := range sections {
		m.heading(3, s.Title)
		m.items(s.Blocks)
	}
}

// items writes each quote of one line as an item of a list.
func (m *document) items(blocks []record.Block) {
	for i, b := range blocks {
		if !Brief(b) {
			m.blocks(blocks[i : i+1])
			continue
		}
		if i == 0 || !Brief(blocks[i-1]) {
			m.write("\n")
		}
		m.write(fmt.Sprintf("- %s: %s\n", m.source(prose.Inline(b.Quote.By), b.Quote.Turn), prose.Inline(b.Quote.Text)))
	}
}

// What keeps a short view to about a screen, beside the answer and the dissents.
const (
	mostDeviations = 3
	mostPoints     = 4   // of each kind
	questionSize   = 900 // characters
	questionLines  = 12
)

// Standing is the vote, and whether anyone objects, to go beside the Label.
func (d Digest) Standing() string {
	return inert.Line(cmp.Or(d.Draft, d.Vote+" "+d.Objections))
}

// Asked is the question, or how it opens if it is so long that it would bury the answer.
func (d Digest) Asked() (question string, cut bool) {
	lines := strings.Split(d.Question, "\n")
	question = strings.Join(lines[:min(len(lines), questionLines)], "\n")
	if runes := []rune(question); len(runes) > questionSize {
		question = sentences(string(runes[:questionSize]), questionSize)
		if at := strings.LastIndexAny(question, " \n"); at > len(question)/2 && len([]rune(question)) == questionSize {
			question = question[:at]
		}
	}
	if question == d.Question {
		return question, false
	}
	return strings.TrimSpace(question) + " …", true
}

// YoursInBrief is the first points of each kind in Yours, and how many more there are.
func (d Digest) YoursInBrief() (brief []record.Section, more int) { return InBrief(d.Yours()) }

// InBrief is the first points of each section, and how many more there are.
func InBrief(sections []record.Section) (brief []record.Section, more int) {
	for _, s := range sections {
		var blocks []record.Block
		for _, b := range s.Blocks {
			if b.Table != nil && len(b.Table.Rows) > mostPoints {
				more += len(b.Table.Rows) - mostPoints
				b.Table = &record.Table{Head: b.Table.Head, Rows: b.Table.Rows[:mostPoints]}
			}
			blocks = append(blocks, itemised(b)...)
		}
		s.Blocks = blocks[:min(len(blocks), mostPoints)]
		brief, more = append(brief, s), more+len(blocks)-len(s.Blocks)
	}
	return brief, more
}

// itemised splits a quote that is a plain list into its items.
func itemised(b record.Block) []record.Block {
	if b.Quote == nil {
		return []record.Block{b}
	}
	items := form.List(b.Quote.Text)
	if len(items) != len(strings.Split(b.Quote.Text, "\n")) {
		return []record.Block{b}
	}
	var s record.Section
	for _, item := range items {
		s.Quote(b.Quote.By, b.Quote.Turn, item)
	}
	return s.Blocks
}
