package report

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"council/internal/inert"
	"council/internal/markdown"
	"council/internal/record"
)

// A Digest is a run in the order in which it is read: the question, the answer, how far to trust it, what
// is still the reader's to decide, the evidence and the audit trail. Every view shows this one model.
// Its text is as it was written, so a view has to make it inert. No section is empty, or in two places.
type Digest struct {
	Question string // the whole task; of a review without one, what it is of
	Tone     Tone
	Label    string // the tone in a few words, such as "Agreed" or "Blocked"

	Summary string
	// Excerpt means that the summary is only how the answer or the notes open, so a view that shows those can leave it out.
	Excerpt bool
	Answer  []record.Section // with the user's ruling, if there is one
	Draft   string           // set if the answer is only a draft: a sentence that says how far it has come
	Review  *Review          // of a change; shown in place of the answer

	Story      string   // who the researchers are and what happened
	Before     string   // who agreed before seeing each other; empty if nobody compared them
	Vote       string   // the last vote; empty if there was none
	Objections string   // whether anyone objects; empty if nobody was asked
	Notes      []string // what else bears on trust: drops, a check's result, a scripted run

	Dissents, Open, Reservations, Questions []record.Section

	Next []Step

	Revisions []record.Revision
	Evidence  []record.Section
	Audit     []record.Section // votes, timings, deviations, and the appendix
	Totals    Totals
}

// NewDigest builds the digest of a run with the given status.
func NewDigest(run *record.Run, status record.Status, load Loader) Digest {
	task := cmp.Or(strings.TrimSpace(load(record.TaskFile)), run.Title)
	d := Digest{Question: Title(task, run.Change), Totals: NewTotals(run)}
	var o record.Outcome
	if status.Over() {
		o = *run.Outcome
	} else {
		o, d.Draft = drafted(run, load)
	}
	o.Independent, o.Summary = cmp.Or(o.Independent, independence(run)), cmp.Or(o.FirstDecision, o.Summary)
	for _, s := range filled(o.Sections) {
		d.place(s)
	}
	d.Revisions, d.Audit = o.Revisions, filled(slices.Concat(process(run), o.Appendix))
	// Without a summary or a single text as the answer, the vote and the notes say what happened.
	happened := nonEmpty(slices.Concat([]string{o.Vote}, o.Notes))
	d.Summary, d.Excerpt = cmp.Or(o.Summary, opening(d.Answer), strings.Join(happened[:min(len(happened), 2)], " ")), o.Summary == ""
	if o.Review != nil && run.Change != nil {
		d.review(run, o, task)
	}
	if o.Inspection != nil {
		d.inspection(run, *o.Inspection, load)
	}
	d.weigh(run, o, status)
	lines, whole := tried(run)
	d.Notes, d.Evidence = append(d.Notes, lines...), filled(append(d.Evidence, whole))
	return d
}

// place puts a section where its role belongs. A long table of requests would bury the answer, so it goes with the evidence.
func (d *Digest) place(s record.Section) {
	last := len(s.Blocks) - 1
	if t := s.Blocks[last].Table; last > 0 && t != nil && t.Requests && len(t.Rows) > 2*mostPoints {
		d.Evidence = append(d.Evidence, record.Section{Title: s.Title + ", as each was first written", Blocks: s.Blocks[last:]})
		s.Blocks = slices.Clip(s.Blocks[:last])
		s.Say("R1, R2 and so on number the reviewers' own requests, which are listed with the evidence.")
	}
	list := &d.Evidence
	switch s.Role {
	case record.TheAnswer, record.Ruling:
		list = &d.Answer
	case record.Dissent:
		list = &d.Dissents
	case record.Open:
		list = &d.Open
	case record.Reservation:
		list = &d.Reservations
	case record.Questions:
		list = &d.Questions
	}
	*list = append(*list, s)
}

// Gist is the digest of a finished run, for a list.
func (d Digest) Gist(run *record.Run) record.Gist {
	g := record.Gist{Label: d.Label, Short: run.Outcome.Short, Summary: inert.Clip(d.Summary, 300)}
	if run.Verdict != nil {
		g.Verdict = run.Verdict.Verdict
	}
	return g
}

// Yours is what is left to the reader, apart from the dissents and the reservations, which stand by the verdict.
func (d Digest) Yours() []record.Section { return slices.Concat(d.Open, d.Questions) }

// Trust is the lines that say how far to trust the answer, after the Story.
func (d Digest) Trust() []string { return nonEmpty(slices.Concat([]string{d.Before, d.Vote}, d.Notes)) }

func nonEmpty(lines []string) []string {
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" })
}

func filled(sections []record.Section) []record.Section {
	return slices.DeleteFunc(slices.Clone(sections), func(s record.Section) bool { return len(s.Blocks) == 0 })
}

// voices is how many quotes the answer opens with.
func voices(answer []record.Section) (n int) {
	if len(answer) > 0 {
		for _, b := range answer[0].Blocks {
			if b.Quote != nil {
				n++
			}
		}
	}
	return n
}

// OneVoice reports whether s is an answer by one author, which is shown as the text itself and not as a quotation.
func OneVoice(s record.Section) bool {
	return s.Role == record.TheAnswer && voices([]record.Section{s}) == 1 && s.Blocks[0].Quote != nil
}

// opening is the first sentences of an answer that is one text.
func opening(answer []record.Section) string {
	if len(answer) == 0 || !OneVoice(answer[0]) {
		return ""
	}
	for paragraph := range strings.SplitSeq(answer[0].Blocks[0].Quote.Text, "\n\n") {
		line, _, _ := strings.Cut(strings.TrimSpace(paragraph), "\n")
		if line != "" && !strings.ContainsAny(line[:1], "#|") && !markdown.OpensFence(line) {
			return sentences(strings.Join(strings.Fields(paragraph), " "), 200)
		}
	}
	return ""
}

// sentences shortens text to whole sentences, of at least about/2 characters. It never cuts inside code or emphasis.
func sentences(text string, about int) string {
	runes := []rune(text)
	for i := about / 2; i < len(runes)-1; i++ {
		ends := strings.ContainsRune("。！？", runes[i]) || strings.ContainsRune(".!?", runes[i]) && runes[i+1] == ' '
		if !ends || strings.HasSuffix(string(runes[i-3:i]), "e.g") || strings.HasSuffix(string(runes[i-3:i]), "i.e") {
			continue
		}
		if head := string(runes[:i+1]); strings.Count(head, "`")%2 == 0 && strings.Count(head, "**")%2 == 0 {
			return head
		}
	}
	return text
}

// drafted is the latest draft of a run that has not finished, or else its first answer, and how far it has come.
func drafted(run *record.Run, load Loader) (o record.Outcome, stage string) {
	for _, step := range slices.Backward(run.Path) {
		var doc record.Document
		if json.Unmarshal(run.Steps[step], &doc) != nil || !slices.Contains([]string{"DRAFT", "RESOLUTION", "TASKS"}, doc.Kind) {
			continue
		}
		text := load(doc.Path)
		if head, answer, ok := strings.Cut(text, "\nANSWER:\n"); ok && doc.Kind == "DRAFT" {
			o.Summary, text = strings.TrimPrefix(head, "SUMMARY: "), answer
		}
		o.Sections = []record.Section{{Title: "The draft", Role: record.TheAnswer}}
		o.Sections[0].Quote("The author", "", strings.TrimSpace(text))
		onDraft := func(id string) bool { return run.Turns[id] != nil && run.Turns[id].Acks == doc.Path }
		if slices.ContainsFunc(run.LastCount().Ballots, onDraft) {
			return o, "This is a draft. It has been voted on, and may still change."
		}
		return o, "This is a draft, not yet voted on."
	}
	if first := FirstAnswer(run, load); first != nil {
		o.Sections = []record.Section{{Title: "A first answer", Role: record.TheAnswer, Blocks: []record.Block{{Quote: first}}}}
		return o, FirstStage(first.By)
	}
	return o, ""
}
