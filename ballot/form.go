package ballot

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"council/internal/form"
	"council/internal/lazy"
)

// A Stage is a sort of round. Each has a form of its own.
type Stage int

// The stages.
const (
	FirstVote Stage = iota // on a draft, beside the fused plans
	PlainVote              // on one document: a revision, or a list of tasks
	Debate
)

// A Form is the ballot form of one round.
type Form struct {
	Stage Stage
	Picks bool // there are rows to pick on
}

const (
	endOfVote   = "END-OF-VOTE"
	endOfDebate = "END-OF-DISCUSSION"
)

var (
	voteField = form.Field{
		Label: "VOTE", Holds: form.Verdict, Approving: []string{string(Approved)}, Objecting: []string{string(Questioning), string(Rejected)},
	}
	fidelityField = form.Field{Label: "FIDELITY", Holds: form.Verdict, Approving: []string{"OK"}, Objecting: []string{"GAP"}}
	concernsField = form.Field{Label: "CONCERNS", Holds: form.Concerns}

	debateLabels  = []string{"CURRENT POSITION", "OPINION MAP", "WHAT CHANGED MY MIND"}
	closingLabels = []string{"FINAL ANSWER", "SIDE/COALITION", "WHY IT HOLDS", "WHAT I CONCEDED", "REMAINING DISAGREEMENT"}
	// anyForm cuts a ballot of any stage at its labels.
	anyForm = form.Spec{
		Labels: slices.Concat([]string{"VOTE", "FIDELITY", "CONCERNS", "DIVERGENCE PICKS", "OPEN POINTS"}, debateLabels, closingLabels),
		Ends:   []string{endOfVote, endOfDebate},
	}
)

// End is the form's terminator.
func (f Form) End() string {
	if f.Stage == Debate {
		return endOfDebate
	}
	return endOfVote
}

// strict lists the form's fields. A debate reply may be in the usual form or the closing one.
func (f Form) strict(reply string) form.Strict {
	s := form.Strict{End: f.End(), Fields: []form.Field{voteField, concernsField}}
	fidelity, picks := fidelityField, form.Field{Label: "DIVERGENCE PICKS", Holds: form.Picks, Optional: !f.Picks}
	fidelity.Optional = f.Stage != FirstVote
	if f.Stage == Debate {
		labels := debateLabels
		if len(anyForm.Read(form.Respaced(reply)).All(closingLabels[0])) > 0 {
			labels = closingLabels
		}
		for _, label := range labels {
			s.Fields = append(s.Fields, form.Field{Label: label})
		}
		picks.Label = "OPEN POINTS"
	}
	s.Fields = append(s.Fields, fidelity, picks)
	return s
}

var (
	leadingMark = lazy.Regexp(`(?i)^(?:[a-z][.)])?[\pN\pP\s]*?([*_\x60]*)\\?[\[【［]\W*(?:blocking|minor)\W*?[\]】］]([*_\x60]*)[:：\s]*`)
	pickLine    = lazy.Regexp(`^(?i)[^\pL]*(D\d+)\b(?:\s*[-–—=→]+>?|[^:：]*[:：])\s*((?:\(?([a-z]\d?)\)?(?:\s*$|\s*[^\pL\d\s'’]))?.*)`)
)

// Read takes a ballot as it stands. Its vote is empty if that is none of the three.
func (f Form) Read(reply string) Ballot {
	strict := f.strict(reply)
	fields := strict.Read(reply)
	b := Ballot{Stated: Vote(voteField.Keyword(fields))}
	if fidelityField.Keyword(fields) == "GAP" {
		b.Gap = fields.Get(fidelityField.Label)
	}
	for _, c := range form.ReadConcerns(fields.Get(concernsField.Label)) {
		if m := leadingMark().FindStringSubmatch(c.Text); m != nil && c.Mark != form.Unmarked {
			c.Text = strings.TrimPrefix(m[1], m[2]) + c.Text[len(m[0]):] // emphasis that runs on past the mark stays open
		}
		b.Concerns = append(b.Concerns, Concern{Text: c.Text, Blocking: c.Mark != form.Minor})
	}
	for _, field := range strict.Fields {
		switch text := fields.Get(field.Label); {
		case field.Holds == form.Picks:
			b.Picks = readPicks(text)
		case field.Holds == form.Prose && text != "":
			if b.Prose == nil {
				b.Prose = map[string]string{}
			}
			b.Prose[field.Label] = text
		}
	}
	return b
}

func readPicks(text string) (picks []Pick) {
	for line := range strings.Lines(text) {
		if m := pickLine().FindStringSubmatch(form.Plain(line)); m != nil {
			picks = append(picks, Pick{Row: strings.ToUpper(m[1]), Option: strings.ToLower(m[3]), Words: m[2]})
		}
	}
	return picks
}

// Doubts returns the text that the form does not account for, and its missing fields. A plain objection has none.
func (f Form) Doubts(reply string) []form.Doubt { return f.strict(reply).Doubts(reply) }

// Settle reads a doubtful ballot with the vote that its writer says it meant; no answer is no approval.
// The doubtful words become concerns, so that they reach the author and the report.
func (f Form) Settle(reply string, doubts []form.Doubt, meant Vote) Ballot {
	b := f.Read(reply)
	b.Stated = cmp.Or(meant, Questioning)
	listed := len(b.Concerns) > 0
	for _, d := range doubts {
		if d.Field == concernsField.Label && listed { // the entries are concerns already, but a remark in their heading is not
			d.Words = ""
			for _, s := range f.strict(reply).Read(reply).All(d.Field) {
				d.Words = strings.TrimSpace(d.Words + " " + s.Remark)
			}
		}
		if d.Words != "" {
			b.Concerns = append(b.Concerns, Concern{Text: d.String(), Blocking: true})
		}
	}
	if meant == Approved {
		b.Gap = ""
		for i := range b.Concerns {
			b.Concerns[i].Blocking = false
		}
	}
	return b
}

// Parse reads a saved ballot as a run would, less the model's thinking. It tells the form from the ballot's
// ACK lines and terminator. An error means that the reply is no vote at all.
func Parse(reply string) (Ballot, error) {
	reply = form.Spoken(form.Respaced(reply))
	fields, f := anyForm.Read(reply), Form{Stage: PlainVote}
	acks := fields.Acks()
	switch {
	case fields.End == "":
		return Ballot{}, errors.New("the terminator is missing: the reply is cut off, or is no ballot")
	case len(acks) == 0:
		return Ballot{}, errors.New("the ACK line is missing or incomplete")
	case fields.End == endOfDebate:
		f.Stage = Debate
	case slices.ContainsFunc(acks, func(a form.Ack) bool { return a.Document == "FUSION" }):
		f.Stage = FirstVote
	}
	b := f.Read(reply)
	if b.Stated == "" {
		return Ballot{}, errors.New("VOTE is missing, or is not one of APPROVED, QUESTIONING and REJECTED")
	}
	b.Document, b.Run, b.Tag = acks[0].Document, acks[0].Run, acks[0].Tag
	for _, d := range f.Doubts(reply) {
		b.Doubts = append(b.Doubts, d.String())
	}
	return b, nil
}

// Circulate returns a reply as the other voters see it: without its ACKs, its FIDELITY,
// its terminator, the fields named in without, and its writer's pseudonym.
func Circulate(reply, pseudonym string, without ...string) string {
	fields := anyForm.Read(reply)
	text := fields.Without(without...)
	if acks := fields.Acks(); len(acks) > 0 { // without one it is no ballot, and "Fidelity" is only a word
		text = fields.Without(append(slices.Clip(without), fidelityField.Label)...)
		if _, after, found := strings.Cut(text, strings.TrimSpace(strings.TrimPrefix(acks[len(acks)-1].Line, "\ufeff"))); found {
			text = after
		}
	}
	name := regexp.MustCompile(`(?i)` + strings.ReplaceAll(regexp.QuoteMeta(pseudonym), " ", `[\s_-]*`))
	return strings.TrimSpace(name.ReplaceAllString(text, "[a researcher]"))
}
