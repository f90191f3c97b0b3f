package council2

import (
	"regexp"
	"strings"

	"council/ballot"
	"council/internal/chamber"
	"council/internal/doubt"
	"council/internal/form"
	"council/internal/protocol"
)

// A stage is a sort of round, with a ballot form of its own.
type stage int

const (
	firstVote    stage = iota
	confirmation       // of a revision, after a unanimous round
	debating
)

// A ballotForm is the form of one round.
type ballotForm struct {
	stage stage
	picks bool // there are rows to pick on
}

func (b ballotForm) end() string {
	if b.stage == debating {
		return "END-OF-DISCUSSION"
	}
	return "END-OF-VOTE"
}

// fields are the form's own, given which of the debate's two forms a reply is in.
func (b ballotForm) fields(reply string) doubt.Form {
	f := doubt.Form{End: b.end(), Fields: []doubt.Field{protocol.VoteField, protocol.ConcernsField}}
	fidelity, picks := protocol.FidelityField, doubt.Field{Label: "DIVERGENCE PICKS", Holds: doubt.Picks, Optional: !b.picks}
	fidelity.Optional = b.stage != firstVote
	if b.stage == debating {
		picks.Label, f.Fields = "OPEN POINTS", append(f.Fields, protocol.ProseFields(reply)...)
	}
	f.Fields = append(f.Fields, fidelity, picks)
	return f
}

var (
	leadingMark = regexp.MustCompile(`(?i)^(?:[a-z][.)])?[\pN\pP\s]*?([*_\x60]*)\\?[\[【［]\W*(?:blocking|minor)\W*?[\]】］]([*_\x60]*)[:：\s]*`)
	pickLine    = regexp.MustCompile(`^(?i)[^\pL]*(D\d+)\b(?:\s*[-–—=→]+>?|[^:：]*[:：])\s*((?:\(?([a-z]\d?)\)?(?:\s*$|\s*[^\pL\d\s'’]))?.*)`)
)

// read takes a ballot as it stands. Its vote is empty if that is none of the form's.
func (b ballotForm) read(reply string) (ballot.Ballot, error) {
	fields := b.fields(reply)
	f := fields.Read(reply)
	read := ballot.Ballot{Stated: ballot.Vote(protocol.VoteField.Keyword(f))}
	if protocol.FidelityField.Keyword(f) == "GAP" {
		read.Gap = f.Get("FIDELITY")
	}
	for _, c := range doubt.ReadConcerns(f.Get("CONCERNS")) {
		if m := leadingMark.FindStringSubmatch(c.Text); m != nil && c.Mark != doubt.Unmarked {
			c.Text = strings.TrimPrefix(m[1], m[2]) + c.Text[len(m[0]):] // emphasis that runs on past the mark stays open
		}
		read.Concerns = append(read.Concerns, ballot.Concern{Text: c.Text, Blocking: c.Mark != doubt.Minor})
	}
	for _, field := range fields.Fields {
		switch text := f.Get(field.Label); {
		case field.Holds == doubt.Picks:
			read.Picks = readPicks(text)
		case field.Holds == doubt.Prose && text != "":
			if read.Prose == nil {
				read.Prose = map[string]string{}
			}
			read.Prose[field.Label] = text
		}
	}
	return read, nil
}

func readPicks(text string) (picks []ballot.Pick) {
	for line := range strings.Lines(text) {
		if m := pickLine.FindStringSubmatch(form.Plain(line)); m != nil {
			picks = append(picks, ballot.Pick{Row: strings.ToUpper(m[1]), Option: strings.ToLower(m[3]), Words: m[2]})
		}
	}
	return picks
}

func (b ballotForm) approval() *chamber.Approval[ballot.Ballot] {
	return protocol.VoteApproval(func(reply string) []doubt.Doubt { return b.fields(reply).Doubts(reply) }, b.read)
}

// form is plain prose, whatever the style: concerns and dissents go to the user as they were written.
func (b ballotForm) form() chamber.Form[ballot.Ballot] {
	return chamber.Form[ballot.Ballot]{
		End: b.end(), Approval: b.approval(),
		Read: func(_ *chamber.Seat, reply string, _ func(string)) (ballot.Ballot, error) { return b.read(reply) },
	}
}

// Doubts returns what is left over in a ballot on a draft, whose round is told from the ballot itself.
func Doubts(reply string) []doubt.Doubt {
	b := ballotForm{stage: confirmation}
	f := (&form.Spec{Ends: []string{"END-OF-VOTE", "END-OF-DISCUSSION"}}).Read(form.Respaced(reply))
	if f.End == "END-OF-DISCUSSION" {
		b.stage = debating
	} else if len(f.Acks()) > 1 {
		b.stage = firstVote
	}
	return b.fields(reply).Doubts(reply)
}
