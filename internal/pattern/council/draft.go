package council

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"council/ballot"
	"council/internal/chamber"
	"council/internal/form"
	"council/internal/lazy"
	"council/internal/protocol/drafting"
	"council/internal/protocol/plans"
	"council/internal/record"
)

const endOfDraft = "END-OF-DRAFT"

// A text is an author's reply, as read.
type text struct {
	Responses map[string]response `json:"responses,omitempty"` // by concern
	Summary   string              `json:"summary"`
	Answer    string              `json:"answer"`
}

// A draft is a text, and the document of it that voters acknowledge.
type draft struct {
	text
	by, turn string
	doc      record.Document
	key      string // under which the author's session has it as its latest text
}

// document is summary and answer as one hashed text.
func (t text) document() string { return "SUMMARY: " + t.Summary + "\nANSWER:\n" + t.Answer + "\n" }

var (
	draftSpec = form.Spec{Labels: []string{"RESPONSES", "SUMMARY", "ANSWER"}, Ends: []string{endOfDraft}}
	// ruleAtEnd is a line that only sets one field off from the next.
	ruleAtEnd = lazy.Regexp(`\n\s*\n[-*_]{3,}\s*$`)
)

// readText reads a draft or a revision. From ANSWER to the terminator, nothing is a label.
func readText(reply string) (t text, err error) {
	sections := draftSpec.Read(strings.ReplaceAll(reply, "\r\n", "\n")).Sections
	at := slices.IndexFunc(sections, func(s form.Section) bool { return s.Label == "ANSWER" })
	if at < 0 {
		return t, errors.New("ANSWER is missing")
	}
	head := form.Form{Sections: sections[:at]}
	t.Summary, t.Answer, t.Responses = ruleAtEnd().ReplaceAllString(head.Get("SUMMARY"), ""), sections[at].Body, readResponses(head)
	if strings.Count(t.Summary, "**") == 1 { // of emphasis that opened before the label
		t.Summary = strings.TrimSuffix(t.Summary, "**")
	}
	for _, s := range sections[at+1:] {
		if s.Label == "" { // the terminator, or the end of a fence round the whole
			break
		}
		t.Answer += s.Head + s.Body
	}
	t.Answer = strings.TrimSpace(t.Answer)
	if t.Summary == "" || t.Answer == "" {
		return t, errors.New("SUMMARY and then ANSWER must both have text")
	}
	return t, nil
}

// write has the author write a text that answers every one of concerns. An author who fails hands over to the next.
func (s *session) write(step, path string, concerns []concern, p chamber.Prompt) (draft, bool) {
	live := chamber.Live(s.authors)
	if at := slices.IndexFunc(s.authors, func(seat *chamber.Seat) bool { return slices.Contains(live, seat) }); at >= 0 {
		s.Show(chamber.Event{Author: s.authors[at].Name})
	}
	a, ok := drafting.Job[text]{
		Step: step, Drafters: s.authors, Prompt: chamber.ToAll(p),
		Form: chamber.Form[text]{
			End: endOfDraft, Words: s.revisedLength() + 400 + 40*len(concerns), // notes, summary and responses come on top
			Read: func(_ *chamber.Seat, reply string, _ func(string)) (text, error) {
				t, err := readText(reply)
				return t, cmp.Or(err, t.answers(concerns))
			},
		},
	}.Write(s.Chamber)
	if !ok {
		s.draft.key = step // the session's latest text is one that was refused, so it has to be shown the draft again
		return draft{}, false
	}
	s.authors = s.authors[slices.Index(s.authors, a.Seat):]
	s.Show(chamber.Event{Author: a.Seat.Name}) // another, after a handover
	return draft{a.Value, a.Seat.Name, a.Turn, s.Write(path, "DRAFT", a.Value.document()), a.Turn}, true
}

func (t text) answers(concerns []concern) error {
	var missing []string
	for _, k := range concerns {
		if _, ok := t.Responses[k.ID]; !ok {
			missing = append(missing, k.ID)
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("RESPONSES has no line for %s", strings.Join(missing, ", "))
	}
	return nil
}

// medianLength is how long the author's text may be. Left unbounded it grows, and then reads worse than one researcher's.
func medianLength(c *chamber.Chamber, answers []plans.Answer) int {
	var lengths []int
	for _, a := range answers {
		lengths = append(lengths, form.Words(plans.Whole(c, a)))
	}
	slices.Sort(lengths)
	n := len(lengths)
	return min((lengths[(n-1)/2]+lengths[n/2])/2, c.Settings.Words)
}

func (s *session) revisedLength() int { return min(s.length+s.length/10, s.Settings.Words) }

// prompt is one for an author, with the researchers' answers if it needs them: under numbers, and never their writers' names.
func (s *session) prompt(name string, v chamber.Vars, withAnswers bool) chamber.Prompt {
	v["Length"], v["RevisedLength"], v["Now"] = s.length, s.revisedLength(), form.Words(s.draft.Answer)
	p := prompt(s.Chamber, name, v)
	for i, a := range s.sources {
		if text := plans.Whole(s.Chamber, a); withAnswers {
			name := fmt.Sprintf("answer %d (%d words)", i+1, form.Words(text))
			p.Known = append(p.Known, chamber.Block{Key: a.Turn, Text: chamber.Material(name, text)})
		}
	}
	p.Known = append(p.Known, s.Tried())
	if s.draft.turn != "" {
		p.Known = append(p.Known, chamber.Block{Key: s.draft.key, Text: chamber.Material("the draft", s.draft.doc.Text)})
	}
	return p
}

// revise takes the last ballots to the author, and reports whether the text changed.
func (s *session) revise() bool {
	last, n := s.last(), len(s.rounds)
	step, concerns := fmt.Sprint("revision-", n), last.concerns()
	s.Refine(step)
	afresh := 2*last.Number(ballot.Rejected) > len(last.Votes)
	if afresh {
		s.Restart(step, s.authors[0])
	}
	v := chamber.Vars{"Afresh": afresh, "Ballots": s.forTheAuthor(last), "Rows": listRows(s.fused.Diverged, last.Votes)}
	next, ok := s.write(step, fmt.Sprintf("drafts/draft-%d.md", n+1), concerns, s.prompt("revision", v, !last.Consensus))
	if !ok {
		s.Note(step, fmt.Sprintf("No author revised the text after round %d (%s), so it stands as it was.", last.Tally.Round, s.causes(step)))
		return false
	}
	s.revisions = append(s.revisions, s.revision(last, next))
	changed := next.doc.Text != s.draft.doc.Text
	if changed {
		s.draft = next
	}
	return changed
}

// revision is what became of a round's concerns.
func (s *session) revision(after round, next draft) record.Revision {
	r := record.Revision{Round: after.Tally.Round, From: s.draft.doc.Path, To: next.doc.Path, Turn: next.turn}
	for _, k := range after.concerns() {
		k.Applied, k.Response = next.Responses[k.ID].Applied, next.Responses[k.ID].Words
		r.Concerns = append(r.Concerns, k)
	}
	return r
}

// causes says why the authors failed at a step.
func (s *session) causes(step string) string {
	var causes []string
	for _, t := range s.Faulted(step) {
		causes = append(causes, strings.TrimSuffix(t.Seat+": "+t.Fault+", "+t.Problem, ", "))
	}
	return strings.Join(slices.Compact(causes), "; ")
}
